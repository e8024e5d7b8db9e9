#include "views/fetching.hpp"

#include "base/try.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

namespace {

/// Stands for all of a message, as no field has this number.
constexpr std::uint32_t all_records = 0;

/// Calls `see` with what views read of a field or a message, and with what the input has there.
template <class See>
void for_each_stand_in(const View& view, std::uint32_t number, const See& see) {
  if (!view.exists()) return;
  const Extent& message = Access::extent(view);
  if (number == all_records) {
    for (const Bytes piece : EachPiece(message)) see(piece, range_of(*message.source, piece));
    return;
  }
  if (!is_read_by_ranges(view) || message.type != MessageType::tensor) return;
  const Bytes held(message.begin, message.end);
  if (!message.merged && range_of(*message.source, held).length == held.size()) return;
  Records records(message);
  for (wire::Record record; records.next(record);) {
    if (record.number != number || record.type != wire::WireType::delimited) continue;
    if (const auto range = left_out(*message.source, record.payload()))
      see(record.payload(), *range);
  }
}

}  // namespace

std::uint64_t left_out_size(const View& view, std::uint32_t number) noexcept {
  std::uint64_t size = 0;
  for_each_stand_in(view, number, [&](Bytes /*stand_in*/, Range range) { size += range.length; });
  return size;
}

std::uint64_t serialized_size(const View& view) noexcept {
  return left_out_size(view, all_records);
}

Result<void> fetch_field(const View& view, std::uint32_t number) {
  Result<void> outcome;
  for_each_stand_in(view, number, [&](Bytes stand_in, Range range) {
    if (!outcome || range.length == stand_in.size()) return;
    const Result<Bytes> fetched = try_to_fetch(*Access::extent(view).source, stand_in, range);
    if (fetched) return;
    const Error& cause = fetched.error();
    outcome = Error(cause.code(), cause.reason(), {cause.file(), view.field_path(), range.offset});
  });
  return outcome;
}

Result<void> fetch_fields(const View& view) {
  if (!is_read_by_ranges(view) || view.message_type() != MessageType::tensor) return {};
  for (const Field field : fields_of(MessageType::tensor)) {
    ONNXMAP_TRY(fetch_field(view, field.number()));
  }
  return {};
}

Result<void> fetch_serialized(const View& view) { return fetch_field(view, all_records); }

}  // namespace onnxmap::detail
