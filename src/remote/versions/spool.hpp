#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "io/fork_safe.hpp"
#include "onnxmap/byte_source.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"
#include "remote/versions/remote_file.hpp"

namespace onnxmap::remote {

/// A downloaded file. Any thread may read it.
struct Copy {
  Result<std::uint64_t> read(std::span<const ReadRequest> requests) const;
  /// Downloads the file again, and keeps nothing.
  Result<bool> equals(RemoteFile& original) const;

  std::shared_ptr<const platform::File> spool{};
  std::uint64_t start = 0;
  std::uint64_t size = 0;
};

/// Downloads, one after another in one unnamed file, so that thousands take one descriptor. Its
/// user must lock.
class Spool {
 public:
  explicit Spool(std::uint64_t limit) noexcept : limit_(limit) {}

  Result<Copy> add(RemoteFile& file);
  /// Frees the room of the copies that were added since the last `keep`.
  void forget() noexcept { tail_.get().pending = 0; }
  void keep() noexcept;

 private:
  struct Tail {
    std::shared_ptr<const platform::File> file;
    std::uint64_t kept = 0;
    std::uint64_t pending = 0;
  };

  Result<void> require_room(std::uint64_t size);

  std::uint64_t limit_;
  /// A forked child would write where its parent does.
  io::PerProcess<Tail> tail_;
};

}  // namespace onnxmap::remote
