#include "io/region.hpp"

#include <array>
#include <atomic>
#include <limits>
#include <memory>

#include "base/try.hpp"
#include "platform/file.hpp"
#include "platform/mapping.hpp"

namespace onnxmap::io {

using platform::Advice;

struct Region::Mapping {
  std::atomic<unsigned>& readers(Pattern pattern) noexcept {
    return counts[static_cast<std::size_t>(pattern)];
  }

  std::shared_ptr<platform::GuardedMapping> file;
  std::array<std::atomic<unsigned>, 2> counts{};
};

namespace {

Result<std::size_t> addressable(std::uint64_t length) {
  if (length <= static_cast<std::uint64_t>(std::numeric_limits<std::ptrdiff_t>::max())) {
    return static_cast<std::size_t>(length);
  }
  return Error(ErrorCode::unsupported, "the file is larger than this machine's address space");
}

}  // namespace

Result<Region> Region::map(const platform::OpenFile& file, std::uint64_t offset,
                           std::uint64_t length) {
  if (length == 0 || !platform::has_mappings) return read(file.descriptor, offset, length);
  ONNXMAP_TRY_SET(const std::size_t size, addressable(length));
  const auto mapping = std::make_shared<Mapping>();
  ONNXMAP_TRY_SET(mapping->file, platform::GuardedMapping::map(file, offset, size));
  Region region(Memory{mapping->file->bytes(), mapping});
  region.mapping_ = mapping.get();
  region.file_ = mapping->file.get();
  return region;
}

Result<Region> Region::read(int descriptor, std::uint64_t offset, std::uint64_t length) {
  if (length == 0) return Region();
  ONNXMAP_TRY_SET(const std::size_t size, addressable(length));
  ONNXMAP_TRY_SET(Memory copy, platform::read_into_memory(descriptor, offset, size));
  return Region(std::move(copy));
}

void Region::begin(Pattern pattern) const noexcept {
  if (!is_mapping() || mapping_->readers(pattern)++ != 0) return;
  advise(bytes(), pattern == Pattern::skipping ? Advice::no_readahead : Advice::large_pages);
}

void Region::end(Pattern pattern) const noexcept {
  if (!is_mapping() || --mapping_->readers(pattern) != 0) return;
  advise(bytes(), pattern == Pattern::skipping ? Advice::usual_readahead : Advice::usual_pages);
}

void Region::prefetch(Bytes part) const noexcept {
  if (is_mapping()) advise(part, Advice::will_need);
}

void Region::release(Bytes part) const noexcept {
  if (is_mapping()) advise(part, Advice::release);
}

}  // namespace onnxmap::io
