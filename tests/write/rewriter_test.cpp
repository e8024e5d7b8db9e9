#include "onnxmap/rewriter.hpp"

#include <gtest/gtest.h>
#include <onnx/onnx-ml.pb.h>

#include <array>
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "onnxmap/repack.hpp"
#include "support/encode.hpp"
#include "support/temp_folder.hpp"

namespace onnxmap::test {
namespace {

std::string written(const Rewriter& rewriter, const WriteOptions& options = {}) {
  std::string out(rewriter.size(options).value(), '?');
  rewriter.write(std::as_writable_bytes(std::span(out)), options).value();
  return out;
}

std::string uint8_tensor(std::string_view name, std::size_t size) {
  return int_field(1, static_cast<std::int64_t>(size)) + int_field(2, 2) + bytes_field(8, name) +
         bytes_field(9, std::string(size, name.front()));
}

std::string two_tensor_model() {
  return bytes_field(
      7, bytes_field(5, uint8_tensor("a", 2000)) + bytes_field(5, uint8_tensor("b", 3)));
}

TEST(Rewriter, ChangesNothingButTheEdit) {
  const auto with = [](const std::string& first_node, const std::string& last_node) {
    const std::string padded = tag(1, 2) + varint(first_node.size(), 4) + first_node;
    return bytes_field(99, "?") + padded + bytes_field(2, "g") + bytes_field(1, last_node);
  };
  const std::string op = bytes_field(4, "Add");
  const auto graph = *DocumentOf<GraphView>::open(
      in_memory(with(bytes_field(3, "old") + op, bytes_field(3, "1") + op + bytes_field(3, "2"))));
  Rewriter rewriter(graph);
  ASSERT_TRUE(rewriter.set(graph.view().node(0), "name", "new"));
  ASSERT_TRUE(rewriter.set(graph.view().node(1), "name", "3"));
  ASSERT_TRUE(rewriter.append(graph.view().node(1), "input", "x"));
  const std::string last = bytes_field(1, "x") + bytes_field(3, "3") + op;
  EXPECT_EQ(written(rewriter), with(bytes_field(3, "new") + op, last));
  EXPECT_EQ(written(rewriter, {.part = graph.view().node(1)}), last);
}

TEST(Rewriter, CountsIndexesInTheOriginalList) {
  const auto node = [](std::string_view name) { return bytes_field(3, name); };
  const auto nodes = [&](std::string_view names) {
    std::string records;
    for (const char& name : names) records += bytes_field(1, node({&name, 1}));
    return records;
  };
  const auto document = *DocumentOf<GraphView>::open(in_memory(nodes("abc")));
  const GraphView& graph = document.view();
  Rewriter rewriter(document);
  ASSERT_TRUE(rewriter.append(graph, "node", node("z")));
  ASSERT_TRUE(rewriter.drop(graph.node(0)));
  ASSERT_TRUE(rewriter.insert(graph, "node", 0, node("1")));
  ASSERT_TRUE(rewriter.insert(graph, "node", 0, node("2")));
  ASSERT_TRUE(rewriter.replace(graph, "node", 1, graph.node(2)));
  ASSERT_TRUE(rewriter.insert(graph, "node", 3, node("y")));
  EXPECT_EQ(written(rewriter), nodes("12ccyz"));

  ASSERT_TRUE(rewriter.clear(graph, "node"));
  EXPECT_FALSE(rewriter.insert(graph, "node", 0, node("x")));
  EXPECT_EQ(written(rewriter), "");
}

TEST(Rewriter, RefusesWhatMakesNoSense) {
  const std::string bytes = two_tensor_model();
  const Model model = *Model::open(in_memory(bytes), {.limits = {.max_nesting = 3}});
  const Model other = *Model::open(in_memory(bytes));
  const TensorView tensor = model.graph().initializer(1);
  Rewriter rewriter(model);
  std::array<std::byte, 4> small{};
  std::ostringstream failed;
  failed.setstate(std::ios::badbit);
  using enum ErrorCode;
  const std::pair<Result<void>, ErrorCode> refusals[] = {
      {rewriter.set(tensor, "nome", "x"), invalid_argument},
      {rewriter.set(tensor, "dims", 1), invalid_argument},
      {rewriter.append(tensor, "name", "x"), invalid_argument},
      {rewriter.clear(other.graph(), "name"), invalid_argument},
      {rewriter.set(tensor.segment(), "end", 1), invalid_argument},
      {rewriter.drop(model.view()), invalid_argument},
      {rewriter.insert(tensor, "dims", 2, 1), invalid_argument},
      {rewriter.replace(tensor, "dims", 1, 1), invalid_argument},
      {rewriter.replace(tensor, "name", 0, "x"), invalid_argument},
      {rewriter.insert(tensor, "dims", 0, "x"), type_mismatch},
      {rewriter.set(tensor, "name", 1), type_mismatch},
      {rewriter.set(tensor, "data_type", std::int64_t{1} << 31U), type_mismatch},
      {rewriter.set(tensor, "data_location", 2), type_mismatch},
      {rewriter.set(tensor, "data_location", "ELSEWHERE"), type_mismatch},
      {rewriter.append(tensor, "dims", 1.5), type_mismatch},
      {rewriter.append(tensor, "uint64_data", -1), type_mismatch},
      {rewriter.append(tensor, "float_data", 1e300), type_mismatch},
      {rewriter.set(tensor, "segment", model.graph()), type_mismatch},
      {rewriter.set(tensor, "segment", "\x08"), truncated},
      {rewriter.append(model.graph(), "node", bytes_field(5, bytes_field(5, ""))), limit_exceeded},
      {rewriter.set_data(tensor, {small}), size_mismatch},
      {rewriter.set_data(tensor, {small}, DataType::string, {}), type_mismatch},
      {rewriter.set_data(tensor, {small}, DataType::int8, {{-2, -2}}), bad_shape},
      {rewriter.write(small), invalid_argument},
      {rewriter.write(failed), io_error},
  };
  for (const auto& refusal : refusals) {
    ASSERT_FALSE(refusal.first) << &refusal - refusals;
    EXPECT_EQ(refusal.first.error().code(), refusal.second) << refusal.first.error().message();
  }
  EXPECT_EQ(written(rewriter), bytes);
}

TEST(Rewriter, NewDataReplacesEveryStorageForm) {
  const auto document = *TensorDocument::open(
      in_memory(int_field(1, 1) + int_field(2, 1) + float_field(4, 1) + bytes_field(9, "1234") +
                bytes_field(13, bytes_field(1, "location")) + int_field(14, 1)));
  Rewriter rewriter(document);
  ASSERT_TRUE(rewriter.set_data(document.view(), in_memory("abcd")));
  EXPECT_EQ(written(rewriter), int_field(1, 1) + int_field(2, 1) + bytes_field(9, "abcd"));
  ASSERT_TRUE(rewriter.set_data(document.view(), in_memory("xy"), DataType::int4, {{1, 3}}));
  EXPECT_EQ(written(rewriter),
            int_field(1, 1) + int_field(1, 3) + int_field(2, 22) + bytes_field(9, "xy"));
}

TEST(Rewriter, WritesNothingOnceDamageIsKnown) {
  const auto document = *TensorDocument::open(in_memory(int_field(2, 7) + bytes_field(7, "\x80")));
  std::array<std::byte, 8> element{};
  ASSERT_FALSE(document.view().copy_bytes(element));
  const TempFolder folder;
  EXPECT_FALSE(Rewriter(document).save(folder.path() / "out"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Rewriter, EditsKeepPayloadsAligned) {
  const TempFolder folder;
  const std::filesystem::path path = folder.write("model.onnx", two_tensor_model());
  ASSERT_TRUE(repack(*Model::open(path), path, {.layout = DataLayout::in_model, .align = 256}));
  const Model aligned = *Model::open(path);
  Rewriter rewriter(aligned);
  ASSERT_TRUE(rewriter.set(aligned.view(), "producer_name", "shifts everything"));
  ASSERT_TRUE(rewriter.set_data(aligned.graph().initializer(1), in_memory("new")));
  ASSERT_TRUE(rewriter.append(aligned.graph(), "initializer", aligned.graph().initializer(0)));
  std::pair<std::uint64_t, std::uint64_t> told;
  ASSERT_TRUE(rewriter.save(path, {.progress = [&](auto done, auto all) { told = {done, all}; }}));

  const Model edited = *Model::open(path);
  EXPECT_EQ(told, std::pair(edited.bytes().size(), edited.bytes().size()));
  ASSERT_EQ(edited.graph().initializer_size(), 3U);
  EXPECT_EQ(edited.graph().initializer(1).raw_data(), "new");
  for (const TensorView tensor : edited.graph().initializer()) {
    EXPECT_EQ(tensor.file_range()->offset % 256, 0U);
    EXPECT_EQ(tensor.unknown_fields().size(), 1U);
  }
}

TEST(Rewriter, SavesOnlyWhereTheDataIs) {
  const TempFolder folder;
  const std::filesystem::path path = folder.write("model.onnx", two_tensor_model());
  ASSERT_TRUE(repack(*Model::open(path), path, {.layout = DataLayout::external, .data_file = "d"}));
  const Model model = *Model::open(path);
  const TensorView outside = model.graph().initializer(0);
  const std::filesystem::path output = folder.write("other/model.onnx", "");

  Rewriter renaming(model);
  ASSERT_TRUE(renaming.set(outside, "name", "renamed"));
  EXPECT_EQ(renaming.save(output).error().code(), ErrorCode::bad_external_data);
  folder.write("other/d", std::string(2000, 'z'));
  EXPECT_EQ(renaming.save(output).error().code(), ErrorCode::bad_external_data);
  EXPECT_TRUE(std::filesystem::is_empty(output));

  Rewriter dropping(model);
  ASSERT_TRUE(dropping.drop(outside));
  EXPECT_TRUE(dropping.save(output));
  Rewriter relocating(model);
  ASSERT_TRUE(relocating.set(outside.external_data(0), "value", "later"));
  EXPECT_TRUE(relocating.save(output));

  folder.write("other/d", std::string(2000, 'a'));
  EXPECT_TRUE(renaming.save(output));
}

TEST(Skeleton, PointsIntoTheRealFile) {
  const TempFolder folder;
  const std::string bytes = two_tensor_model();
  std::filesystem::create_symlink(folder.write("blobs/1f", bytes), folder.path() / "model.onnx");
  const Skeleton skeleton = *make_skeleton(*Model::open(folder.path() / "model.onnx"));
  EXPECT_EQ(skeleton.folder, folder.path() / "blobs");

  onnx::ModelProto parsed;
  ASSERT_TRUE(parsed.ParseFromString(std::string(as_text(skeleton.bytes))));
  std::vector<std::string> values;
  for (const auto& entry : parsed.graph().initializer(0).external_data()) {
    values.push_back(entry.value());
  }
  EXPECT_EQ(values, (std::vector<std::string>{"1f", std::to_string(bytes.find("aaaa")), "2000"}));
  EXPECT_FALSE(parsed.graph().initializer(0).has_raw_data());
  EXPECT_EQ(parsed.graph().initializer(1).raw_data(), "bbb");
  EXPECT_EQ(make_skeleton(*Model::open(in_memory(bytes))).error().code(), ErrorCode::unsupported);
}

TEST(Rewriter, TakesEnumsAndAnyInteger) {
  const auto tensor = TensorDocument::open(in_memory(uint8_tensor("w", 4))).value();
  Rewriter rewriter(tensor);
  ASSERT_TRUE(rewriter.set(tensor.view(), "data_type", DataType::int8));
  ASSERT_TRUE(rewriter.append(tensor.view(), "dims", 1U));
  ASSERT_TRUE(rewriter.append(tensor.view(), "dims", std::uint16_t{1}));
  onnx::TensorProto theirs;
  ASSERT_TRUE(theirs.ParseFromString(written(rewriter)));
  EXPECT_EQ(theirs.data_type(), onnx::TensorProto::INT8);
  EXPECT_EQ(std::vector(theirs.dims().begin(), theirs.dims().end()),
            (std::vector<std::int64_t>{4, 1, 1}));
}

}  // namespace
}  // namespace onnxmap::test
