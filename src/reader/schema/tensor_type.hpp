#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "schema/match.hpp"
#include "wire/encode.hpp"

namespace onnxmap::schema {

/// A size or a symbol. An empty symbol is a size that is not known.
using Dimension = std::variant<std::int64_t, std::string_view>;

/// A serialized `TypeProto`. Without a shape, its rank is not known.
inline std::string encode_tensor_type(DataType element,
                                      const std::optional<std::vector<Dimension>>& shape) {
  const auto integer = [&](MessageType type, std::string_view field, auto value) {
    return wire::encode_number(field_named(type, field).number, wire::WireType::varint,
                               static_cast<std::uint64_t>(value));
  };
  const auto nested = [&](MessageType type, std::string_view field, std::string_view content) {
    return wire::encode_delimited(field_named(type, field).number, content);
  };

  std::string tensor = integer(MessageType::tensor_type, "elem_type", element);
  if (shape) {
    std::string dims;
    for (const Dimension& each : *shape) {
      std::string dim;
      if (const auto* size = std::get_if<std::int64_t>(&each)) {
        dim = integer(MessageType::dimension, "dim_value", *size);
      } else if (const auto symbol = std::get<std::string_view>(each); !symbol.empty()) {
        dim = nested(MessageType::dimension, "dim_param", symbol);
      }
      dims += nested(MessageType::tensor_shape, "dim", dim);
    }
    tensor += nested(MessageType::tensor_type, "shape", dims);
  }
  return nested(MessageType::type, "tensor_type", tensor);
}

}  // namespace onnxmap::schema
