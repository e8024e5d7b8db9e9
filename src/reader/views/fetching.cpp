#include "views/fetching.hpp"

#include <optional>

#include "base/try.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

namespace {

template <class See>
void for_each_piece(const View& view, const See& see) {
  if (!view.exists()) return;
  const Extent& message = Access::extent(view);
  for (const Bytes piece : EachPiece(message)) {
    see(*message.source, piece, range_of(*message.source, piece));
  }
}

template <class See>
void for_each_left_out(const View& view, std::uint32_t number, const See& see) {
  if (!is_read_by_ranges(view) || view.message_type() != MessageType::tensor) return;
  const Extent& message = Access::extent(view);
  const Bytes held(message.begin, message.end);
  if (!message.merged && range_of(*message.source, held).length == held.size()) return;
  Records records(message);
  for (wire::Record record; records.next(record);) {
    if (record.number != number || record.type != wire::WireType::delimited) continue;
    if (const std::optional<Range> range = left_out(*message.source, record.payload())) {
      see(*message.source, record.payload(), *range);
    }
  }
}

/// Stops reading at the first failure.
struct Fetcher {
  void operator()(const Source& source, Bytes stand_in, Range range) const {
    if (!outcome || range.length == stand_in.size()) return;
    const Result<Bytes> fetched = try_to_fetch(source, stand_in, range);
    if (fetched) return;
    const Error& cause = fetched.error();
    outcome = Error(cause.code(), cause.reason(), {cause.file(), view.field_path(), range.offset});
  }

  const View& view;
  Result<void>& outcome;
};

}  // namespace

std::uint64_t left_out_size(const View& view, std::uint32_t number) noexcept {
  std::uint64_t size = 0;
  for_each_left_out(view, number, [&](const Source&, Bytes, Range range) { size += range.length; });
  return size;
}

std::uint64_t serialized_size(const View& view) noexcept {
  std::uint64_t size = 0;
  for_each_piece(view, [&](const Source&, Bytes, Range range) { size += range.length; });
  return size;
}

Result<void> fetch_field(const View& view, std::uint32_t number) {
  Result<void> outcome;
  for_each_left_out(view, number, Fetcher{view, outcome});
  return outcome;
}

Result<void> fetch_fields(const View& view) {
  if (!is_read_by_ranges(view) || view.message_type() != MessageType::tensor) return {};
  for (const Field field : fields_of(MessageType::tensor)) {
    ONNXMAP_TRY(fetch_field(view, field.number()));
  }
  return {};
}

Result<void> fetch_serialized(const View& view) {
  Result<void> outcome;
  for_each_piece(view, Fetcher{view, outcome});
  return outcome;
}

}  // namespace onnxmap::detail
