#include "views/access.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "base/sizes.hpp"
#include "onnxmap/detail/schema.hpp"
#include "schema/match.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"
#include "views/source.hpp"
#include "wire/packed.hpp"

namespace onnxmap::detail {

namespace {

using wire::with_wire_type;

/// Records that one call may read before an index is the better way.
constexpr std::uint64_t walking_budget = 64;
constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

bool is_small(const Extent& message) noexcept {
  if (is_large(message)) return false;
  return !message.source->holds_only_structure() ||
         range_of(*message.source, {message.begin, message.end}).length < large_message;
}

bool belongs_to(const FieldSpec& field, const wire::Record& record) noexcept {
  return record.number == field.number &&
         (record.type == field.wire_type() || schema::is_packed_run(field, record));
}

/// Reads the elements of one list, however they are written.
class ElementReader {
 public:
  ElementReader(const Extent& parent, std::size_t field, ListCursor from) noexcept
      : parent_(parent), field_(&spec_of(parent.type).fields[field]), cursor_(from) {}

  ListCursor cursor() const noexcept { return cursor_; }
  /// The place just before the element last read, past whatever had to be skipped to reach it.
  ListCursor element_start() const noexcept { return element_start_; }
  std::uint64_t effort() const noexcept { return effort_; }

  bool next(Slot& value) noexcept {
    ++effort_;
    while (true) {
      element_start_ = cursor_;
      if (cursor_.next < cursor_.run_end) {
        if (next_in_run(value)) return true;
        continue;
      }
      if (is_fetched(*parent_.source, cursor_.next)) {
        const std::byte* const after = place_after(cursor_.next);
        element_start_ = cursor_ = {after, after};
      }
      if (next_ordinary(value)) return true;

      wire::Record record;
      if (!next_record(record)) return false;
      if (record.type == field_->wire_type()) {
        element_start_.next = record.begin;
        cursor_.next = record.end;
        value = {record.body, record.value};
        return true;
      }
      const Bytes run = fetch_content(*parent_.source, record.payload());
      cursor_ = {run.data(), run.data() + run.size()};
    }
  }

 private:
  const std::byte* read(const std::byte* at, const std::byte* end, Slot& value) const noexcept {
    return with_wire_type(wire_type_,
                          [&](auto type) { return read_value<type()>(at, end, value); });
  }

  bool next_ordinary(Slot& value) noexcept {
    const std::byte* const at = with_wire_type(wire_type_, [&](auto type) {
      return read_tagged<type()>(cursor_.next, parent_.end, short_tag_, value);
    });
    if (at != nullptr) cursor_.next = at;
    return at != nullptr;
  }

  bool next_record(wire::Record& record) noexcept {
    Records records(parent_, cursor_.next);
    bool found = false;
    while (!found && records.next(record)) found = belongs_to(*field_, record);
    effort_ += records.effort();
    // Give up for good, so that the rest of a list that has vanished costs nothing.
    if (!found) cursor_.next = parent_.source->root().end;
    return found;
  }

  // A damaged varint that has an end reads as zero, which keeps step with `wire::count_packed`.
  bool next_in_run(Slot& value) noexcept {
    if (const std::byte* after = read(cursor_.next, cursor_.run_end, value)) {
      cursor_.next = after;
      return true;
    }
    const std::byte* last = std::find_if(cursor_.next, cursor_.run_end, [](std::byte byte) {
      return std::to_integer<unsigned>(byte) < varint_continues;
    });
    const bool ends = wire_type_ == WireType::varint && last != cursor_.run_end;
    // What was fetched has no place of its own, so its record's last byte stands for it.
    const bool fetched = is_fetched(*parent_.source, cursor_.next);
    parent_.source->note({ends ? wire::Fault::overlong_varint : wire::Fault::ragged_run,
                          fetched ? place_after(cursor_.run_end) - 1 : cursor_.next});
    cursor_.next = ends ? last + 1 : cursor_.run_end;
    value = {};
    return ends;
  }

  Extent parent_;
  const FieldSpec* field_;
  WireType wire_type_ = field_->wire_type();
  unsigned short_tag_ = field_->short_tag();
  ListCursor cursor_;
  ListCursor element_start_;
  std::uint64_t effort_ = 0;
};

ListCursor start_of(const ListSite& list) noexcept { return {list.slot.data, list.slot.data}; }

std::size_t length_of(const ListSite& list) noexcept {
  if ((list.slot.size & irregular) == 0) return held_size(list.slot.size);
  return count_elements(list.parent, list.field, list.slot, Reuse::likely);
}

/// The place before every `stride()`-th element.
struct Checkpoints {
  std::size_t stride() const noexcept { return std::size_t{1} << shift; }

  unsigned shift = 0;
  std::vector<ListCursor> places;
};

/// Nothing if a walk between two checkpoints would be long, as other fields can make it.
std::optional<Checkpoints> mark_places(const ListSite& list, unsigned shift) {
  const std::size_t length = length_of(list);
  Checkpoints checkpoints{shift, {}};
  const std::size_t stride = checkpoints.stride();
  checkpoints.places.reserve(length / stride + 1);
  ElementReader reader(list.parent, list.field, start_of(list));
  std::uint64_t effort_at_mark = 0;
  Slot value{};
  for (std::size_t index = 0; index < length && reader.next(value); ++index) {
    if ((index & (stride - 1)) == 0) {
      checkpoints.places.push_back(reader.element_start());
      effort_at_mark = reader.effort();
    } else if (reader.effort() - effort_at_mark > 4 * walking_budget) {
      return std::nullopt;
    }
  }
  return checkpoints;
}

const Checkpoints* checkpoints_of(const ListSite& list) noexcept {
  return list.parent.source->memo().find_or_build<Checkpoints>(
      {list.parent, Topic::checkpoints, list.field}, [&] {
        if (std::optional<Checkpoints> sparse = mark_places(list, 4)) return *std::move(sparse);
        return mark_places(list, 0).value_or(Checkpoints{});
      });
}

/// Where each element starts, counted from the start of its message. Empty if one lies 4 GiB or
/// more from there.
using Offsets = std::vector<std::uint32_t>;

template <WireType Type>
Offsets find_offsets(const ListSite& list) {
  Offsets offsets(length_of(list));
  const unsigned tag = list.spec().short_tag();
  const std::byte* at = list.slot.data;
  Slot value{};
  for (std::uint32_t& offset : offsets) {
    const std::byte* after = read_tagged<Type>(at, list.parent.end, tag, value);
    if (after == nullptr) [[unlikely]] {
      ElementReader reader(list.parent, list.field, {at, at});
      if (!reader.next(value)) return {};
      at = reader.element_start().next;
      after = reader.cursor().next;
    }
    if (!std::in_range<std::uint32_t>(at - list.parent.begin)) return {};
    offset = static_cast<std::uint32_t>(at - list.parent.begin);
    at = after;
  }
  return offsets;
}

/// For a list without packed runs.
const Offsets* offsets_of(const ListSite& list) noexcept {
  return list.parent.source->memo().find_or_build<Offsets>(
      {list.parent, Topic::offsets, list.field}, [&] {
        return with_wire_type(list.spec().wire_type(),
                              [&](auto type) { return find_offsets<type()>(list); });
      });
}

/// Moves past as many of `count` elements as are ordinary and adjacent, and returns the rest.
template <WireType Type>
std::size_t skip_adjacent(const ListSite& list, ListCursor& cursor, std::size_t count) noexcept {
  const unsigned tag = list.spec().short_tag();
  const bool packed = cursor.next < cursor.run_end;
  const std::byte* const end = packed ? cursor.run_end : list.parent.end;
  const std::byte* at = cursor.next;
  for (Slot value{}; count != 0 && at < end; --count) {
    const std::byte* after =
        packed ? read_value<Type>(at, end, value) : read_tagged<Type>(at, end, tag, value);
    if (after == nullptr) break;
    at = after;
  }
  cursor.next = at;
  return count;
}

/// Nothing if that takes more than `budget`.
std::optional<ListCursor> skip_elements(const ListSite& list, ListCursor from, std::size_t count,
                                        std::uint64_t budget) noexcept {
  if (count >= budget) return std::nullopt;
  count = with_wire_type(list.spec().wire_type(),
                         [&](auto type) { return skip_adjacent<type()>(list, from, count); });
  if (count == 0) return from;
  ElementReader reader(list.parent, list.field, from);
  Slot value{};
  for (std::size_t skipped = 0; skipped <= count; ++skipped) {
    if (!reader.next(value)) return reader.cursor();
    if (reader.effort() > budget) return std::nullopt;
  }
  return reader.element_start();
}

/// The list's bytes, if it is one packed run of fixed-width numbers.
std::optional<Bytes> single_fixed_run(const ListSite& list) noexcept {
  if (list.slot.size != (1 | irregular) || list.spec().wire_type() == WireType::varint) return {};
  wire::Record run;
  if (!Records(list.parent, list.slot.data).next(run) || run.type != WireType::delimited) return {};
  return fetch_content(*list.parent.source, run.payload());
}

/// Nothing if that means reading more than about `budget` bytes.
std::optional<std::size_t> count_within(const ListSite& list, std::uint64_t budget) noexcept {
  constexpr std::uint64_t bytes_per_record = 16;
  const Source& source = *list.parent.source;
  const FieldSpec& field = list.spec();
  const bool varints = field.wire_type() == WireType::varint;
  Records records(list.parent, list.slot.data);
  std::uint64_t count = 0;
  std::uint64_t run_bytes = 0;
  wire::Record record;
  for (std::uint64_t left = list.slot.size & ~irregular; left != 0 && records.next(record);) {
    const bool is_run = record.number == field.number && record.type == WireType::delimited;
    const Bytes run = is_run && varints ? fetch_content(source, record.payload()) : Bytes();
    run_bytes += run.size();
    if (run_bytes + records.effort() * bytes_per_record > budget) return std::nullopt;
    if (!belongs_to(field, record)) continue;
    --left;
    if (!is_run) {
      ++count;
    } else if (varints) {
      count += wire::count_packed(run, WireType::varint);
    } else {
      const Range range = left_out(source, record.payload()).value_or(Range{0, record.value});
      count += range.length / wire::fixed_size(field.wire_type());
    }
    if (!run.empty() && byte_at(&run.back()) >= varint_continues) {
      source.note({wire::Fault::ragged_run, record.begin});
    }
  }
  if (count <= largest_in_memory) return held_size(count);
  source.note_starved();  // Its payload was left out, and could never be brought in.
  return 0;
}

ListCursor cursor_at(const Extent& parent, std::uint32_t offset) noexcept {
  return {parent.begin + offset, parent.begin + offset};
}

/// Walks to a near element, and for a far one makes the index that suits the list.
ONNXMAP_NOINLINE ListCursor seek_without_offsets(const ListSite& site, std::size_t index) noexcept {
  if (const std::optional<Bytes> run = single_fixed_run(site)) {
    const std::size_t offset = index * wire::fixed_size(site.spec().wire_type());
    return {run->data() + std::min(offset, run->size()), run->data() + run->size()};
  }

  ListCursor from = start_of(site);
  if (!is_small(site.parent)) {
    const bool suits_offsets = (site.slot.size & irregular) == 0;
    const Memo& memo = site.parent.source->memo();
    const auto* marks = memo.find<Checkpoints>({site.parent, Topic::checkpoints, site.field});
    if (marks == nullptr) {
      if (const auto near = skip_elements(site, from, index, walking_budget)) return *near;
      const Offsets* offsets = suits_offsets ? offsets_of(site) : nullptr;
      if (offsets != nullptr && index < offsets->size()) {
        return cursor_at(site.parent, (*offsets)[index]);
      }
      marks = checkpoints_of(site);
    }
    if (marks != nullptr && index >> marks->shift < marks->places.size()) {
      from = marks->places[index >> marks->shift];
      index &= marks->stride() - 1;
    }
  }
  return skip_elements(site, from, index, unlimited).value_or(from);
}

}  // namespace

ListStep read_element(const Extent& parent, std::size_t field, ListCursor cursor) noexcept {
  ElementReader reader(parent, field, cursor);
  Slot value{};
  if (!reader.next(value)) value = {};
  // After a large element, the next lies on another page, which can be found meanwhile.
  ONNXMAP_PREFETCH(reader.cursor().next);
  return {value, reader.cursor()};
}

std::size_t count_elements(const Extent& parent, std::size_t field, Slot list,
                           Reuse reuse) noexcept {
  const ListSite site{parent, field, list};
  const auto count_all = [&] { return count_within(site, unlimited).value_or(0); };
  if (is_small(parent)) return count_all();

  const Memo& memo = parent.source->memo();
  const MemoKey key(parent, Topic::element_count, field);
  if (const auto* known = memo.find<std::size_t>(key)) return *known;
  const std::uint64_t budget = reuse == Reuse::likely ? large_message : 1024 * large_message;
  if (const std::optional<std::size_t> count = count_within(site, budget)) return *count;
  const auto* count = memo.find_or_build<std::size_t>(key, count_all);
  return count != nullptr ? *count : count_all();
}

ListStep element_at(const Extent& parent, std::size_t field, Slot list,
                    std::size_t index) noexcept {
  const auto* offsets = parent.source->memo().find<Offsets>({parent, Topic::offsets, field});
  const ListCursor cursor = offsets != nullptr && index < offsets->size()
                                ? cursor_at(parent, (*offsets)[index])
                                : seek_without_offsets({parent, field, list}, index);
  Slot value{};
  if (cursor.next >= cursor.run_end) {  // Most are ordinary, and need no reader.
    const FieldSpec& spec = spec_of(parent.type).fields[field];
    const std::byte* const after = with_wire_type(spec.wire_type(), [&](auto type) {
      return read_tagged<type()>(cursor.next, parent.end, spec.short_tag(), value);
    });
    if (after != nullptr) return {value, {after, after}};
  }
  return read_element(parent, field, cursor);
}

std::optional<ListElement> last_element_from(const ListSite& list, const std::byte* at) noexcept {
  if (list.slot.data == nullptr || at < list.slot.data) return std::nullopt;
  ListCursor from = start_of(list);
  std::size_t index = 0;
  std::size_t stop = held_size(list.slot.size);
  const bool walkable = is_small(list.parent) || stop == 1;
  if (const Checkpoints* marks = walkable ? nullptr : checkpoints_of(list)) {
    const auto after = std::ranges::upper_bound(marks->places, at - 1, {}, &ListCursor::next);
    if (after == marks->places.begin()) return std::nullopt;
    from = after[-1];
    index = static_cast<std::size_t>(after - marks->places.begin() - 1) * marks->stride();
    stop = std::min(stop, index + marks->stride());
  }

  std::optional<ListElement> last;
  ElementReader reader(list.parent, list.field, from);
  for (Slot value{}; index < stop && reader.next(value) && value.data <= at; ++index) {
    last = {index, value};
  }
  return last;
}

}  // namespace onnxmap::detail
