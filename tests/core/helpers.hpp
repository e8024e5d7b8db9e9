#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/onnxmap.hpp"
#include "support/encode.hpp"

namespace onnxmap::test {

using Names = std::vector<std::string_view>;

/// Aborts with the error's message if the bytes do not open.
template <class Root>
DocumentOf<Root> parse_as(std::string_view bytes, const OpenOptions& options = {}) {
  return DocumentOf<Root>::open(in_memory(bytes), options).value();
}

inline std::string model_of(std::string_view graph) {
  return int_field(1, 8) + bytes_field(7, graph);
}

/// A graph's record of one node.
inline std::string node_record(std::string_view name, const Names& inputs, const Names& outputs,
                               std::string_view more = "") {
  std::string node;
  for (const std::string_view input : inputs) node += bytes_field(1, input);
  for (const std::string_view output : outputs) node += bytes_field(2, output);
  return bytes_field(1, node.append(bytes_field(3, name)).append(more));
}

/// A node's record of one attribute.
inline std::string attribute_record(std::string_view name, std::string_view value) {
  return bytes_field(5, bytes_field(1, name).append(value));
}

template <class Views>
Names names_of(Views&& views) {
  Names names;
  for (const auto& view : views) names.push_back(view.name());
  return names;
}

/// Calls of `operator new` by this thread so far.
std::size_t allocation_count() noexcept;

/// Every field that is set, by reflection: `name=w dims=[2,3] segment={end=4}`. An unknown field is
/// `?number:wire type`.
std::string describe(const MessageView& view);

}  // namespace onnxmap::test
