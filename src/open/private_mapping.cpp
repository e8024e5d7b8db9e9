#include "open/private_mapping.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <new>
#include <utility>

#include "base/try.hpp"
#include "open/input.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"

namespace onnxmap::detail {

namespace {

constexpr std::size_t least_worth_mapping = 4096;

Result<const io::Region*> region_holding(const TensorView& tensor, Bytes part) {
  const io::Region& own = input_of(tensor).region();
  const Bytes all = own.bytes();
  const bool is_inside =
      !std::less()(part.data(), all.data()) && std::less()(part.data(), all.data() + all.size());
  if (is_inside || tensor.storage() != Storage::external) return &own;
  ONNXMAP_TRY_SET(const Place place, place_of(tensor));
  return &region_of(place);
}

Result<PrivateBytes> private_copy(Bytes part) {
  static constexpr std::align_val_t alignment{64};
  const std::shared_ptr<std::byte> copy(
      static_cast<std::byte*>(::operator new(part.size(), alignment)),
      [](std::byte* held) { ::operator delete(held, alignment); });
  std::ranges::copy(part, copy.get());
  return PrivateBytes{{{copy.get(), part.size()}, copy}, PrivateBytes::Kind::copy};
}

}  // namespace

Result<PrivateBytes> private_bytes(const TensorView& tensor, Bytes part, bool may_copy) {
  PrivateBytes shared{{part}, PrivateBytes::Kind::shared};
  if (part.empty()) return shared;
  ONNXMAP_TRY_SET(const io::Region* region, region_holding(tensor, part));
  if (!region->is_mapping()) return shared;
  const Result<PrivateBytes> made = region->unless_changed([&]() -> Result<PrivateBytes> {
    if (may_copy && part.size() < least_worth_mapping) return private_copy(part);
    Result<Memory> mapped = region->map_privately(part);
    if (mapped) return PrivateBytes{*std::move(mapped), PrivateBytes::Kind::mapping};
    // Writable pages count against the limit on memory, which a copy would break too.
    if (mapped.error().code() == ErrorCode::out_of_memory) return shared;
    if (may_copy) return private_copy(part);
    return Error(ErrorCode::not_in_place, "it cannot be mapped again: " + mapped.error().reason());
  });
  return made ? made : read_error(tensor, made.error());
}

}  // namespace onnxmap::detail
