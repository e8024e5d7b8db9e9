#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "platform/watched_file.hpp"

namespace onnxmap::platform {

/// A read-only mapping that keeps its bytes when its file is written over, or where the system
/// cannot promise that, tells when it happens. Any thread may use it, and any forked child.
class GuardedMapping {
 public:
  /// The range lies inside the file, and is not empty. The descriptor is not needed afterwards.
  static Result<std::shared_ptr<GuardedMapping>> map(const OpenFile& file, std::uint64_t offset,
                                                     std::size_t length);

  GuardedMapping() = default;
  GuardedMapping(const GuardedMapping&) = delete;
  GuardedMapping& operator=(const GuardedMapping&) = delete;
  virtual ~GuardedMapping() = default;

  virtual Bytes bytes() const noexcept = 0;
  /// Whether the bytes are kept, whatever is done to the file.
  virtual bool is_guarded() noexcept = 0;
  /// Whether any read so far may have seen other bytes than the file had at first.
  virtual bool has_changed() noexcept = 0;
  /// Part of `bytes` at another address, where a write copies its page. It is guarded alike.
  virtual Result<Memory> map_privately(Bytes part) = 0;

  /// What `is_guarded` would say, without making sure. It takes a nanosecond.
  bool seems_guarded() const noexcept { return state_ >= State::held; }

  /// How many readers want each of the two kinds of advice that cover a whole mapping.
  std::array<std::atomic<unsigned>, 2> readers{};

 protected:
  enum class State : std::uint8_t {
    watched,  ///< Only the file's stamps tell whether it has changed.
    lost,     ///< A writer came, and no copy could be made in time.
    held,     ///< No one can write to the file before we hear of it.
    moved,    ///< The bytes lie in a copy.
  };

  std::atomic<State> state_{State::watched};
};

/// Whether a guarded file can still be opened for writing. Windows refuses that.
#ifdef _WIN32
inline constexpr bool guard_admits_writers = false;
#else
inline constexpr bool guard_admits_writers = true;
#endif

bool is_guard_enabled() noexcept;

/// While one lives, a page that a changed file has lost reads as zeros, where it would kill the
/// process. Its holder must ask `has_changed` before it trusts anything that it read.
class ONNXMAP_API CheckedRead {
 public:
  CheckedRead() noexcept;
  CheckedRead(const CheckedRead&) = delete;
  CheckedRead& operator=(const CheckedRead&) = delete;
  ~CheckedRead();

  static bool is_under_way() noexcept;
};

}  // namespace onnxmap::platform
