#include "platform/system_error.hpp"

#include <cerrno>
#include <system_error>

#include "base/text.hpp"

namespace onnxmap::platform {

namespace {

ErrorCode code_for(int number) noexcept {
  switch (number) {
    case ENOENT:
    case ENAMETOOLONG:
    case ELOOP:
    case ENOTDIR: return ErrorCode::not_found;
    case EACCES:
    case EPERM:
    case EROFS: return ErrorCode::permission_denied;
    case EISDIR:
    case ENXIO: return ErrorCode::not_a_regular_file;
    case EBADF: return ErrorCode::invalid_argument;
    case ENOMEM: return ErrorCode::out_of_memory;
    default: return ErrorCode::io_error;
  }
}

}  // namespace

Error system_error(int number, std::string_view attempt) {
  return system_error(std::error_code(number, std::generic_category()), attempt);
}

Error system_error(std::error_code failure, std::string_view attempt) {
  const std::error_condition kind = failure.default_error_condition();
  const std::string_view cure =
      kind == std::errc::file_too_large
          ? "; the limit is the file system's or that of 'ulimit -f', so raise it or write smaller "
            "files (--max-data-size)"
          : "";
  return {kind.category() == std::generic_category() ? code_for(kind.value()) : ErrorCode::io_error,
          detail::concat(attempt, ": ", failure.message(), cure)};
}

}  // namespace onnxmap::platform
