#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "onnxmap/onnxmap.hpp"
#include "support/encode.hpp"
#include "support/temp_folder.hpp"

namespace onnxmap::test {

using testing::HasSubstr;
using Keys = std::vector<std::pair<std::string, std::string>>;

inline std::string fixture(const std::string& name) {
  const std::ifstream file(TENSOR_FIXTURES "/" + name, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << name;
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

inline std::string fixture(DataType type, const std::string& kind) {
  return fixture(std::to_string(static_cast<int>(type)) + "." + kind);
}

inline std::vector<DataType> fixed_width_types() {
  std::vector<DataType> types;
  for (int number = 1; number <= 28; ++number) {
    if (number != 8) types.push_back(static_cast<DataType>(number));
  }
  return types;
}

/// The start of a tensor named "t".
inline std::string head(DataType type, const std::vector<std::int64_t>& dims) {
  std::string out;
  for (const std::int64_t dim : dims) out += int_field(1, dim);
  return out + int_field(2, static_cast<int>(type)) + bytes_field(8, "t");
}

inline std::string external_keys(const Keys& keys) {
  std::string out;
  for (const auto& [key, value] : keys) {
    out += bytes_field(13, bytes_field(1, key) + bytes_field(2, value));
  }
  return out + int_field(14, 1);
}

inline std::string external_bytes(const std::string& location, std::int64_t size,
                                  std::int64_t offset = 0) {
  return head(DataType::uint8, {size}) +
         external_keys({{"location", location}, {"offset", std::to_string(offset)}});
}

inline std::string model_of(const std::vector<std::string>& initializers) {
  std::string graph;
  for (const std::string& tensor : initializers) graph += bytes_field(5, tensor);
  return int_field(1, 10) + bytes_field(7, graph);
}

inline TensorDocument open_tensor(const std::string& bytes, const OpenOptions& options = {}) {
  return TensorDocument::open(in_memory(bytes), options).value();
}

inline std::span<std::byte> writable(std::string& text) {
  return std::as_writable_bytes(std::span(text));
}

inline std::string failure(ErrorCode code) { return "!" + std::string(name_of(code)); }

template <class T>
std::string outcome(const Result<T>& result) {
  return result ? "ok" : failure(result.error().code());
}

/// The tensor's bytes, or its `failure`.
inline std::string copied(const TensorView& tensor) {
  if (const Result<Bytes> data = tensor.bytes();
      !data && data.error().code() != ErrorCode::not_in_place) {
    EXPECT_THAT(data.error().message(), HasSubstr("tensor 't'"));
    return outcome(data);
  }
  std::string out(tensor.byte_size().value(), '\xAA');
  const Result<void> done = tensor.copy_bytes(writable(out));
  return done ? out : outcome(done);
}

}  // namespace onnxmap::test
