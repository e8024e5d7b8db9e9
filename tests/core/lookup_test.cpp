#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/helpers.hpp"

namespace onnxmap::test {
namespace {

std::string named(std::uint32_t field, std::string_view name) {
  return bytes_field(field, bytes_field(1, name));
}
std::string tensor_named(std::uint32_t field, std::string_view name, std::string_view more = "") {
  return bytes_field(field, bytes_field(8, name).append(more));
}

template <class Found>
std::string_view doc_of(const std::optional<Found>& found) {
  return found ? found->doc_string() : "(none)";
}
std::string_view producer_of(const GraphView& graph, std::string_view value) {
  const std::optional<NodeView> found = graph.find_producer(value);
  return found ? found->name() : "(none)";
}

/// With enough filler, look-ups go through an index instead of a scan.
class Lookup : public testing::TestWithParam<int> {
 protected:
  template <class Record>
  static std::string filler(Record record) {
    std::string records;
    for (int n = 0; n < GetParam(); ++n) records += record("filler" + std::to_string(n));
    return records;
  }
};
INSTANTIATE_TEST_SUITE_P(Filler, Lookup, testing::Values(0, 300));

TEST_P(Lookup, InitializersAndRequiredInputs) {
  const auto document = parse_as<GraphView>(
      tensor_named(5, "w", bytes_field(12, "first")) +
      filler([](const std::string& name) { return tensor_named(5, name) + named(11, name); }) +
      tensor_named(5, "w", bytes_field(12, "last")) + bytes_field(15, tensor_named(1, "sparse")) +
      named(11, "x") + named(11, "w") + named(11, "sparse") + named(11, "y"));
  const GraphView& graph = document.view();
  EXPECT_EQ(doc_of(graph.find_initializer("w")), "last");
  for (const char* absent : {"", "W", "ww", "sparse"}) EXPECT_FALSE(graph.find_initializer(absent));
  EXPECT_TRUE(graph.find_sparse_initializer("sparse") == graph.sparse_initializer(0));
  EXPECT_FALSE(graph.find_sparse_initializer("w"));
  EXPECT_EQ(names_of(graph.required_inputs()), (Names{"x", "y"}));
}

TEST_P(Lookup, ProducersAndConsumers) {
  const std::string inner = node_record("deep", {"b", "local"}, {"z"});
  const std::string body =
      node_record("reads", {"a", "x"}, {"local"}, attribute_record("g", bytes_field(11, inner))) +
      named(11, "x") + named(12, "c");
  const auto document = parse_as<GraphView>(
      node_record("split", {"x", ""}, {"a", "", "b", "c"}) +
      filler([](const std::string& name) { return node_record(name, {name}, {name + "'"}); }) +
      node_record("square", {"a", "a"}, {"d"}) +
      node_record("loop", {"a"}, {"e"}, attribute_record("body", bytes_field(6, body))));
  const GraphView& graph = document.view();
  EXPECT_EQ(producer_of(graph, "b"), "split");
  EXPECT_EQ(producer_of(graph, "e"), "loop");
  for (const char* absent : {"", "x", "local"}) EXPECT_EQ(producer_of(graph, absent), "(none)");

  EXPECT_EQ(names_of(graph.find_consumers("a")), (Names{"square", "loop"}));
  EXPECT_EQ(names_of(graph.find_consumers("b")), Names{"loop"}) << "read two levels down";
  EXPECT_EQ(names_of(graph.find_consumers("c")), Names{"loop"}) << "a subgraph's output";
  EXPECT_EQ(names_of(graph.find_consumers("x")), Names{"split"}) << "shadowed in the subgraph";
  for (const char* unread : {"", "e", "local"}) EXPECT_TRUE(graph.find_consumers(unread).empty());
}

TEST_P(Lookup, AttributesAndTheirDefaults) {
  const auto document = parse_as<NodeView>(
      filler([](const std::string& name) { return attribute_record(name, ""); }) +
      attribute_record("axis", int_field(3, -1) + bytes_field(13, "which") + int_field(20, 2)));
  const NodeView& node = document.view();
  EXPECT_EQ(doc_of(node.find_attribute("axis")), "which");
  EXPECT_EQ(node.attribute_or<std::int64_t>("axis", 5).value(), -1);
  EXPECT_EQ(node.attribute_or<std::int64_t>("axes", 5).value(), 5);
  using Ints = std::vector<std::int64_t>;
  EXPECT_EQ(node.attribute_or<Ints>("pads", {1, 2}).value(), (Ints{1, 2}));
  EXPECT_EQ(node.attribute_or<Ints>("axis", {}).error().code(), ErrorCode::type_mismatch);
  const Error wrong = node.attribute_or<float>("axis", 5).error();
  EXPECT_EQ(wrong.code(), ErrorCode::type_mismatch);
  EXPECT_THAT(wrong.reason(), testing::HasSubstr("is INT, not FLOAT"));
  EXPECT_EQ(wrong.field_path(), "attribute[" + std::to_string(GetParam()) + "]");
}

TEST_P(Lookup, Opsets) {
  const auto imports = [](std::uint32_t field) {
    return filler([&](const std::string& name) { return named(field, name); }) +
           bytes_field(field, int_field(2, 13)) +
           bytes_field(field, bytes_field(1, "ai.onnx.ml") + int_field(2, 3)) +
           bytes_field(field, bytes_field(1, "ai.onnx") + int_field(2, 17));
  };
  const auto model =
      Model::open(in_memory(model_of("") + imports(8) + bytes_field(25, imports(9))));
  const OperatorSetIdView none;
  EXPECT_EQ(model->find_opset("").value_or(none).version(), 17);
  EXPECT_EQ(model->find_opset("ai.onnx").value_or(none).version(), 17);
  EXPECT_EQ(model->functions(0).find_opset("ai.onnx.ml").value_or(none).version(), 3);
  EXPECT_FALSE(model->find_opset("com.example"));
}

TEST(Attribute, GivesOnlyTheValueOfItsOwnType) {
  // In the order of the type numbers, from 1.
  const std::vector<std::string> values = {
      float_field(2, 1),   int_field(3, 1),     bytes_field(4, ""),  bytes_field(5, ""),
      bytes_field(6, ""),  float_field(7, 1),   int_field(8, 1),     bytes_field(9, ""),
      bytes_field(10, ""), bytes_field(11, ""), bytes_field(22, ""), bytes_field(23, ""),
      bytes_field(14, ""), bytes_field(15, "")};
  const auto readable_as = []<class... T>(const AttributeView& attribute) {
    return std::string{(attribute.value<T>() ? 'y' : '.')...};
  };
  for (int number = 1; const std::string& value : values) {
    std::string wanted(values.size(), '.');
    wanted[number - 1] = 'y';
    for (const std::string& bytes : {value, int_field(20, number), value + int_field(20, number)}) {
      const auto attribute = parse_as<AttributeView>(bytes);
      EXPECT_EQ(static_cast<int>(attribute.view().value_type()), number);
      EXPECT_EQ(
          (readable_as.
           operator()<float, std::int64_t, std::string_view, TensorView, GraphView, List<float>,
                      List<std::int64_t>, List<std::string_view>, List<TensorView>, List<GraphView>,
                      SparseTensorView, List<SparseTensorView>, TypeView, List<TypeView>>(
               attribute.view())),
          wanted);
    }
    ++number;
  }
}

TEST(Attribute, AReferenceHasNoValue) {
  const auto attribute = parse_as<AttributeView>(int_field(20, 2) + bytes_field(21, "outer"));
  EXPECT_THAT(attribute.view().value<std::int64_t>().error().reason(), testing::HasSubstr("outer"));
}

TEST(Attribute, WhatIsNotThereHasNoValue) {
  const auto node = parse_as<NodeView>(bytes_field(4, "Relu"));
  const AttributeView absent = node.view().attribute(0);
  EXPECT_EQ(absent.value<float>().error().code(), ErrorCode::unknown_name);
  EXPECT_EQ(absent.value<std::vector<std::int64_t>>().error().code(), ErrorCode::unknown_name);
  EXPECT_EQ(absent.t().element_count().error().code(), ErrorCode::unknown_name);
}

TEST(Constant, OnlyItsValueInTheDefaultDomainGoesByTheOutput) {
  const auto node = [](std::string_view op, std::string_view domain, std::string_view output,
                       std::string_view attribute) {
    return node_record("", {}, {output},
                       bytes_field(4, op) + bytes_field(7, domain) +
                           attribute_record("other", tensor_named(5, "first")) +
                           attribute_record(attribute, tensor_named(5, "own")));
  };
  const auto model = Model::open(in_memory(
      model_of(node("Constant", "", "a", "value") + node("Constant", "ai.onnx", "b", "value") +
               node("Constant", "com.example", "c", "value") + node("Constant", "", "", "value") +
               node("Constant", "", "e", "seed") + node("ConstantOfShape", "", "f", "value"))));

  std::string values;
  for (const NodeView each : model->graph().node()) {
    values.append(each.find_constant_value().value_or(TensorView()).name()).append(",");
  }
  EXPECT_EQ(values, "own,own,,,,,");
  std::string names;
  for (const FoundTensor& each : model->all_tensors()) names.append(each.name).append(" ");
  EXPECT_EQ(names, "first a first b first own first own first own first own ");
}

TEST(AllTensors, FindsEachWhereverItLivesInFileOrder) {
  const auto holding = [](const std::string& value) {
    return node_record("", {}, {"out"}, attribute_record("a", value));
  };
  const auto constant = [](std::string_view output, const std::string& attribute) {
    return node_record("", {}, {output}, bytes_field(4, "Constant") + attribute);
  };
  const auto sparse = [](std::uint32_t field, const std::string& name) {
    return bytes_field(field, tensor_named(1, name) + tensor_named(2, name + "_at"));
  };
  const std::string graph =
      tensor_named(5, "w") +
      constant("c", attribute_record("value", tensor_named(5, "own") + tensor_named(10, "extra"))) +
      constant("d", attribute_record("sparse_value", sparse(22, "s"))) +
      holding(tensor_named(10, "t0") + tensor_named(10, "t1") + sparse(23, "u")) +
      holding(bytes_field(6, holding(bytes_field(11, tensor_named(5, "deep"))))) +
      holding(tensor_named(5, "replaced") + tensor_named(5, "merged")) + sparse(15, "v");
  const std::string function = bytes_field(7, attribute_record("a", bytes_field(5, ""))) +
                               bytes_field(11, tensor_named(5, "f"));
  const std::string training =
      bytes_field(1, tensor_named(5, "start")) + bytes_field(2, tensor_named(5, "step"));
  const auto model =
      Model::open(in_memory(model_of(graph) + bytes_field(25, function) +
                            bytes_field(20, training) + bytes_field(7, tensor_named(5, "late"))));

  std::string found;
  for (const FoundTensor& each : model->all_tensors()) {
    found.append(each.name).append(" ").append(each.tensor.field_path()).append("\n");
  }
  EXPECT_EQ(found, R"(w graph.initializer[0]
c graph.node[0].attribute[0].t
extra graph.node[0].attribute[0].tensors[0]
d graph.node[1].attribute[0].sparse_tensor.values
s_at graph.node[1].attribute[0].sparse_tensor.indices
t0 graph.node[2].attribute[0].tensors[0]
t1 graph.node[2].attribute[0].tensors[1]
u graph.node[2].attribute[0].sparse_tensors[0].values
u_at graph.node[2].attribute[0].sparse_tensors[0].indices
deep graph.node[3].attribute[0].g.node[0].attribute[0].graphs[0].initializer[0]
merged graph.node[4].attribute[0].t
v graph.sparse_initializer[0].values
v_at graph.sparse_initializer[0].indices
late graph.initializer[1]
 functions[0].node[0].attribute[0].t
f functions[0].attribute_proto[0].t
start training_info[0].initialization.initializer[0]
step training_info[0].algorithm.initializer[0]
)");
  EXPECT_EQ(std::ranges::distance(AllTensors(model->graph().node(2))), 4);
  EXPECT_EQ(std::ranges::distance(AllTensors(model->graph().initializer(0))), 1);
  EXPECT_EQ(std::ranges::distance(AllTensors(GraphView())), 0);
}

}  // namespace
}  // namespace onnxmap::test
