#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"

/// The entry point whose arguments are in a path's own characters, and so lose no name.
#ifdef _WIN32
#define ONNXMAP_MAIN wmain
#else
#define ONNXMAP_MAIN main
#endif

// This process and its surroundings. Only the command calls what changes them.
namespace onnxmap::platform {

/// Never zero.
ONNXMAP_API int process_id() noexcept;
/// Empty if it cannot be told.
ONNXMAP_API std::string machine_name();

inline constexpr int standard_input = 0;

ONNXMAP_API bool errors_go_to_a_terminal() noexcept;
/// In columns, of the terminal that errors go to.
ONNXMAP_API std::optional<std::size_t> terminal_width() noexcept;

/// Bytes pass through the standard streams as they are, and a console shows them as UTF-8. Where
/// there are signals, writing to a closed pipe ends the process quietly, whatever its parent chose,
/// and writing past the limit on a file's size is an error.
ONNXMAP_API void prepare_standard_streams() noexcept;
/// Touching a mapped page that its file has lost prints the message, which must last, and exits.
ONNXMAP_API void exit_on_a_lost_page(std::string_view message, int exit_code) noexcept;

}  // namespace onnxmap::platform
