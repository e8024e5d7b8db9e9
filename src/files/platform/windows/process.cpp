#include "platform/process.hpp"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "platform/path.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

namespace {

std::string_view lost_page_message;
int lost_page_exit_code = 0;
UINT console_code_page = 0;

LONG WINAPI report_lost_page(EXCEPTION_POINTERS* fault) {
  if (fault->ExceptionRecord->ExceptionCode == EXCEPTION_IN_PAGE_ERROR) {
    DWORD written = 0;
    ::WriteFile(::GetStdHandle(STD_ERROR_HANDLE), lost_page_message.data(),
                static_cast<DWORD>(lost_page_message.size()), &written, nullptr);
    std::_Exit(lost_page_exit_code);
  }
  return EXCEPTION_CONTINUE_SEARCH;
}

/// The console outlives the process.
void restore_console() {
  (void)std::fflush(nullptr);
  ::SetConsoleOutputCP(console_code_page);
}

}  // namespace

int process_id() noexcept { return static_cast<int>(::GetCurrentProcessId()); }

std::string machine_name() {
  std::array<wchar_t, 256> name{};
  auto size = static_cast<DWORD>(name.size());
  const bool known = ::GetComputerNameExW(ComputerNameDnsHostname, name.data(), &size) != 0;
  return known ? path_text(name.data()) : "";
}

bool errors_go_to_a_terminal() noexcept {
  // The progress bar needs one that knows escape sequences.
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(STD_ERROR_HANDLE), &mode) != 0 &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::optional<std::size_t> terminal_width() noexcept {
  CONSOLE_SCREEN_BUFFER_INFO info{};
  if (::GetConsoleScreenBufferInfo(::GetStdHandle(STD_ERROR_HANDLE), &info) == 0)
    return std::nullopt;
  return static_cast<std::size_t>(info.srWindow.Right - info.srWindow.Left + 1);
}

void prepare_standard_streams() noexcept {
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    if (const int descriptor = ::_fileno(stream); descriptor >= 0) {
      (void)::_setmode(descriptor, _O_BINARY);
    }
  }
  console_code_page = ::GetConsoleOutputCP();
  if (console_code_page != 0 && ::SetConsoleOutputCP(CP_UTF8) != 0) {
    (void)std::atexit(restore_console);
  }
}

void exit_on_a_lost_page(std::string_view message, int exit_code) noexcept {
  lost_page_message = message;
  lost_page_exit_code = exit_code;
  ::AddVectoredExceptionHandler(0, report_lost_page);
}

}  // namespace onnxmap::platform
