#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/statistics.hpp"
#include "onnxmap/tensor.hpp"

namespace onnxmap::report {

/// Where a tensor's elements lie in `raw_data` layout.
struct Placement {
  std::string file{};
  std::uint64_t offset = 0;
};

/// What is kept of a tensor. Nothing is escaped yet, and what a bad tensor lacks is left empty.
struct TensorRow {
  std::string name{};
  std::string path{};
  std::uint64_t message_offset = 0;
  DataType type{};
  std::vector<std::int64_t> shape{};
  std::optional<std::uint64_t> bytes{};
  Storage storage{};
  std::optional<Placement> placement{};
  std::optional<std::string> sha256{};
  std::optional<Statistics> statistics{};
  /// Why its data could not be read for them.
  std::optional<Error> unreadable{};
  /// In a listing of parameters. Their rows have the bytes of all that is stored for them.
  const Parameter* parameter = nullptr;
};

/// The orders that tensors can be listed in.
std::vector<std::string> sort_keys();
bool is_a_statistic(std::string_view sort_key);

/// Names and minima rise, and all else falls. Rows without the value come last. Equal ones, and all
/// if the key is empty, go in file order.
void sort_rows(std::span<TensorRow> rows, std::string_view sort_key);

}  // namespace onnxmap::report
