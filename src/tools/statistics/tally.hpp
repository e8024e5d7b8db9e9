#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/statistics.hpp"
#include "schema/element_types.hpp"
#include "statistics/bins.hpp"
#include "statistics/moments.hpp"
#include "statistics/wide_integers.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::measuring {

/// Every reader cuts a tensor into pieces of this size, tallies each alone, and merges them in
/// order. So all give the same answer, to the last bit.
inline constexpr std::size_t piece_size = detail::whole_elements << 12U;

/// What is known so far of the elements of one tensor. A complex one counts as its two parts.
class ONNXMAP_API Tally {
 public:
  /// Not for strings.
  Tally(const schema::ElementSpec& spec, bool with_histogram) noexcept;

  /// Of one piece in `raw_data` layout. `elements_left` is how many the tensor has from the piece's
  /// start on, which tells the padding of its last byte from elements.
  static Tally of(const schema::ElementSpec& spec, bool with_histogram, Bytes piece,
                  std::uint64_t elements_left) noexcept;

  void merge(const Tally& other) noexcept;
  Statistics statistics() const;

 private:
  /// Each takes at most a block.
  std::size_t add_by_vectors(const std::byte* data, std::size_t count) noexcept;
  void add_portably(const std::byte* data, std::size_t count) noexcept;
  void add_wide(WideIntegers& wide, const std::byte* data, std::size_t count) noexcept;

  const schema::ElementSpec* spec_;
  Moments moments_;
  /// In their place, for 64-bit integers.
  std::optional<WideIntegers> wide_;
  std::uint64_t nan_ = 0;
  std::uint64_t inf_ = 0;
  std::optional<Bins> bins_;
};

}  // namespace onnxmap::measuring
