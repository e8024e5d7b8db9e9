#include <ostream>
#include <string>
#include <string_view>

#include "manual/writers.hpp"

namespace onnxmap::manual {

namespace {

/// Text that troff takes literally, even at the start of a line.
std::string roff(std::string_view text) {
  std::string out = "\\&";
  for (const char character : text) {
    switch (character) {
      case '\\': out += "\\e"; break;
      case '-': out += "\\-"; break;
      case '\'': out += "\\(aq"; break;
      default: out += character;
    }
  }
  return out;
}

void write_verb_section(const cli::Program& program, const cli::Verb& verb, std::ostream& out) {
  out << ".SS " << program.name << ' ' << verb.name;
  for (const cli::Parameter& parameter : verb.parameters) {
    if (parameter.is_operand()) out << " \\fI" << parameter.name << "\\fP";
  }
  out << " [\\fIOPTION\\fP...]\n" << roff(verb.summary) << ".\n";
  for (const cli::Parameter& parameter : verb.parameters) {
    out << ".TP\n" << (parameter.is_operand() ? "\\fI" : "\\fB") << roff(parameter.name) << "\\fP";
    if (!parameter.value_name.empty()) out << " \\fI" << roff(parameter.value_name) << "\\fP";
    out << '\n' << roff(parameter.help) << ".\n";
  }
  out << ".PP\nExamples:\n.RS\n.EX\n";
  for (const std::string_view example : verb.examples) out << roff(example) << '\n';
  out << ".EE\n.RE\n";
}

}  // namespace

void write_man_page(const cli::Program& program, std::ostream& out) {
  out << R"(.TH ONNXMAP 1 "" ")" << program.name << ' ' << program.version << "\"\n"
      << ".SH NAME\n"
      << program.name << " \\- " << program.summary << R"(
.SH SYNOPSIS
.B onnxmap
.I VERB FILE
.RI [ OPTION ...]
.br
.B onnxmap
.RI [ VERB ]
.B \-\-help
.br
.B onnxmap \-\-version
.SH DESCRIPTION
Results go to standard output, and messages to standard error.
Text from a model is escaped before it is printed.
A SIZE is a number of bytes, or has a unit, as in 2GB or 512MiB.
.SH VERBS
)";
  for (const cli::Verb& verb : program.verbs) write_verb_section(program, verb, out);
  out << R"(.SH EXIT STATUS
.TP
0
Success.
.TP
1
The input is bad, the answer is no, or the output could not be written. For diff, only that the
files differ.
.TP
2
Wrong usage. For diff, any error.
.SH ENVIRONMENT
.TP
.BR CURL_CA_BUNDLE ", " SSL_CERT_FILE ", " SSL_CERT_DIR
The certificates to trust for HTTPS, as for
.BR curl (1).
.SH SEE ALSO
The manual, which starts at share/doc/onnxmap/README.md under the prefix of the installation.
)";
}

}  // namespace onnxmap::manual
