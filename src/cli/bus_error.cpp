#include "cli/bus_error.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

#include "cli/verb.hpp"

namespace onnxmap::cli {

namespace {

void exit_on_bus_error(int /*signal*/) {
  constexpr std::string_view message =
      "onnxmap: a file was cut short, or its disk failed, while it was being read; the output is "
      "incomplete. Try again, or pass --no-map to read a private copy\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
  std::_Exit(static_cast<int>(Exit::failure));
}

}  // namespace

void explain_bus_errors() { (void)std::signal(SIGBUS, exit_on_bus_error); }

}  // namespace onnxmap::cli
