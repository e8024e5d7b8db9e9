#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "onnxmap/attribute.hpp"
#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "onnxmap/type.hpp"

// How values are spelled wherever people read them.
namespace onnxmap::printing {

/// The shortest form that protobuf's readers take back to the same bits, or `nan`, `inf`, `-inf`.
ONNXMAP_API std::string real_text(float value);
ONNXMAP_API std::string real_text(double value);

/// Such as `1,234,567`.
ONNXMAP_API std::string grouped(std::uint64_t number);
/// Such as `1 node` or `1,200 nodes`.
ONNXMAP_API std::string counted(std::uint64_t number, std::string_view noun);
/// Such as `812 B` or `86.2 MiB`.
ONNXMAP_API std::string size_text(std::uint64_t bytes);

/// A model's text, escaped. An empty one is `""`, so that it shows.
ONNXMAP_API std::string shown(std::string_view text);
/// The same, cut after `longest` bytes.
ONNXMAP_API std::string clipped(std::string_view text, std::size_t longest = 100);

/// ONNX's name for it, or such as `UNKNOWN(99)`.
ONNXMAP_API std::string data_type_text(DataType type);
/// Such as `[2, 3]`.
ONNXMAP_API std::string shape_text(std::span<const std::int64_t> dims);
/// Such as `FLOAT[2, 3]`.
ONNXMAP_API std::string tensor_text(DataType type, const List<std::int64_t>& dims);
/// Such as `sparse<FLOAT[2, 3]>`.
ONNXMAP_API std::string tensor_text(const SparseTensorView& sparse);
/// Such as `FLOAT[batch, 3, ?]` or `sequence<map<STRING, FLOAT[]>>`. Not yet escaped.
ONNXMAP_API std::string type_text(const TypeView& type);

/// Such as `Add` or `com.example::Fused:overload`. Not yet escaped.
ONNXMAP_API std::string operator_text(std::string_view domain, std::string_view name,
                                      std::string_view overload = {});

/// Whether an attribute that holds text or a list takes more bytes than that.
ONNXMAP_API bool has_a_value_over(const AttributeView& attribute, std::uint64_t bytes);

}  // namespace onnxmap::printing
