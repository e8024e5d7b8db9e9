#pragma once

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/field_spec.hpp"
#include "onnxmap/detail/wire.hpp"

namespace onnxmap::stream {

/// Calls `visit` with the encoded number of each whole, ordinary record of a list of numbers at the
/// front of `in`. Gives those records.
template <class Visit>
Bytes visit_repeats(const detail::FieldSpec& field, Bytes in, Visit visit) {
  using enum detail::WireType;
  const unsigned tag = field.tag();
  const detail::WireType type = field.wire_type();
  const std::byte* at = in.data();
  const std::byte* const end = at + in.size();
  while (tag < detail::varint_continues && end - at >= 2 && detail::byte_at(at) == tag) {
    detail::Slot value{};
    const std::byte* const after = type == varint ? detail::read_value<varint>(at + 1, end, value)
                                   : type == fixed32
                                       ? detail::read_value<fixed32>(at + 1, end, value)
                                       : detail::read_value<fixed64>(at + 1, end, value);
    if (after == nullptr) break;
    visit(Bytes(at + 1, after));
    at = after;
  }
  return {in.data(), at};
}

}  // namespace onnxmap::stream
