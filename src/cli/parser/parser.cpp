// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <iostream>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "base/decimal.hpp"
#include "base/secrets.hpp"
#include "base/sizes.hpp"
#include "cli/verb.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/remote.hpp"
#include "platform/path.hpp"

namespace onnxmap::cli {

namespace {

/// What is wrong with a value, or nothing.
std::string objection(const Parameter& parameter, const std::string& value) {
  const std::string quoted = "'" + value + "'";
  if (!parameter.choices.empty() && std::ranges::count(parameter.choices, value) == 0) {
    return quoted + " is not one of " + CLI::detail::join(parameter.choices, ", ");
  }
  if (parameter.kind == ValueKind::number && !detail::decimal(value)) {
    return quoted + " is not a whole number";
  }
  if (parameter.kind == ValueKind::size && !detail::parse_size(value)) {
    return quoted + " is not a whole number of bytes, or a size such as 2GB or 512MiB";
  }
  std::error_code unreadable;
  if (parameter.kind == ValueKind::folder &&
      !std::filesystem::is_directory(platform::path_from(value), unreadable)) {
    return quoted + " is not a folder";
  }
  return {};
}

void declare(CLI::App& command, const Parameter& parameter) {
  const std::string name(parameter.name);
  const std::string help(parameter.help);
  if (parameter.kind == ValueKind::none) {
    command.add_flag(name, help)->disable_flag_override();
    return;
  }
  CLI::Option* option = command.add_option(name, CLI::callback_t(), help);
  option->required(parameter.is_operand());
  option->option_text(parameter.is_operand() ? " " : std::string(parameter.value_name));
  option->check([&parameter](const std::string& value) { return objection(parameter, value); });
  if (parameter.repeatable) option->take_all();
  if (parameter.repeatable && parameter.is_operand()) option->expected(1, -1)->allow_extra_args();
}

void declare(CLI::App& app, const Verb& verb) {
  CLI::App* command = app.add_subcommand(std::string(verb.name), std::string(verb.summary));
  command->group("Verbs");
  for (const Parameter& parameter : verb.parameters) declare(*command, parameter);
  std::string footer = "Examples:";
  for (const std::string_view example : verb.examples) footer.append("\n  ").append(example);
  command->footer(footer);
}

Invocation invocation_of(const Verb& verb, const CLI::App& command) {
  Invocation invocation{&verb};
  for (const Parameter& parameter : verb.parameters) {
    invocation.arguments.set(parameter, command.get_option(std::string(parameter.name))->results());
  }
  return invocation;
}

/// A URL or a header has a colon. So do a drive, a time of day and a name such as `input:0`.
bool may_hold_a_secret(std::string_view argument) {
  const std::size_t colon = argument.find(':');
  if (colon == std::string_view::npos || colon == 1) return false;
  const std::string_view rest = argument.substr(colon + 1);
  return rest.empty() || rest.size() > 2 || !detail::decimal(rest);
}

/// A complaint quotes arguments, and a misplaced one may be a signed URL or part of a header.
std::string without_credentials(std::string reason, std::span<const char* const> arguments) {
  for (const std::string_view argument : arguments) {
    const std::string_view value =
        argument.starts_with("--") ? argument.substr(argument.find('=') + 1) : argument;
    if (value.empty() || reason.find(value) == std::string::npos) continue;
    if (may_hold_a_secret(value) && !is_url(value)) {
      return "an argument is misplaced; it is not shown, as it may be a header or a URL";
    }
    const std::string shown = detail::fit_to_show(value);
    for (std::size_t at = reason.find(value); at != std::string::npos;
         at = reason.find(value, at + shown.size())) {
      reason.replace(at, value.size(), shown);
    }
  }
  return reason;
}

Exit refuse(const CLI::App& app, const CLI::ParseError& error,
            std::span<const char* const> arguments) {
  std::string command = app.get_name();
  std::string reason = error.what();
  if (!arguments.empty() && arguments.front() == std::string_view("help")) {
    reason = "'help' is not a verb; put --help after one";
  } else if (!app.get_subcommands().empty()) {
    command += " " + app.get_subcommands().front()->get_name();
  } else if (!app.remaining().empty()) {
    reason = "'" + app.remaining().front() + "' is not a verb";
  }
  const bool miscounted =
      error.get_exit_code() == static_cast<int>(CLI::ExitCodes::ArgumentMismatch);
  if (miscounted && reason.ends_with("missing")) {
    reason = reason.substr(0, reason.find(':')) + " needs a value after it";
  }
  const auto is_header = [](std::string_view each) {
    return each == "--header" || each.starts_with("--header=");
  };
  const bool too_many = error.get_exit_code() == static_cast<int>(CLI::ExitCodes::ExtrasError);
  if (too_many && std::ranges::any_of(arguments, is_header)) {
    reason = "there are too many arguments; put each header in quotes, as 'NAME: VALUE'";
  }
  std::cerr << command << ": " << escape(without_credentials(reason, arguments)) << "\nTry '"
            << command << " --help'.\n";
  return Exit::trouble;
}

}  // namespace

std::variant<Invocation, Exit> parse_command_line(const Program& program, int argc,
                                                  const char* const* argv) {
  const std::string name(program.name);
  CLI::App app(std::string(program.summary), name);
  app.set_version_flag("--version", name + " " + std::string(program.version));
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "VERB");
  app.get_formatter()->label("Positionals", "Operands");
  app.get_formatter()->column_width(26);
  for (const Verb& verb : program.verbs) declare(app, verb);
  app.footer("'" + name + " VERB --help' has each verb's options, and examples.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answered) {
    app.exit(answered);
    return Exit::success;
  } catch (const CLI::ParseError& error) {
    return refuse(app, error, {argv + 1, argv + argc});
  }
  for (const Verb& verb : program.verbs) {
    const CLI::App& command = *app.get_subcommand(std::string(verb.name));
    if (command.parsed()) return invocation_of(verb, command);
  }
  std::cerr << app.help();
  return Exit::trouble;
}

}  // namespace onnxmap::cli
