#include "views/left_out.hpp"

#include <cstring>
#include <functional>
#include <limits>
#include <memory>
#include <new>

#include "views/access.hpp"

namespace onnxmap::detail {

namespace {

using Fetched = std::unique_ptr<std::byte[]>;

}  // namespace

// The bytes are followed by a zero, which no inline reader takes for a tag, and by the way back.
Result<Bytes> try_to_fetch(const Source& source, Bytes stand_in, Range range) {
  const std::byte* const back = stand_in.data() + stand_in.size();
  const MemoKey key(Extent{&source, stand_in.data(), back}, Topic::fetched);
  const auto size = static_cast<std::size_t>(range.length);
  if (const auto* known = source.memo().find<Fetched>(key)) return Bytes(known->get(), size);

  const ErrorSite site{source.name(), {}, range.offset};
  constexpr std::size_t trailer = 1 + sizeof back;
  const bool fits = range.length <= std::numeric_limits<std::ptrdiff_t>::max() - trailer;
  if (Fetched bytes{fits ? new (std::nothrow) std::byte[size + trailer] : nullptr}) {
    const Result<void> read = source.payloads().read(nullptr, range.offset, {bytes.get(), size});
    if (!read) return Error(read.error().code(), read.error().reason(), site);
    bytes[size] = std::byte{0};
    std::memcpy(&bytes[size + 1], static_cast<const void*>(&back), sizeof back);
    const auto* kept = source.memo().find_or_build<Fetched>(key, [&] { return std::move(bytes); });
    if (kept != nullptr) return Bytes(kept->get(), size);
  }
  return Error(ErrorCode::out_of_memory, "memory ran out while reading a payload", site);
}

Range range_of(const Source& source, Bytes records) noexcept {
  const std::uint64_t begin = source.offset_of(records.data());
  if (!source.holds_only_structure()) return {begin, records.size()};
  return {begin, source.offset_of(records.data() + records.size()) - begin};
}

std::optional<Range> left_out(const Source& source, Bytes content) noexcept {
  if (!source.holds_only_structure() || !content.empty()) return std::nullopt;
  return source.payloads().payload_at(source.position_of(content.data()));
}

Range raw_data_range(const TensorView& tensor) noexcept {
  if (!tensor.has_raw_data()) return {};
  const Source& source = *Access::extent(tensor).source;
  const Bytes held = Access::held_raw_data(tensor);
  return left_out(source, held).value_or(Range{source.offset_of(held.data()), held.size()});
}

Bytes fetch_records(const Source& source, Bytes records) noexcept {
  if (!source.holds_only_structure() || records.empty()) return records;
  const Range range = range_of(source, records);
  return range.length == records.size() ? records : try_to_fetch(source, records, range).value();
}

Bytes fetch_content(const Source& source, Bytes content) noexcept {
  const std::optional<Range> range = left_out(source, content);
  return range ? try_to_fetch(source, content, *range).value() : content;
}

Slot fetch_payload(const Source* source, Slot empty) noexcept {
  const Bytes payload = fetch_content(*source, Bytes(empty.data, std::size_t{0}));
  return {payload.data(), payload.size()};
}

bool is_fetched(const Source& source, const std::byte* at) noexcept {
  return source.holds_only_structure() && at != nullptr &&
         (std::less()(at, source.root().begin) || std::less()(source.root().end, at));
}

const std::byte* place_after(const std::byte* fetched_end) noexcept {
  const std::byte* back = nullptr;
  std::memcpy(static_cast<void*>(&back), fetched_end + 1, sizeof back);
  return back;
}

}  // namespace onnxmap::detail
