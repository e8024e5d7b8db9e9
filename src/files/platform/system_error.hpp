#pragma once

#include <string_view>
#include <system_error>

#include "onnxmap/error.hpp"

namespace onnxmap::platform {

/// The error for an `errno`. `attempt` reads like "cannot open". The caller adds the file.
Error system_error(int number, std::string_view attempt);
Error system_error(std::error_code failure, std::string_view attempt);

/// Why this thread's last system call failed.
std::error_code last_failure() noexcept;

}  // namespace onnxmap::platform
