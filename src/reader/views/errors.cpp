#include "views/errors.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "onnxmap/reflection.hpp"
#include "schema/match.hpp"
#include "views/access.hpp"
#include "views/field_path.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

namespace {

using wire::Fault;

std::string_view encoding_fault(Fault fault) noexcept {
  switch (fault) {
    case Fault::cut: return "a record runs past the end of the message that holds it";
    case Fault::overrun: return "a length runs past the end of the message that holds it";
    case Fault::overlong_tag: return "a tag is longer than 5 bytes";
    case Fault::overlong_length: return "a length is padded beyond 5 bytes";
    case Fault::overlong_varint: return "a number is longer than 10 bytes";
    case Fault::field_zero: return "a record has field number 0";
    case Fault::bad_wire_type: return "a record has a wire type that does not exist";
    case Fault::stray_group_end: return "a group ends that was never begun";
    case Fault::ragged_run: return "a packed list ends in the middle of a number";
    case Fault::none:
    case Fault::too_deep: break;
  }
  return "the encoding is wrong";
}

/// Adds the field that a damaged record was meant to set, if its tag says.
void name_damaged_field(Enclosure& enclosure, std::uint32_t number) {
  const FieldSpec* field = schema::field_numbered(enclosure.message.type, number);
  if (field == nullptr) return;
  const std::size_t position = schema::position_of(enclosure.message.type, *field);
  const Slot list = Access::slot(MessageView(enclosure.message), position);
  extend_path(enclosure.path, {field, static_cast<std::size_t>(list.size)});
}

/// The record that holds damage to which no view leads: a packed run, or a replaced member of a
/// oneof.
std::optional<wire::Record> record_around(const Extent& message, const std::byte* at) noexcept {
  Records records(message);
  for (wire::Record record; records.next(record) && record.begin < at;) {
    if (at < record.end) return record;
  }
  return std::nullopt;
}

std::string explain_truncation(const Source& source, Fault fault, const wire::Head& head) {
  std::string sizes =
      concat("it ends in the middle of a record, after ", source.input_size(), " bytes");
  if (fault == Fault::overrun && head.value <= std::numeric_limits<std::int64_t>::max()) {
    sizes = concat("expected at least ", source.offset_of(head.body) + head.value, " bytes, found ",
                   source.input_size());
  }
  return concat("the file is cut short: ", sizes, "; download or copy it again");
}

/// Looks at both ends alone, so that refusing a huge file stays quick. The far end tells padding
/// from a wrong length that led into weights of zero.
bool is_zero_padding(Bytes rest) noexcept {
  const std::size_t sample = std::min<std::size_t>(rest.size(), 4096);
  return is_all_zeros(rest.first(sample)) && is_all_zeros(rest.last(sample));
}

}  // namespace

std::string explain_zero_padding(std::uint64_t offset) {
  return concat(
      "the file turns to zeros after ", offset,
      " bytes, as an unfinished download or a padded copy does; download or copy it again");
}

Error no_graph_error(const std::string& file) {
  return {ErrorCode::no_graph,
          "this is not an ONNX model: it has no graph; it may be another kind of protobuf message, "
          "or cut short",
          {file}};
}

Error error_at(const View& view, ErrorCode code, std::string reason) {
  if (!view.exists()) return {code, std::move(reason)};
  const Source& source = *Access::extent(view).source;
  return {code, std::move(reason), {source.name(), view.field_path(), view.offset()}};
}

std::string explain(Fault fault, const Limits& limits) {
  if (fault == Fault::too_deep) {
    return concat("messages nest more than ", limits.max_nesting,
                  " levels deep; raise the nesting limit (max_nesting) if you trust the file");
  }
  return concat("the file is damaged: ", encoding_fault(fault));
}

Error error_for(const Source& source, Damage damage) {
  const Extent root = source.root();
  ErrorSite site{source.name(), {}, source.offset_of(damage.record)};
  if (damage.fault == Fault::too_deep) {
    site.field_path = innermost_message(source, damage.record).path;
    return {ErrorCode::limit_exceeded, explain(damage.fault, source.limits()), site};
  }

  // The record's second byte, since its first is also the end of the message before it.
  Enclosure enclosure = innermost_message(source, damage.record + 1);
  wire::Head head;
  (void)wire::read_head(damage.record, root.end, head);
  const std::optional<wire::Record> around = record_around(enclosure.message, damage.record);
  name_damaged_field(enclosure, around ? around->number : head.number);
  site.field_path = std::move(enclosure.path);

  if (damage.fault == Fault::field_zero && is_zero_padding({damage.record, root.end})) {
    return {ErrorCode::zero_padded, explain_zero_padding(source.offset_of(damage.record)), site};
  }
  const bool at_top = !around && enclosure.message.begin == root.begin;
  if (at_top && (damage.fault == Fault::cut || damage.fault == Fault::overrun)) {
    return {ErrorCode::truncated, explain_truncation(source, damage.fault, head), site};
  }
  return {ErrorCode::malformed, explain(damage.fault, source.limits()), site};
}

}  // namespace onnxmap::detail
