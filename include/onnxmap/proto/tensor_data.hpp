#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "onnxmap/detail/api.hpp"

namespace onnxmap {
namespace proto {

class TensorProto;

/// A tensor's elements in `raw_data` layout, aligned for their type.
struct TensorData {
  const void* data = nullptr;
  std::size_t size = 0;
  /// Keeps the bytes alive. If it is null, they are the tensor's, and last until that changes.
  std::shared_ptr<const void> owner;
};

/// Finds a tensor's elements in `raw_data`, in a typed list or in a data file, and checks them
/// against its shape. Data files are looked for in `base_folder`, or else beside the file that
/// `ParseFromFile` read. On `false`, see `last_error_message`.
ONNXMAP_API bool resolve_data(const TensorProto& tensor, TensorData* data,
                              const std::string& base_folder = std::string());

}  // namespace proto
}  // namespace onnxmap
