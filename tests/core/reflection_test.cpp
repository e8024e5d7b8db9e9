#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/helpers.hpp"

namespace onnxmap::test {
namespace {

TEST(Reflection, FindsMessagesAndFieldsByNameAndNumber) {
  for (const MessageType type : message_types()) {
    EXPECT_TRUE(find_message_type(name_of(type)) == type);
    for (const Field field : fields_of(type)) {
      EXPECT_TRUE(find_field(type, field.name()) == field) << field.name();
      EXPECT_TRUE(find_field(type, field.number()) == field) << field.name();
    }
  }
  EXPECT_FALSE(find_message_type("Tensor"));
  EXPECT_FALSE(find_field(MessageType::graph, "raw_data"));
  EXPECT_FALSE(find_field(MessageType::graph, 3));
  EXPECT_TRUE(fields_of(MessageType{200}).empty());
}

TEST(Reflection, AFieldOfAnotherMessageOrTypeReadsAsAbsent) {
  const auto tensor = parse_as<TensorView>(int_field(1, 5) + int_field(2, 7));
  const MessageView view = tensor.view();
  const Field dims = fields_of(MessageType::tensor)[0];
  const Field data_type = fields_of(MessageType::tensor)[1];
  EXPECT_EQ(view.list<std::int64_t>(dims).front(), 5);
  EXPECT_EQ(view.get<std::int32_t>(data_type), 7);

  EXPECT_EQ(view.get<std::int64_t>(dims), 0);
  EXPECT_TRUE(view.list<std::string_view>(dims).empty());
  EXPECT_EQ(view.get<std::string_view>(data_type), "");
  EXPECT_FALSE(view.get<MessageView>(data_type).exists());
  EXPECT_FALSE(view.has(fields_of(MessageType::model)[0]));
  EXPECT_EQ(view.get<std::int64_t>(fields_of(MessageType::model)[0]), 0);
  EXPECT_FALSE(view.as<NodeView>());
  EXPECT_EQ(view.as<TensorView>().value_or(TensorView()).dims(0), 5);
}

TEST(Reflection, UnknownFieldsKeepTheirValuesAndRecords) {
  const std::vector<std::string> records = {int_field(90, 300), float_field(91, 1),
                                            double_field(92, 1), bytes_field(93, "text"),
                                            group_field(94, int_field(1, 2))};
  std::string bytes;
  for (const std::string& record : records) bytes += bytes_field(1, "known") + record;
  const auto node = parse_as<NodeView>(bytes);
  const std::vector<UnknownField> found = node.view().unknown_fields();
  ASSERT_EQ(found.size(), records.size());
  for (std::size_t n = 0; n < found.size(); ++n) EXPECT_EQ(as_text(found[n].record), records[n]);
  EXPECT_EQ(found[0].value, 300U);
  EXPECT_EQ(found[1].value, 0x3F800000U);
  EXPECT_EQ(found[2].value, 0x3FF0000000000000U);
  EXPECT_EQ(as_text(found[3].payload), "text");
  EXPECT_EQ(as_text(found[4].payload), int_field(1, 2));
}

TEST(View, AnAbsentOneAnswersEveryQuestion) {
  const TensorView absent = NodeView().attribute(0).t();
  EXPECT_FALSE(absent.exists());
  EXPECT_EQ(absent.offset(), 0U);
  EXPECT_EQ(absent.field_path(), "");
  EXPECT_TRUE(absent.serialized().empty());
  EXPECT_EQ(describe(absent), "");
  EXPECT_EQ(describe(MessageView()), "");
  EXPECT_FALSE(GraphView().find_producer("x"));
  EXPECT_TRUE(GraphView().find_consumers("x").empty());
}

TEST(View, HasAnIdentityAnOffsetAndAPath) {
  constexpr std::size_t count = 700;
  std::string graph;
  for (std::size_t n = 0; n < count; ++n) graph += bytes_field(1, "");
  const std::string bytes = model_of(graph) + bytes_field(7, graph);
  const auto model = Model::open(in_memory(bytes));
  const auto twin = Model::open(in_memory(bytes));

  std::unordered_set<NodeView> seen;
  for (const NodeView node : model->graph().node()) {
    ASSERT_EQ(node.field_path(), "graph.node[" + std::to_string(seen.size()) + "]");
    seen.insert(node);
  }
  EXPECT_EQ(seen.size(), 2 * count);
  EXPECT_TRUE(seen.contains(model->graph().node(999)));
  EXPECT_FALSE(seen.contains(twin->graph().node(999)));
  EXPECT_TRUE(model->graph() == model->graph());
  EXPECT_EQ(model->graph().offset(), 5U);
  EXPECT_EQ(model->graph().node(2 * count - 1).offset(), bytes.size());
  EXPECT_EQ(model->view().field_path(), "");
  EXPECT_EQ(as_text(model->graph().serialized().at(1)), graph);
}

TEST(Escape, KeepsTextAndSpellsOutTheRest) {
  for (const char* plain : {"", "fc1/weight:0", "\"é\" 層 😀"}) {
    EXPECT_EQ(escape(plain), plain);
    EXPECT_TRUE(is_utf8(plain));
  }
  EXPECT_EQ(escape("a\\b\n\x1B[2J\x7F"), R"(a\\b\x0a\x1b[2J\x7f)");
  EXPECT_EQ(escape("\xC2\x9B\xE2\x80\xAE"), R"(\xc2\x9b\xe2\x80\xae)");
  // A stray tail, a cut character, an overlong form, a surrogate, and one past the last code point.
  for (const std::string_view bad :
       {"\x80", "\xE5\xB1", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_FALSE(is_utf8(bad));
    EXPECT_EQ(escape(bad).size(), 4 * bad.size());
  }
}

}  // namespace
}  // namespace onnxmap::test
