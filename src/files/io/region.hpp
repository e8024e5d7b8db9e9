#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "base/error_kinds.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "platform/guarded_mapping.hpp"

namespace onnxmap::io {

/// A way of reading that needs advice for the whole of a mapping.
enum class Pattern : std::uint8_t {
  skipping,  ///< From header to header, where readahead would fetch mostly payload.
  bulk,      ///< Long stretches, which are cheapest in large folios.
};

/// Read-only bytes with their owner. Page advice acts only on a file mapping that `map` made: on
/// any other memory, releasing pages would zero them.
class ONNXMAP_API Region {
 public:
  Region() = default;
  explicit Region(Memory memory) noexcept : memory_(std::move(memory)) {}

  // The range must lie inside the file. The descriptor is not needed afterwards.
  static Result<Region> map(const platform::OpenFile& file, std::uint64_t offset,
                            std::uint64_t length);
  static Result<Region> read(int descriptor, std::uint64_t offset, std::uint64_t length);

  Bytes bytes() const noexcept { return memory_.bytes; }
  const Owner& owner() const noexcept { return memory_.owner; }
  bool is_mapping() const noexcept { return file_ != nullptr; }

  /// Whether nothing that is done to a file can change the bytes.
  bool is_steady() const noexcept { return file_ == nullptr || file_->is_guarded(); }
  /// Whether any read so far may have seen other bytes than it had at first.
  bool has_changed() const noexcept { return file_ != nullptr && file_->has_changed(); }
  /// The same for a loop over fields, which does not stop to make sure of a guard.
  bool is_known_to_have_changed() const noexcept {
    return file_ != nullptr && !file_->seems_guarded() && file_->has_changed();
  }
  /// Gives what `read` does, which reads the bytes, unless they change before it is done.
  template <class Read>
  auto unless_changed(const Read& read) const -> decltype(read()) {
    if (file_ == nullptr) return read();
    std::optional<platform::CheckedRead> checked;
    if (!file_->is_guarded()) {
      if (file_->has_changed()) return detail::changed_since_opening();
      checked.emplace();
    }
    auto result = read();
    if (file_->has_changed()) return detail::changed_since_opening();
    return result;
  }
  /// `part` at another address, where a write copies its page and harms nothing. Only of a mapping.
  Result<Memory> map_privately(Bytes part) const { return file_->map_privately(part); }

  /// A pattern's advice holds from its first reader's `begin` to its last reader's `end`.
  void begin(Pattern pattern) const noexcept;
  void end(Pattern pattern) const noexcept;
  /// Starts reading the pages under `part`, which lies inside the region, without waiting.
  void prefetch(Bytes part) const noexcept;
  /// Takes the pages under `part` out of the process. They stay in the page cache.
  void release(Bytes part) const noexcept;

 private:
  Memory memory_;
  platform::GuardedMapping* file_ = nullptr;  ///< It is also the owner.
};

}  // namespace onnxmap::io
