#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "onnxmap/check.hpp"
#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/parameters.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"

// What the numbers in tensors are like, from the target onnxmap::tools.
namespace onnxmap {

/// Bin `i` counts the finite elements from `start + i * width` up to, but without, the next bin's
/// start. The width is a power of two: the least that needs at most 64 bins, and 1 or more for
/// integers.
struct Histogram {
  double start = 0;
  double width = 0;
  std::vector<std::uint64_t> counts{};
};

/// An element of UINT64 is a `std::uint64_t`. One of any other integer type, or bool, is signed.
using Integer = std::variant<std::int64_t, std::uint64_t>;

/// The result does not depend on the storage form or the number of threads.
struct Statistics {
  /// These four are over the finite elements, and empty if there are none.
  std::optional<double> min{};
  std::optional<double> max{};
  std::optional<double> mean{};
  std::optional<double> std{};  ///< The population's standard deviation.

  std::uint64_t zeros = 0;  ///< Of either sign.
  std::uint64_t nan = 0;
  std::uint64_t inf = 0;  ///< Of either sign.

  /// Without counts, unless it was asked for and some element is finite.
  Histogram histogram{};

  /// For integers and bool: the very elements that `min` and `max` are the nearest doubles to.
  std::optional<Integer> integer_min{};
  std::optional<Integer> integer_max{};
};

struct StatisticsOptions {
  /// Makes the pass several times slower.
  bool histogram = false;
  /// The calling thread included. Zero chooses. No thread outlives the call.
  unsigned threads = 0;
  Progress progress{};
};

/// True of floats, integers and bool. False of strings, complex numbers and unknown types.
ONNXMAP_API bool has_statistics(DataType type) noexcept;

/// Reads the tensor once, in bounded memory. Fails with `type_mismatch` unless its type
/// `has_statistics`.
///
///     Result<Statistics> found = statistics(*model.graph().find_initializer("fc1.weight"));
ONNXMAP_API Result<Statistics> statistics(const TensorView& tensor,
                                          const StatisticsOptions& options = {});

/// The same for each of many tensors, which it reads in the order of their files. One that cannot
/// be read gives its error, and the rest are still read.
///
///     const std::vector<TensorView> all(graph.initializer().begin(), graph.initializer().end());
///     std::vector<Result<Statistics>> found = statistics(all);
ONNXMAP_API std::vector<Result<Statistics>> statistics(std::span<const TensorView> tensors,
                                                       const StatisticsOptions& options = {});
/// The same for tensors that are kept as bare views, which take less memory.
ONNXMAP_API std::vector<Result<Statistics>> statistics(std::span<const View> tensors,
                                                       const StatisticsOptions& options = {});
/// The same for parameters. A quantized one's are of its dequantized values.
ONNXMAP_API std::vector<Result<Statistics>> statistics(std::span<const Parameter> parameters,
                                                       const StatisticsOptions& options = {});

/// What `check` leaves out because it must read all weights: an error for each tensor, Constant or
/// attribute's list of floats that holds a NaN or an infinity, or that cannot be read.
ONNXMAP_API std::vector<Finding> check_finite(const Document& document,
                                              const Progress& progress = {});

}  // namespace onnxmap
