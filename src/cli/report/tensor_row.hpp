#pragma once

#include <cstdint>
#include <optional>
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
};

/// Takes what a pass over the tensor's data found, as far as it applies to its type.
void add_statistics(TensorRow& row, Result<Statistics> found);

/// Opens no data file. `model_file` is what to call the file that holds the tensor's message.
TensorRow describe_tensor(const TensorView& tensor, std::string_view name, std::string path,
                          std::string_view model_file);

/// Whether a pointer of the element's type may point at that offset of a mapped file.
bool is_aligned(DataType type, std::uint64_t offset);

}  // namespace onnxmap::report
