#include <ostream>
#include <string>
#include <string_view>

#include "manual/writers.hpp"

namespace onnxmap::manual {

namespace {

using cli::Parameter;
using cli::ValueKind;

std::string choices_of(const Parameter& parameter) {
  std::string words;
  for (const std::string& choice : parameter.choices) words += (words.empty() ? "" : " ") + choice;
  return words;
}

/// One word, in zsh or fish.
std::string double_quoted(std::string_view text, std::string_view special) {
  return '"' + backslashed(text, special) + '"';
}

std::string zsh_word(std::string_view text) { return double_quoted(text, "\"$\\`"); }
std::string fish_word(std::string_view text) { return double_quoted(text, "\"$\\"); }

std::string bash_action(const Parameter& parameter) {
  if (parameter.kind == ValueKind::file) return "-f";
  if (parameter.kind == ValueKind::folder) return "-d";
  return "-W '" + choices_of(parameter) + "'";
}

std::string zsh_action(const Parameter& parameter) {
  if (parameter.kind == ValueKind::file) return "_files";
  if (parameter.kind == ValueKind::folder) return "_files -/";
  return parameter.choices.empty() ? " " : "(" + choices_of(parameter) + ")";
}

std::string zsh_spec(const Parameter& parameter) {
  const std::string name(parameter.name);
  if (parameter.is_operand())
    return (parameter.repeatable ? "*:" : ":") + name + ":" + zsh_action(parameter);
  const std::string option = (parameter.repeatable ? "*" : "") + name;
  const std::string help = "[" + backslashed(parameter.help, "[]\\") + "]";
  if (parameter.kind == ValueKind::none) return option + help;
  return option + "=" + help + ":" + backslashed(parameter.value_name, ":") + ":" +
         zsh_action(parameter);
}

std::string fish_action(const Parameter& parameter) {
  if (parameter.kind == ValueKind::none) return "";
  if (parameter.kind == ValueKind::file) return " -r -F";
  if (parameter.kind == ValueKind::folder) return " -x -a '(__fish_complete_directories)'";
  return " -x -a '" + choices_of(parameter) + "'";
}

}  // namespace

void write_bash_completion(const cli::Program& program, std::ostream& out) {
  out << R"(# Completion for bash.
_onnxmap() {
  local word=$2 option=$3 verb=${COMP_WORDS[1]} action=(-f)
  # Bash splits --option=value into three words.
  if [[ $option == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi
  if ((COMP_CWORD == 1)); then verb=''; fi
  case "$verb $option $word" in
    ' '*) action=(-W ')";
  for (const cli::Verb& verb : program.verbs) out << verb.name << ' ';
  out << "--help --version') ;;\n";
  for (const cli::Verb& verb : program.verbs) {
    std::string options = "--help";
    for (const Parameter& parameter : verb.parameters) {
      if (parameter.is_operand()) continue;
      options.append(" ").append(parameter.name);
      if (parameter.kind == ValueKind::none) continue;
      out << "    '" << verb.name << ' ' << parameter.name << " '*) action=("
          << bash_action(parameter) << ") ;;\n";
    }
    out << "    '" << verb.name << " '*) [[ $word == -* ]] && action=(-W '" << options << "') ;;\n";
  }
  out << R"(  esac
  if [[ ${action[0]} != -W ]]; then compopt -o filenames 2>/dev/null; fi
  mapfile -t COMPREPLY < <(compgen "${action[@]}" -- "$word")
}
complete -F _onnxmap onnxmap
)";
}

void write_zsh_completion(const cli::Program& program, std::ostream& out) {
  out << "#compdef onnxmap\n\nlocal -a verbs=(\n";
  for (const cli::Verb& verb : program.verbs) {
    out << "  " << zsh_word(std::string(verb.name).append(":").append(verb.summary)) << '\n';
  }
  out << R"(  "--help:List the verbs"
  "--version:Print the version"
)
if ((CURRENT == 2)); then
  _describe verb verbs
  return
fi
shift words
((CURRENT--))
case $words[1] in
)";
  for (const cli::Verb& verb : program.verbs) {
    out << "  " << verb.name << ") _arguments -S \"--help[List the options]\"";
    for (const Parameter& parameter : verb.parameters) {
      out << " \\\n    " << zsh_word(zsh_spec(parameter));
    }
    out << " ;;\n";
  }
  out << "esac\n";
}

void write_fish_completion(const cli::Program& program, std::ostream& out) {
  out << R"(# Completion for fish.
function __onnxmap_verb_is
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

complete -c onnxmap -l help -d "Print help"
complete -c onnxmap -n __onnxmap_verb_is -l version -d "Print the version"
)";
  for (const cli::Verb& verb : program.verbs) {
    out << "complete -c onnxmap -n __onnxmap_verb_is -f -a " << verb.name << " -d "
        << fish_word(verb.summary) << '\n';
    for (const Parameter& parameter : verb.parameters) {
      if (parameter.is_operand()) continue;
      out << "complete -c onnxmap -n '__onnxmap_verb_is " << verb.name << "' -l "
          << parameter.name.substr(2) << fish_action(parameter) << " -d "
          << fish_word(parameter.help) << '\n';
    }
  }
}

}  // namespace onnxmap::manual
