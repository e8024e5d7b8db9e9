#include "onnxmap/view.hpp"

#include <atomic>
#include "schema/match.hpp"
#include "views/field_path.hpp"
#include "views/left_out.hpp"
#include "views/plain_values.hpp"
#include "views/records.hpp"
#include "views/source.hpp"

namespace onnxmap {

std::uint64_t detail::Source::next_serial() noexcept {
  static constinit std::atomic<std::uint64_t> last{0};
  return ++last;
}

std::uint64_t View::offset() const noexcept {
  if (const View behind = detail::attribute_behind(*this); behind.exists()) return behind.offset();
  return exists() ? extent_.source->offset_of(extent_.begin) : 0;
}

std::string View::field_path() const {
  if (const View behind = detail::attribute_behind(*this); behind.exists()) {
    return behind.field_path();
  }
  return exists() ? detail::innermost_message(*extent_.source, extent_.begin).path : std::string();
}

std::vector<Bytes> View::serialized() const {
  if (!exists()) return {};
  std::vector<Bytes> pieces;
  for (const Bytes piece : detail::EachPiece(extent_)) {
    pieces.push_back(detail::fetch_records(*extent_.source, piece));
  }
  return pieces;
}

std::vector<UnknownField> View::unknown_fields() const {
  std::vector<UnknownField> found;
  detail::Records records(extent_);
  for (wire::Record record; records.next(record);) {
    if (schema::field_of(extent_.type, record) != nullptr) continue;
    const bool encloses =
        record.type == wire::WireType::delimited || record.type == wire::WireType::group_start;
    found.push_back({.number = record.number,
                     .wire_type = static_cast<std::uint8_t>(record.type),
                     .value = encloses ? 0 : record.value,
                     .payload = encloses ? record.payload() : Bytes(),
                     .record = record.bytes()});
  }
  return found;
}

}  // namespace onnxmap
