#pragma once

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/field_spec.hpp"
#include "onnxmap/detail/wire.hpp"
#include "wire/record.hpp"

namespace onnxmap::stream {

/// Calls `visit` with the encoded number of each whole, ordinary record of a list of numbers at the
/// front of `in`. Gives those records.
template <class Visit>
Bytes visit_repeats(const detail::FieldSpec& field, Bytes in, Visit visit) {
  const unsigned tag = field.short_tag();
  const detail::WireType type = field.wire_type();
  const std::byte* at = in.data();
  const std::byte* const end = at + in.size();
  for (detail::Slot value{};;) {
    const std::byte* const after = wire::with_wire_type(
        type, [&](auto known) { return detail::read_tagged<known()>(at, end, tag, value); });
    if (after == nullptr) break;
    visit(Bytes(at + 1, after));
    at = after;
  }
  return {in.data(), at};
}

}  // namespace onnxmap::stream
