#include "platform/process.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

namespace onnxmap::platform {

namespace {

std::string_view lost_page_message;
int lost_page_exit_code = 0;

void report_lost_page(int /*signal*/) {
  [[maybe_unused]] const ssize_t written =
      ::write(STDERR_FILENO, lost_page_message.data(), lost_page_message.size());
  std::_Exit(lost_page_exit_code);
}

}  // namespace

int process_id() noexcept { return ::getpid(); }

std::string machine_name() {
  std::array<char, 256> name{};
  return ::gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

bool errors_go_to_a_terminal() noexcept { return ::isatty(STDERR_FILENO) == 1; }

std::optional<std::size_t> terminal_width() noexcept {
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

void prepare_standard_streams() noexcept {
  (void)std::signal(SIGPIPE, SIG_DFL);
  (void)std::signal(SIGXFSZ, SIG_IGN);
}

void exit_on_a_lost_page(std::string_view message, int exit_code) noexcept {
  lost_page_message = message;
  lost_page_exit_code = exit_code;
  (void)std::signal(SIGBUS, report_lost_page);
}

}  // namespace onnxmap::platform
