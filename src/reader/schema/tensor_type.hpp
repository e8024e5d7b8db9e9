#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "schema/encoder.hpp"

namespace onnxmap::schema {

/// A size or a symbol. An empty symbol is a size that is not known.
using Dimension = std::variant<std::int64_t, std::string_view>;

/// A serialized `TypeProto.Tensor`. Without a shape, its rank is not known.
inline std::string encode_shaped(DataType element,
                                 const std::optional<std::vector<Dimension>>& shape) {
  Encoder tensor(MessageType::tensor_type);
  tensor.add("elem_type", element);
  if (shape) {
    Encoder dims(MessageType::tensor_shape);
    for (const Dimension& each : *shape) {
      Encoder dim(MessageType::dimension);
      if (const auto* size = std::get_if<std::int64_t>(&each)) {
        dim.add("dim_value", *size);
      } else if (const auto symbol = std::get<std::string_view>(each); !symbol.empty()) {
        dim.add("dim_param", symbol);
      }
      dims.add("dim", dim.bytes);
    }
    tensor.add("shape", dims.bytes);
  }
  return tensor.bytes;
}

/// The `TypeProto` that holds it.
inline std::string encode_tensor_type(DataType element,
                                      const std::optional<std::vector<Dimension>>& shape) {
  return Encoder(MessageType::type).add("tensor_type", encode_shaped(element, shape)).bytes;
}

}  // namespace onnxmap::schema
