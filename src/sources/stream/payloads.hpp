#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "onnxmap/stream.hpp"

namespace onnxmap::stream {

/// What has gone by of one payload field.
struct Tally {
  bool wanted = false;
  bool ragged = false;     ///< A packed run ended inside a number.
  std::uint64_t size = 0;  ///< Of a list of numbers, or else of the latest record.
  std::uint64_t entries = 0;
  std::uint64_t runs = 0;    ///< Records that were not empty.
  std::uint64_t offset = 0;  ///< Of the latest of those.
};

/// The payloads of the tensors that have not been delivered yet.
class Payloads {
 public:
  /// The tally, and whether it is new.
  std::pair<Tally*, bool> tally(std::uint64_t tensor, PayloadField field);
  /// Which payload counts for a finished tensor, if it suits the type and shape.
  Result<Payload> judge(const TensorView& tensor) const;
  /// Forgets the tensors that start at or after this offset.
  void forget_from(std::uint64_t offset);

  std::size_t footprint() const noexcept { return tallies_.size() * sizeof(Tallies::value_type); }

 private:
  using Tallies = std::map<std::pair<std::uint64_t, PayloadField>, Tally>;

  Tally tally_of(const TensorView& tensor, PayloadField field) const;
  Result<Payload> judge_strings(const TensorView& tensor) const;

  Tallies tallies_;
};

}  // namespace onnxmap::stream
