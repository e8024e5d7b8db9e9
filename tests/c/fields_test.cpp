#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <set>
#include <string>

#include "c/handles.hpp"
#include "onnxmap/onnxmap.hpp"
#include "support/random_model.hpp"

namespace onnxmap::test {
namespace {

/// The fields that the comparison has seen a value in.
std::set<std::pair<MessageType, std::uint32_t>> fields_compared;

void expect_same_fields(onnxmap_view ours, const MessageView& theirs);

void expect_same(std::int64_t ours, std::int64_t theirs) { EXPECT_EQ(ours, theirs); }
void expect_same(onnxmap_string ours, std::string_view theirs) { EXPECT_EQ(text_of(ours), theirs); }
void expect_same(double ours, double theirs) {
  EXPECT_TRUE(ours == theirs || (std::isnan(ours) && std::isnan(theirs)));
}
void expect_same(onnxmap_view ours, const View& theirs) {
  EXPECT_EQ(ours.exists, theirs.exists());
  EXPECT_EQ(ours.offset, theirs.offset());
}

/// The C calls that serve a C++ type, and that type widened as C widens it.
template <class T>
auto calls_for(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return std::tuple(&onnxmap_get_int, &onnxmap_next_int, static_cast<std::int64_t>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::tuple(&onnxmap_get_real, &onnxmap_next_real, double{value});
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return std::tuple(&onnxmap_get_string, &onnxmap_next_string, value);
  } else {
    return std::tuple(&onnxmap_get_view, &onnxmap_next_view, View(value));
  }
}

template <class T>
void expect_same(onnxmap_list ours, const List<T>& theirs) {
  ASSERT_EQ(ours.size, theirs.size());
  for (const T element : theirs) {
    const auto [get, next, expected] = calls_for(element);
    decltype(get({}, "", 0)) value{};
    ASSERT_TRUE(next(&ours, &value));
    expect_same(value, expected);
  }
  EXPECT_EQ(ours.size, 0);
}

template <class T>
void expect_field(onnxmap_view ours, const char* name, const T& theirs, std::size_t index = 0) {
  const auto [get, next, expected] = calls_for(theirs);
  expect_same(get(ours, name, index), expected);
  if constexpr (std::is_same_v<T, MessageView>) {
    if (theirs.exists()) expect_same_fields(get(ours, name, index), theirs);
  }
}

template <class T>
void expect_field(onnxmap_view ours, const char* name, const List<T>& theirs) {
  expect_same(onnxmap_get_list(ours, name), theirs);
  for (std::size_t i = 0; i <= theirs.size(); ++i) expect_field(ours, name, theirs[i], i);
}

void expect_same_attribute(const onnxmap_attribute& ours, const AttributeView& theirs) {
  expect_same(ours.name, theirs.name());
  expect_same(ours.ref_attr_name, theirs.ref_attr_name());
  expect_same(ours.f, double{theirs.f()});
  expect_same(ours.i, theirs.i());
  expect_same(ours.s, theirs.s());
  ASSERT_EQ(ours.type, static_cast<int>(theirs.value_type()));
  // By `AttributeType`, as onnx.proto pairs them.
  constexpr std::uint32_t numbers[] = {0, 0, 0, 0, 5, 6, 7, 8, 9, 10, 11, 22, 23, 14, 15};
  const std::optional<Field> field = find_field(MessageType::attribute, numbers[ours.type]);
  if (!field) return;
  MessageView(theirs).visit(*field, [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, MessageView>) expect_same(ours.view, value);
    if constexpr (std::ranges::range<T> && !detail::Scalar<T>) expect_same(ours.list, value);
  });
}

void expect_same_direct_calls(onnxmap_view ours, const View& theirs) {
  const onnxmap_node node = onnxmap_as_node(ours);
  const NodeView node_view = theirs.as<NodeView>().value_or(NodeView());
  expect_same(node.name, node_view.name());
  expect_same(node.op_type, node_view.op_type());
  expect_same(node.domain, node_view.domain());
  expect_same(node.overload, node_view.overload());
  expect_same(node.input, node_view.input());
  expect_same(node.output, node_view.output());
  expect_same(node.attribute, node_view.attribute());

  const onnxmap_tensor tensor = onnxmap_as_tensor(ours);
  const TensorView tensor_view = theirs.as<TensorView>().value_or(TensorView());
  expect_same(tensor.name, tensor_view.name());
  expect_same(tensor.dims, tensor_view.dims());
  EXPECT_EQ(tensor.data_type, static_cast<int>(tensor_view.data_type()));
  EXPECT_EQ(tensor.storage, static_cast<int>(tensor_view.storage()));

  expect_same_attribute(onnxmap_as_attribute(ours),
                        theirs.as<AttributeView>().value_or(AttributeView()));
}

void expect_same_fields(onnxmap_view ours, const MessageView& theirs) {
  ASSERT_EQ(ours.message_type, static_cast<int>(theirs.message_type()));
  expect_same_direct_calls(ours, theirs);
  onnxmap_field row{};
  std::size_t index = 0;
  for (const Field field : fields_of(theirs.message_type())) {
    ASSERT_TRUE(onnxmap_field_at(ours.message_type, index++, &row));
    ASSERT_TRUE(row.name == field.name() && row.oneof == field.oneof() &&
                row.number == field.number() && row.type == static_cast<int>(field.type()) &&
                (row.is_repeated != 0) == field.is_repeated());
    EXPECT_EQ(onnxmap_message_type_name(row.message_type),
              name_of(field.message_type().value_or(MessageType{255})));
    EXPECT_EQ(onnxmap_get_size(ours, row.name), theirs.size(field));
    if (theirs.has(field)) fields_compared.emplace(field.owner(), field.number());
    theirs.visit(field, [&](const auto& value) { expect_field(ours, row.name, value); });
  }
  EXPECT_FALSE(onnxmap_field_at(ours.message_type, index, &row));
}

TEST(CFields, EveryOneReadsAsInCpp) {
  std::size_t field_count = 0;
  RandomMessages random(1);
  for (const MessageType type : message_types()) {
    field_count += fields_of(type).size();
    for (int round = 0; round < 24; ++round) {
      const std::string bytes =
          random.encode(random.make(type, 2), type, round % 2 == 0 ? Liberties{} : every_liberty);
      onnxmap_open_options options{};
      options.message_type = static_cast<int>(type);
      const Document document = Document::open(in_memory(bytes), type).value();
      expect_same_fields(onnxmap_model_view(open_in_c(bytes, options).get()), document.view());
    }
  }
  EXPECT_EQ(fields_compared.size(), field_count);
}

TEST(CFields, WhatIsNotThereReadsAsAbsent) {
  const std::string bytes =
      int_field(1, 8) + bytes_field(7, bytes_field(1, bytes_field(5, bytes_field(1, "axis"))) +
                                           bytes_field(5, bytes_field(8, "w")));
  const ModelHandle model = open_in_c(bytes);
  const onnxmap_view root = onnxmap_model_view(model.get());
  EXPECT_EQ(onnxmap_get_int(root, "ir_version", 0), 8);
  EXPECT_EQ(onnxmap_get_int(root, "ir_version", 1), 0);
  EXPECT_STREQ(onnxmap_get_string(root, "doc_string", 0).data, "");
  EXPECT_EQ(onnxmap_get_list(root, "functions").size, 0);
  EXPECT_EQ(onnxmap_get_size(onnxmap_get_view(graph_of(model), "node", 9), "op_type"), 0);
  EXPECT_FALSE(onnxmap_get_view(onnxmap_view{}, "graph", 0).exists);

  onnxmap_list nodes = onnxmap_get_list(graph_of(model), "node");
  std::int64_t number = 0;
  onnxmap_view node{};
  EXPECT_FALSE(onnxmap_next_int(&nodes, &number));
  ASSERT_TRUE(onnxmap_next_view(&nodes, &node));
  EXPECT_FALSE(onnxmap_next_view(&nodes, &node));

  EXPECT_EQ(text_of(onnxmap_as_attribute(onnxmap_find_attribute(node, "axis")).name), "axis");
  EXPECT_FALSE(onnxmap_find_attribute(node, "axes").exists);
  EXPECT_FALSE(onnxmap_find_attribute(root, "axis").exists);
  EXPECT_TRUE(onnxmap_find_initializer(graph_of(model), {"wx", 1}).exists);
  EXPECT_FALSE(onnxmap_find_initializer(graph_of(model), {"wx", 2}).exists);
}

#if GTEST_HAS_DEATH_TEST
TEST(CFields, AMistakeInTheCallIsNeverAZero) {
  const std::string bytes = int_field(1, 8) + bytes_field(7, "");
  const ModelHandle model = open_in_c(bytes);
  const onnxmap_view root = onnxmap_model_view(model.get());
  EXPECT_DEATH(onnxmap_get_int(root, "ir_verison", 0), "'ir_verison' of ModelProto does not exist");
  EXPECT_DEATH(onnxmap_get_list(root, "node"), "'node' of ModelProto does not exist");
  EXPECT_DEATH(onnxmap_get_size(root, nullptr), "does not exist");
  EXPECT_DEATH(onnxmap_get_size(onnxmap_view{}, "nonesuch"), "'nonesuch'");
  EXPECT_DEATH(onnxmap_get_real(root, "ir_version", 0), "another type");
  EXPECT_DEATH(onnxmap_get_string(root, "functions", 0), "another type");
  EXPECT_DEATH(onnxmap_get_list(root, "graph"), "not repeated");
}
#endif

TEST(CNames, AreThoseOfCpp) {
  for (int number = 1; number < 256; ++number) {
    EXPECT_EQ(onnxmap_status_name(number), name_of(static_cast<ErrorCode>(number)));
    EXPECT_EQ(onnxmap_data_type_name(number), name_of(static_cast<DataType>(number)));
  }
  EXPECT_STREQ(onnxmap_message_type_name(256), "");
  EXPECT_EQ(onnxmap_version(), version());
}

TEST(CNames, EscapeWritesWhatFits) {
  char out[5];
  EXPECT_EQ(onnxmap_escape({"a\x1b", 2}, nullptr, 0), 5);
  EXPECT_EQ(onnxmap_escape({"a\x1b", 2}, out, sizeof out), 5);
  EXPECT_STREQ(out, "a\\x1");
}

}  // namespace
}  // namespace onnxmap::test
