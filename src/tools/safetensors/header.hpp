#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "onnxmap/result.hpp"

// The JSON at the start of a safetensors file. Errors have a reason alone.
namespace onnxmap::safetensors {

struct Entry {
  std::string name{};
  DataType type{};
  std::vector<std::uint64_t> shape{};
  /// The start and the end of its bytes, counted from the end of the header.
  std::vector<std::uint64_t> offsets{};
};

struct Header {
  std::vector<Entry> tensors;
  std::vector<std::pair<std::string, std::string>> metadata;
};

/// Sorts the tensors by place. Fails unless their names are unique, and their shapes fill their
/// ranges, which must cover the `data_size` bytes after the header exactly.
Result<Header> read_header(std::string_view json, std::uint64_t data_size);

}  // namespace onnxmap::safetensors
