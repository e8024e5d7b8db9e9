#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/tensor_row.hpp"

// The orders that tensors can be listed in.
namespace onnxmap::report {

std::vector<std::string> sort_keys();
bool is_a_statistic(std::string_view sort_key);

/// Names and minima rise, and all else falls. Rows without the value come last. Equal ones, and all
/// if the key is empty, go in file order.
void sort_rows(std::span<TensorRow> rows, std::string_view sort_key);

}  // namespace onnxmap::report
