#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "onnxmap/statistics.hpp"
#include "onnxmap/tensor.hpp"
#include "print/output.hpp"
#include "report/reports.hpp"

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
};

/// Sorts them first.
Result<void> print_tensor_rows(std::span<TensorRow> rows, const TensorOptions& options,
                               printing::Output& out);

}  // namespace onnxmap::report
