#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "onnxmap/bytes.hpp"

// Spells out protobuf records, including those that no real writer would emit. It shares no code
// with the library.
namespace onnxmap::test {

/// Padded with zero groups to `width` bytes, if that is more than the value needs.
inline std::string varint(std::uint64_t value, std::size_t width = 0) {
  std::string out;
  for (; value > 0x7F || out.size() + 1 < width; value >>= 7U) {
    out += static_cast<char>((value & 0x7FU) | 0x80U);
  }
  return out + static_cast<char>(value);
}

template <class Unsigned>
std::string little_endian(Unsigned value) {
  std::string out;
  for (std::size_t i = 0; i < sizeof value; ++i) out += static_cast<char>(value >> (8 * i));
  return out;
}

inline std::string tag(std::uint32_t number, unsigned wire_type) {
  return varint(std::uint64_t{number} << 3U | wire_type);
}

inline std::string int_field(std::uint32_t number, std::int64_t value) {
  return tag(number, 0) + varint(static_cast<std::uint64_t>(value));
}

inline std::string float_field(std::uint32_t number, float value) {
  return tag(number, 5) + little_endian(std::bit_cast<std::uint32_t>(value));
}

inline std::string double_field(std::uint32_t number, double value) {
  return tag(number, 1) + little_endian(std::bit_cast<std::uint64_t>(value));
}

/// A string, a message or a packed run.
inline std::string bytes_field(std::uint32_t number, std::string_view payload) {
  return (tag(number, 2) + varint(payload.size())).append(payload);
}

inline std::string group_field(std::uint32_t number, std::string_view records) {
  return tag(number, 3).append(records) + tag(number, 4);
}

/// An owned copy with no slack after it, so that a sanitizer sees any read past the end.
inline Memory in_memory(std::string_view bytes) {
  const std::shared_ptr<char[]> copy(new char[bytes.size()]);
  bytes.copy(copy.get(), bytes.size());
  return {std::as_bytes(std::span(copy.get(), bytes.size())), copy};
}

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace onnxmap::test
