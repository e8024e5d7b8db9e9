#include <algorithm>

#include "onnxmap/detail/extent.hpp"
#include "views/records.hpp"
#include "views/scan.hpp"

namespace onnxmap::detail {

namespace {

struct LookNoDeeper {
  static constexpr bool descends = false;
  static Damage varint_run(const wire::Record& /*run*/) noexcept { return {}; }
};

}  // namespace

void locate(const Extent& message, Slot* slots) noexcept {
  const std::size_t field_count = spec_of(message.type).fields.size();
  if (message.begin == nullptr || message.depth_left < 0) {
    if (message.begin != nullptr) message.source->note({wire::Fault::too_deep, message.begin});
    std::fill_n(slots, field_count, Slot{});
    return;
  }

  const Source& source = *message.source;
  if (is_large(message)) {
    if (const auto* known = source.memo().find<AllSlots>({message, Topic::slots})) {
      std::copy_n(known->begin(), field_count, slots);
      return;
    }
  }

  // A model skips once over its graph and a tensor once over its data.
  Pager pager(source, message.begin, 1);
  LookNoDeeper inspector;
  Scan scan(message, slots, pager, inspector);
  for (const Bytes piece : EachPiece(message)) {
    if (const Damage damage = scan.add(piece.data(), piece.data() + piece.size())) {
      source.note(damage);
    }
  }
  scan.remember_if_costly();
}

}  // namespace onnxmap::detail
