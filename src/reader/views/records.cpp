#include "views/records.hpp"

#include <algorithm>
#include <vector>

#include "base/sizes.hpp"
#include "onnxmap/detail/schema.hpp"
#include "views/access.hpp"
#include "views/pager.hpp"
#include "views/source.hpp"

namespace onnxmap::detail {

using Pieces = std::vector<Bytes>;

std::span<const Bytes> pieces_of(const Extent& merged) noexcept {
  const auto* pieces = merged.source->memo().find<Pieces>({merged, Topic::pieces});
  return pieces != nullptr ? std::span(*pieces) : std::span<const Bytes>();
}

Bytes stretch_of(const View& view) noexcept {
  const Extent& message = Access::extent(view);
  if (!message.merged) return {message.begin, message.end};
  const Bytes last = pieces_of(message).back();
  return {message.begin, last.data() + last.size()};
}

Extent merge_child(const Extent& parent, std::size_t field, Slot first) noexcept {
  const FieldSpec& spec = spec_of(parent.type).fields[field];
  Extent child = parent.child(spec.value.message, {first.data, 0});
  child.merged = true;

  // Another member of a oneof would have emptied the slot, so every later occurrence counts.
  const auto collect = [&] {
    Pieces pieces{Bytes(first.data, held_size(first.size & ~irregular))};
    Records records(parent, pieces.front().data() + pieces.front().size());
    for (wire::Record record; records.next(record);) {
      if (record.number == spec.number && record.type == WireType::delimited) {
        pieces.push_back(record.payload());
      }
    }
    return pieces;
  };
  if (parent.source->memo().find_or_build<Pieces>({child, Topic::pieces}, collect) == nullptr) {
    parent.source->note_starved();
    return parent.child(spec.value.message, {});
  }
  return child;
}

Records::Records(const Extent& message, const std::byte* from) noexcept
    : message_(message), at_(from), end_(message.end) {
  if (message.depth_left < 0) {
    end_ = from;
  } else if (message.merged) {
    const std::span<const Bytes> pieces = pieces_of(message);
    const auto later = std::ranges::upper_bound(pieces, from, {}, &Bytes::data);
    end_ = later == pieces.begin() ? from : later[-1].data() + later[-1].size();
    later_pieces_ = {later, pieces.end()};
  }
}

bool Records::next(wire::Record& record) noexcept {
  while (true) {
    if (at_ < end_) {
      const wire::Fault fault = wire::read_record(at_, end_, message_.depth_left, record);
      if (fault == wire::Fault::none) break;
      message_.source->note({fault, at_});
      at_ = end_;
    }
    if (later_pieces_.empty()) return false;
    at_ = later_pieces_.front().data();
    end_ = at_ + later_pieces_.front().size();
    later_pieces_ = later_pieces_.subspan(1);
    ++effort_;
  }
  const auto step_of = [](const std::byte* at) {
    return reinterpret_cast<std::uintptr_t>(at) / resident_step;
  };
  if (record.end - at_ >= long_skip || step_of(record.end) != step_of(at_)) {
    message_.source->note_place(record.end);
  }
  effort_ += effort_of(record);
  at_ = record.end;
  return true;
}

}  // namespace onnxmap::detail
