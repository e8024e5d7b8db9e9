#include "wire/record.hpp"
#include "cpu/compiler.hpp"

namespace onnxmap::wire {

namespace {

constexpr std::ptrdiff_t max_varint32_size = 5;

Fault read_tag(const std::byte*& at, const std::byte* end, Head& head) noexcept {
  if (at == end) return Fault::cut;
  const bool has_room = end - at >= max_varint32_size;
  std::uint64_t bits = 0;
  at = detail::read_varint(at, has_room ? at + max_varint32_size : end, bits);
  if (at == nullptr) return has_room ? Fault::overlong_tag : Fault::cut;

  const auto tag = static_cast<std::uint32_t>(bits);
  head.number = tag >> 3U;
  head.type = static_cast<WireType>(tag & 7U);
  return head.number == 0 ? Fault::field_zero : Fault::none;
}

Fault read_number(const std::byte* at, const std::byte* end, Head& head) noexcept {
  if (at == end) return Fault::cut;
  head.body = detail::read_varint(at, end, head.value);
  if (head.body != nullptr) return Fault::none;
  return end - at >= std::ptrdiff_t{max_varint_size} ? Fault::overlong_varint : Fault::cut;
}

/// Libprotobuf allows five bytes. More are taken only for a length that needs them.
Fault read_length(const std::byte* at, const std::byte* end, Head& head) noexcept {
  const Fault fault = read_number(at, end, head);
  if (fault != Fault::none) return fault == Fault::cut ? fault : Fault::overlong_length;
  const bool padded = head.body - at > max_varint32_size && head.value >> 35U == 0;
  return padded ? Fault::overlong_length : Fault::none;
}

template <class Unsigned>
Fault read_fixed(const std::byte* at, const std::byte* end, Head& head) noexcept {
  if (static_cast<std::size_t>(end - at) < sizeof(Unsigned)) return Fault::cut;
  head.value = detail::load_little_endian<Unsigned>(at);
  head.body = at + sizeof(Unsigned);
  return Fault::none;
}

ONNXMAP_NOINLINE Fault read_group(const std::byte* end, std::int32_t depth_left,
                                  Record& group) noexcept {
  if (depth_left <= 0) return Fault::too_deep;
  for (const std::byte* at = group.body;;) {
    Record inner;
    const Fault fault = read_record(at, end, depth_left - 1, inner);
    const bool closes = fault == Fault::stray_group_end && inner.type == WireType::group_end;
    if (closes && inner.number == group.number) {
      group.value = static_cast<std::uint64_t>(at - group.body);
      group.end = inner.body;
      return Fault::none;
    }
    if (fault != Fault::none) return fault == Fault::overrun ? Fault::cut : fault;
    at = inner.end;
  }
}

}  // namespace

Fault read_head(const std::byte* at, const std::byte* end, Head& head) noexcept {
  head.begin = at;
  if (const Fault fault = read_tag(at, end, head); fault != Fault::none) return fault;
  switch (head.type) {
    case WireType::varint: return read_number(at, end, head);
    case WireType::delimited: return read_length(at, end, head);
    case WireType::fixed32: return read_fixed<std::uint32_t>(at, end, head);
    case WireType::fixed64: return read_fixed<std::uint64_t>(at, end, head);
    case WireType::group_start:
    case WireType::group_end:
      head.value = 0;
      head.body = at;
      return Fault::none;
  }
  return Fault::bad_wire_type;
}

ONNXMAP_FLATTEN Fault read_record(const std::byte* at, const std::byte* end,
                                  std::int32_t depth_left, Record& record) noexcept {
  if (const Fault fault = read_head(at, end, record); fault != Fault::none) return fault;
  record.end = record.body;
  switch (record.type) {
    case WireType::delimited:
      if (record.value > static_cast<std::uint64_t>(end - record.body)) return Fault::overrun;
      record.end += record.value;
      return Fault::none;
    case WireType::group_start: return read_group(end, depth_left, record);
    case WireType::group_end: return Fault::stray_group_end;
    default: return Fault::none;
  }
}

}  // namespace onnxmap::wire
