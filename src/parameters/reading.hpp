#pragma once

#include <functional>
#include <memory>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/parameters.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::detail {

/// Swaps its last two axes, of which it must have that many.
ONNXMAP_API void transpose(Parameter& parameter);

/// Whether what it stores is its elements, in their order.
inline bool is_as_stored(const Parameter& parameter) noexcept {
  return parameter.permutation.empty() && !parameter.is_quantized();
}

/// As `Parameter::read`, but it leaves few pages resident, even if it needs all of a matrix's.
Result<void> read_and_release(const Parameter& parameter, AxisRange range,
                              std::span<std::byte> out);

/// Gives a parameter's elements in order, some megabytes at a time, and releases the pages behind.
/// They must have 8 bits or more. The parameter must outlive it.
class ONNXMAP_API PieceReader {
 public:
  explicit PieceReader(const Parameter& parameter);
  PieceReader(const PieceReader&) = delete;
  PieceReader& operator=(const PieceReader&) = delete;
  ~PieceReader();

  /// A whole number of elements, valid until the next call. Empty at the end.
  Result<Bytes> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Gives the sink all the pieces, as elements of `type`. If that is not the parameter's own, both
/// must be floats of 16 bits or more, and a number that would overflow is an error.
ONNXMAP_API Result<void> for_each_piece(const Parameter& parameter, DataType type,
                                        const std::function<Result<void>(Bytes)>& sink);

}  // namespace onnxmap::detail
