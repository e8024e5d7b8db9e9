#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "schema/element_types.hpp"
#include "wire/record.hpp"
#include "wire/varints.hpp"

namespace onnxmap::detail {

/// How one entry of the type's own list is encoded.
constexpr WireType entry_wire_type(const schema::ElementSpec& spec) noexcept {
  if (spec.typed_field == "float_data") return WireType::fixed32;
  return spec.typed_field == "double_data" ? WireType::fixed64 : WireType::varint;
}

/// Turns the entries of a typed list into `raw_data` layout. They may arrive in any pieces.
class ONNXMAP_API EntryDecoder {
 public:
  /// Not for strings.
  explicit EntryDecoder(const schema::ElementSpec& spec) noexcept;

  /// Takes from the front of `in`, which is part of a packed run or one record's number, and fills
  /// the front of `out`. Shortens both, until `in` is empty or `out` has no room for an entry.
  wire::Fault decode(Bytes& in, std::span<std::byte>& out) noexcept;
  /// A run may not end while this holds.
  bool inside_entry() const noexcept { return partial_size_ != 0; }
  /// After the last entry, writes the byte that 6-bit elements may have left unfilled.
  void finish(std::span<std::byte>& out) noexcept;

  std::uint64_t entries() const noexcept { return entries_; }

 private:
  void decode_whole(Bytes& in, std::span<std::byte>& out) noexcept;
  wire::Decoded decode_bools(Bytes in, std::span<std::byte>& out) const noexcept;
  wire::Decoded decode_six_bits(Bytes in, std::span<std::byte>& out) noexcept;

  const schema::ElementSpec* spec_;
  std::size_t fixed_size_;
  std::size_t entry_size_;  ///< In the output, rounded up.
  std::uint64_t entries_ = 0;
  std::array<std::byte, wire::max_varint_size> partial_{};
  std::size_t partial_size_ = 0;
  unsigned spare_bits_ = 0;
  unsigned spare_count_ = 0;
};

}  // namespace onnxmap::detail
