#pragma once

#include <variant>

#include "cli/verb.hpp"

namespace onnxmap::cli {

struct Invocation {
  const Verb* verb = nullptr;
  Arguments arguments{};
};

/// Gives an exit code where it has answered by itself: with help, the version or a usage error.
std::variant<Invocation, Exit> parse_command_line(const Program& program, int argc,
                                                  const char* const* argv);

}  // namespace onnxmap::cli
