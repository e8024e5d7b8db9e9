#include <filesystem>
#include <iostream>
#include <new>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cli/notices.hpp"
#include "cli/verb.hpp"
#include "platform/guarded_mapping.hpp"
#include "platform/path.hpp"
#include "platform/process.hpp"

namespace onnxmap::cli {

namespace {

using SystemText = std::filesystem::path::value_type*;

/// Sets `on_error` as soon as the verb is known.
Exit run(std::span<const SystemText> given, Exit& on_error) {
  std::vector<std::string> texts(given.size());
  std::vector<const char*> argv(given.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    texts[i] = platform::path_text(given[i]);
    argv[i] = texts[i].c_str();
  }
  const Program program = describe_program();
  const std::variant<Invocation, Exit> parsed =
      parse_command_line(program, static_cast<int>(argv.size()), argv.data());
  const Invocation* invocation = std::get_if<Invocation>(&parsed);
  if (invocation == nullptr) return std::get<Exit>(parsed);

  on_error = invocation->verb->on_error;
  platform::exit_on_a_lost_page(
      "onnxmap: a file was cut short, or its disk failed, while it was being read; the output is "
      "incomplete. Try again, or pass --no-map to read a private copy\n",
      static_cast<int>(on_error));
  const Result<Exit> outcome = invocation->verb->run(invocation->arguments);
  if (outcome) return *outcome;
  print_error(outcome.error());
  return outcome.error().code() == ErrorCode::invalid_argument ? Exit::trouble : on_error;
}

}  // namespace

}  // namespace onnxmap::cli

int ONNXMAP_MAIN(int argc, onnxmap::cli::SystemText* argv) {
  onnxmap::platform::prepare_standard_streams();
  const onnxmap::platform::CheckedRead every_verb_checks;
  using onnxmap::cli::Exit;
  Exit on_error = Exit::failure;
  try {
    const Exit exit = onnxmap::cli::run({argv, argv + argc}, on_error);
    if (exit != Exit::success || std::cout.flush()) return static_cast<int>(exit);
    std::cerr << "onnxmap: cannot write the output\n";
  } catch (const std::bad_alloc&) {
    std::cerr << "onnxmap: out of memory\n";
  }
  return static_cast<int>(on_error);
}
