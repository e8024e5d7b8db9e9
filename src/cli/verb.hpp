#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "onnxmap/result.hpp"

// The command line as plain data, for the parser and for whatever else describes it.
namespace onnxmap::cli {

/// `trouble` is wrong usage, and any error of a verb whose `failure` is an answer.
enum class Exit : std::uint8_t { success = 0, failure = 1, trouble = 2 };

enum class ValueKind : std::uint8_t {
  none,  ///< A flag.
  text,
  number,  ///< Decimal digits.
  size,    ///< Of bytes, with or without a unit.
  file,
  folder,  ///< One that exists.
};

/// An option such as `--format`, or without dashes, a required operand such as `FILE`.
struct Parameter {
  std::string_view name{};
  std::string_view help{};
  ValueKind kind = ValueKind::none;
  /// What the help calls an option's value.
  std::string_view value_name{};
  /// If there are any, the value must be one of them.
  std::vector<std::string> choices{};
  bool repeatable = false;

  bool is_operand() const noexcept { return !name.starts_with('-'); }
};

inline Parameter repeatable(Parameter parameter) {
  parameter.repeatable = true;
  return parameter;
}

/// The values that a user gave, already held to their parameters' kinds and choices.
class Arguments {
 public:
  void set(const Parameter& parameter, std::vector<std::string> values);

  bool has(const Parameter& parameter) const { return !all(parameter).empty(); }
  std::vector<std::string> all(const Parameter& parameter) const;
  /// Empty if it was not given.
  std::string text(const Parameter& parameter) const;
  std::filesystem::path path(const Parameter& parameter) const;
  /// For a number or a size.
  std::optional<std::uint64_t> number(const Parameter& parameter) const;
  /// Each `NAME=VALUE`, parted at its first `=` or its last.
  Result<std::vector<std::pair<std::string, std::string>>> pairs(const Parameter& parameter,
                                                                 bool at_last = false) const;
  /// Every value that names a file, in the order of the verb's parameters.
  std::span<const std::string> files() const noexcept { return files_; }

 private:
  std::vector<std::string> files_;
  std::map<std::string_view, std::vector<std::string>> values_;
};

struct Verb {
  std::string_view name{};
  std::string_view summary{};
  /// Whole command lines.
  std::vector<std::string_view> examples{};
  std::vector<Parameter> parameters{};
  /// An error is printed, and means `Exit::trouble` if it is an `invalid_argument`.
  Result<Exit> (*run)(const Arguments& arguments) = nullptr;
  /// For any other error.
  Exit on_error = Exit::failure;
};

/// For a verb whose only answer is that it finished.
inline Result<Exit> exit_for(const Result<void>& outcome) {
  if (!outcome) return outcome.error();
  return Exit::success;
}

struct Program {
  std::string_view name{};
  std::string_view summary{};
  std::string_view version{};
  std::vector<Verb> verbs{};
};

Program describe_program();

struct Invocation {
  const Verb* verb = nullptr;
  Arguments arguments{};
};

/// Gives an exit code where it has answered by itself: with help, the version or a usage error.
std::variant<Invocation, Exit> parse_command_line(const Program& program, int argc,
                                                  const char* const* argv);

}  // namespace onnxmap::cli
