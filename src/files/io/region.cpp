#include "io/region.hpp"

#include "base/sizes.hpp"
#include "base/try.hpp"
#include "platform/file.hpp"
#include "platform/mapping.hpp"

namespace onnxmap::io {

using platform::Advice;

Result<Region> Region::map(const platform::OpenFile& file, std::uint64_t offset,
                           std::uint64_t length) {
  if (length == 0 || !platform::has_mappings) return read(file.descriptor, offset, length);
  ONNXMAP_TRY_SET(const std::size_t size, detail::size_to_hold(length));
  ONNXMAP_TRY_SET(const auto mapping, platform::GuardedMapping::map(file, offset, size));
  Region region(Memory{mapping->bytes(), mapping});
  region.file_ = mapping.get();
  return region;
}

Result<Region> Region::read(int descriptor, std::uint64_t offset, std::uint64_t length) {
  if (length == 0) return Region();
  ONNXMAP_TRY_SET(const std::size_t size, detail::size_to_hold(length));
  ONNXMAP_TRY_SET(Memory copy, platform::read_into_memory(descriptor, offset, size));
  return Region(std::move(copy));
}

void Region::begin(Pattern pattern) const noexcept {
  if (!is_mapping() || file_->readers[static_cast<std::size_t>(pattern)]++ != 0) return;
  advise(bytes(), pattern == Pattern::skipping ? Advice::no_readahead : Advice::large_pages);
}

void Region::end(Pattern pattern) const noexcept {
  if (!is_mapping() || --file_->readers[static_cast<std::size_t>(pattern)] != 0) return;
  advise(bytes(), pattern == Pattern::skipping ? Advice::usual_readahead : Advice::usual_pages);
}

void Region::prefetch(Bytes part) const noexcept {
  if (is_mapping()) advise(part, Advice::will_need);
}

void Region::release(Bytes part) const noexcept {
  if (is_mapping()) advise(part, Advice::release);
}

}  // namespace onnxmap::io
