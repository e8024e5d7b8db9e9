#pragma once

#include <cstddef>
#include <cstdint>
#include <set>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/view.hpp"

// Recognises the field that aligns inline payloads.
namespace onnxmap::write {

inline constexpr std::uint64_t default_external_alignment = 4096;
inline constexpr std::uint64_t default_inline_alignment = 64;
inline constexpr std::uint64_t largest_alignment = std::uint64_t{2} << 20U;

/// The bytes from `offset` to the next multiple of `alignment`.
constexpr std::uint64_t gap_to(std::uint64_t alignment, std::uint64_t offset) noexcept {
  return (alignment - offset % alignment) % alignment;
}

/// Whether an unknown field of a tensor is padding.
ONNXMAP_API bool is_padding(const UnknownField& field) noexcept;
bool has_padding(const View& tensor);

/// The tensors whose payload comes straight after its padding, and the alignment that they share.
/// Protobuf moves unknown fields to the end, so padding that another writer kept does not count.
struct PaddedTensors {
  std::set<const std::byte*> starts;
  std::uint64_t alignment = largest_alignment;
};

PaddedTensors find_padded_tensors(const View& root);

}  // namespace onnxmap::write
