#pragma once

#include <cstddef>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "wire/record.hpp"

// Packed runs: a delimited record that holds numbers back to back.
namespace onnxmap::wire {

/// The size of one number, or zero for varints.
constexpr std::size_t fixed_size(WireType type) noexcept {
  if (type == WireType::fixed32) return 4;
  return type == WireType::fixed64 ? 8 : 0;
}

/// The numbers that end inside the run. Damage is not looked for.
ONNXMAP_API std::size_t count_packed(Bytes run, WireType type) noexcept;

/// Whether the run is nothing but whole varints.
ONNXMAP_API Fault check_packed_varints(Bytes run) noexcept;

}  // namespace onnxmap::wire
