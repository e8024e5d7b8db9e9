#include "remote/versions/spool.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "io/file_content.hpp"
#include "platform/scratch_file.hpp"

namespace onnxmap::remote {

Result<std::uint64_t> Copy::read(std::span<const ReadRequest> requests) const {
  return io::read_requests(spool->descriptor(), start, requests);
}

Result<bool> Copy::equals(RemoteFile& original) const {
  std::vector<std::byte> ours;
  bool differs = false;
  const Result<std::uint64_t> found = original.download([&](std::uint64_t offset,
                                                            Bytes theirs) -> Result<void> {
    ours.resize(static_cast<std::size_t>(std::min<std::uint64_t>(theirs.size(), size - offset)));
    const ReadRequest request{offset, ours};
    ONNXMAP_TRY(read({&request, 1}));
    differs = detail::as_text(ours) != detail::as_text(theirs);
    return differs ? Error(ErrorCode::changed, "it holds other bytes") : Result<void>();
  });
  if (differs) return false;
  if (!found) return found.error();
  return *found == size;
}

Result<Copy> Spool::add(RemoteFile& file) {
  const std::optional<std::uint64_t> stated = file.facts().size;
  ONNXMAP_TRY(require_room(stated.value_or(0)));
  Tail& tail = tail_.get();
  if (!tail.file) {
    ONNXMAP_TRY_SET(platform::File made, platform::create_scratch_file());
    tail.file = std::make_shared<const platform::File>(std::move(made));
  }
  const std::uint64_t start = tail.kept + tail.pending;
  const Sink write = [&](std::uint64_t offset, Bytes bytes) -> Result<void> {
    ONNXMAP_TRY(require_room(offset + bytes.size()));
    return platform::write_to_scratch_file(*tail.file, start + offset, bytes);
  };
  ONNXMAP_TRY_SET(const std::uint64_t size, file.download(write));
  if (size != stated.value_or(size)) return detail::changed_since_opening("the remote file");
  tail.pending += size;
  return Copy{tail.file, start, size};
}

void Spool::keep() noexcept {
  Tail& tail = tail_.get();
  tail.kept += std::exchange(tail.pending, 0);
}

Result<void> Spool::require_room(std::uint64_t size) {
  const Tail& tail = tail_.get();
  if (size <= limit_ - tail.kept - tail.pending) return {};
  return Error(ErrorCode::limit_exceeded,
               detail::concat("the store gives no version or no ranges, so the model must be "
                              "downloaded, and that takes more than ",
                              limit_, " bytes (--max-download-bytes)"));
}

}  // namespace onnxmap::remote
