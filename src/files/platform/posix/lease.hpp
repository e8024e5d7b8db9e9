#pragma once

#include <csignal>
#include <cstdint>
#include <optional>

#include "platform/file.hpp"

// Linux's read leases: the kernel holds back whoever opens the file for writing, and signals the
// lease's holder. Other systems give none. A signal handler may call all of these.
namespace onnxmap::platform {

/// A process ignores it by default, so one that comes when no handler is left does no harm.
inline constexpr int lease_signal = SIGURG;

/// A lease belongs to an open file, and lasts while any mapping or child holds that. So leases and
/// mappings get open files of their own. Nothing without /proc, or the right to read the file.
std::optional<File> open_anew(int descriptor) noexcept;

/// A file that cannot be opened anew is leased as it is, if it was opened `for_this_mapping`.
enum class Opened : std::uint8_t { for_this_mapping, for_others_too };

/// Nothing unless the file is ours, on a local file system, and not open for writing.
std::optional<File> take_lease(int descriptor, Opened opened) noexcept;
/// False once a writer has come.
bool is_lease_undisturbed(int leased) noexcept;
/// Makes the lease signal this process.
void claim_lease(int leased) noexcept;
/// Lets writers in. False if the kernel had already, as it does after `fs.lease-break-time`, or if
/// the file is no longer ours. Closing it then ends the lease.
bool end_lease(int leased) noexcept;

}  // namespace onnxmap::platform
