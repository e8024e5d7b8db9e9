#pragma once

#include <string_view>

#include "onnxmap/tensor.hpp"

namespace onnxmap::detail {

/// One `external_data` value, even where `external()` refuses another. The last entry wins, and a
/// tensor that is not external has none.
inline std::string_view external_entry(const TensorView& tensor, std::string_view key) noexcept {
  std::string_view value;
  if (tensor.storage() != Storage::external) return value;
  for (const StringStringEntryView entry : tensor.external_data()) {
    if (entry.key() == key) value = entry.value();
  }
  return value;
}

}  // namespace onnxmap::detail
