#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/sizes.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::detail {

/// A stretch of the input, or of a data file.
struct Range {
  Bytes of(Bytes whole) const noexcept {
    return whole.subspan(held_size(offset), held_size(length));
  }

  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

/// Whatever a location leads to. The reader only hands it back.
struct DataFile;

struct DataFileFacts {
  std::uint64_t size = 0;
  bool is_lfs_pointer = false;
  const DataFile* file = nullptr;
  std::optional<Bytes> bytes{};  ///< All of it, if it lies in memory.
  bool is_steady = true;         ///< Whether those bytes cannot change.
};

/// The reader's one seam. Views read the bytes that they were given, and ask here for any others: a
/// payload that was left in the input, or external data. Any thread may call. Errors have a reason
/// alone.
///
/// A *position* counts the bytes that views read, and an *offset* those of the input.
class ONNXMAP_API Payloads {
 public:
  Payloads() = default;
  Payloads(const Payloads&) = delete;
  Payloads& operator=(const Payloads&) = delete;
  virtual ~Payloads() = default;

  /// Fills all of `into` from the data file, or without one from the input.
  virtual Result<void> read(const DataFile* file, std::uint64_t offset,
                            std::span<std::byte> into) const = 0;
  /// What it gives lasts as long as this does.
  virtual Result<DataFileFacts> find(std::string_view location) const = 0;
  /// The same kind of thing for bytes that the reader has made, which it must keep alive.
  virtual std::unique_ptr<const Payloads> for_memory(Memory memory) const = 0;

  // Where views read less than the whole input.

  virtual std::uint64_t offset_at(std::size_t position) const noexcept { return position; }
  /// The payload that was left out at that position, if one was.
  virtual std::optional<Range> payload_at(std::size_t /*position*/) const noexcept { return {}; }
  /// The field path of the message that views take for the root.
  virtual std::string root_path() const { return {}; }

  // Where the bytes that views read can change, or take time to come.

  /// Whether they cannot change.
  virtual bool is_steady() const noexcept = 0;
  /// Runs `read` unless they have changed. False if they have, before or while it ran.
  virtual bool stay_unchanged_through(const std::function<void()>& read) const = 0;
  /// A walk is about to read there, and is done with what lies behind it.
  virtual void note_place(const std::byte* at) const noexcept = 0;
  /// A walk starts, or stops, skipping from one header to the next.
  virtual void note_skipping(bool is_skipping) const noexcept = 0;
  /// Runs work that is too costly for each of many threads to do, so that the others wait for it.
  virtual void run_alone(const std::function<void()>& work) const = 0;
};

}  // namespace onnxmap::detail
