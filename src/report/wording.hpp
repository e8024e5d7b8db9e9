#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "onnxmap/data_type.hpp"
#include "onnxmap/type.hpp"

// How values are spelled in every report.
namespace onnxmap::report {

/// The shortest form that protobuf's readers take back to the same bits, or `nan`, `inf`, `-inf`.
std::string real_text(float value);
std::string real_text(double value);

/// Such as `1,234,567`.
std::string grouped(std::uint64_t number);
/// Such as `1 node` or `1,200 nodes`.
std::string counted(std::uint64_t number, std::string_view noun);
/// Such as `812 B` or `86.2 MiB`.
std::string size_text(std::uint64_t bytes);

/// A model's text, escaped. An empty one is `""`, so that it shows.
std::string shown(std::string_view text);
/// The same, cut after `longest` bytes.
std::string clipped(std::string_view text, std::size_t longest = 100);

/// ONNX's name for it, or such as `UNKNOWN(99)`.
std::string data_type_text(DataType type);
/// Such as `[2, 3]`.
std::string shape_text(std::span<const std::int64_t> dims);
/// Such as `FLOAT[batch, 3, ?]` or `sequence<map<STRING, FLOAT[]>>`. Not yet escaped.
std::string type_text(const TypeView& type);

/// Such as `Add` or `com.example::Fused:overload`. Not yet escaped.
std::string operator_text(std::string_view domain, std::string_view name,
                          std::string_view overload = {});

}  // namespace onnxmap::report
