// A loader's use of protobuf's classes. Where libprotobuf can be had, tests/proto goes much
// further.
#include <gmock/gmock.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <onnx/onnx_pb.h>

#include <fstream>
#include <sstream>

#include "onnxmap/proto/bridge.hpp"
#include "support/system.hpp"
#include "tensor/tensors.hpp"

namespace onnxmap::test {
namespace {

using testing::ElementsAre;

class DropIn : public testing::Test {
 protected:
  void expect_the_model(const onnx::ModelProto& model) const {
    const onnx::GraphProto& graph = model.graph();
    ASSERT_EQ(graph.initializer_size(), 3);
    EXPECT_EQ(graph.node(0).name(), "模型");
    EXPECT_EQ(graph.node(0).attribute(0).f(), 0.5F);
    EXPECT_THAT(graph.node(0).attribute(1).ints(), ElementsAre(-3, std::int64_t{1} << 33U));
    EXPECT_EQ(graph.initializer(0).raw_data().data()[2'000'000], 2'000'000 % 251);
    EXPECT_THAT(graph.initializer(1).float_data(), ElementsAre(1.5F, -2.0F, 0.25F));
    EXPECT_THAT(graph.initializer(2).int64_data(), ElementsAre(-1, std::int64_t{1} << 40U));
    EXPECT_TRUE(model.SerializeAsString() == bytes);
  }

  TempFolder folder;
  std::string bytes = fixture("model.onnx");
  std::filesystem::path path = folder.write(u8"模型.onnx", bytes);
};

TEST_F(DropIn, ParsesFromMemoryAPathAndADescriptor) {
  onnx::ModelProto model;
  ASSERT_TRUE(model.ParseFromString(bytes));
  expect_the_model(model);
  ASSERT_TRUE(proto::parse(path, model));
  expect_the_model(model);

  google::protobuf::io::FileInputStream file(open_descriptor(path));
  file.SetCloseOnDelete(true);
  ASSERT_TRUE(model.ParseFromZeroCopyStream(&file));
  expect_the_model(model);
  EXPECT_FALSE(model.ParseFromString(bytes.substr(0, bytes.size() / 2)));
}

TEST_F(DropIn, GivesTheSameStringWithUnalignedWeights) {
  onnx::ModelProto copied;
  onnx::ModelProto model;
  ASSERT_TRUE(copied.ParseFromString(bytes));
  proto::set_aligned_weights(false);
  EXPECT_TRUE(proto::parse(path, model));
  proto::set_aligned_weights(true);
  expect_the_model(model);
  const std::string& text = model.graph().initializer(0).raw_data();
  EXPECT_EQ(text.c_str()[text.size()], '\0');
  EXPECT_EQ(model.mutable_graph()->mutable_initializer(0)->mutable_raw_data(), &text);
  EXPECT_TRUE(text == copied.graph().initializer(0).raw_data());
}

TEST_F(DropIn, SavesAnEditOverTheFileThatItLoaded) {
  onnx::ModelProto model;
  {
    std::ifstream in(path, std::ios::binary);
    ASSERT_TRUE(model.ParseFromIstream(&in));
  }
  expect_the_model(model);
  onnx::NodeProto* const node = model.mutable_graph()->add_node();
  node->set_op_type("Relu");
  node->add_input("y");
  model.mutable_graph()->mutable_initializer(1)->add_float_data(8.0F);
  {
    std::ofstream out(path, std::ios::binary);
    ASSERT_TRUE(model.SerializeToOstream(&out));
  }
  std::ostringstream saved;
  saved << std::ifstream(path, std::ios::binary).rdbuf();
  EXPECT_TRUE(saved.str() == fixture("edited.onnx"));
}

}  // namespace
}  // namespace onnxmap::test
