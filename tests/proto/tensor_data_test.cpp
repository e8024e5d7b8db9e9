#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <thread>

#include "onnxmap/model.hpp"
#include "onnxmap/proto/bridge.hpp"
#include "proto/models.hpp"
#include "support/temp_folder.hpp"

namespace onnxmap::test {
namespace {

proto::TensorProto pair_of(proto::TensorProto::DataType type) {
  proto::TensorProto tensor;
  tensor.set_name("w");
  tensor.add_dims(2);
  tensor.set_data_type(type);
  return tensor;
}

proto::TensorProto external_pair(const std::string& location, int offset) {
  proto::TensorProto tensor = pair_of(proto::TensorProto::INT16);
  tensor.set_data_location(proto::TensorProto::EXTERNAL);
  for (const auto& [key, value] :
       {std::pair("location", location), {"offset", std::to_string(offset)}}) {
    tensor.add_external_data()->set_key(key);
    tensor.mutable_external_data()->rbegin()->set_value(value);
  }
  return tensor;
}

/// The bytes, or the name of the error.
std::string resolved(const proto::TensorProto& tensor, const std::string& folder = "") {
  proto::TensorData data;
  if (proto::resolve_data(tensor, &data, folder)) {
    return {static_cast<const char*>(data.data), data.size};
  }
  const std::optional<Error> error = proto::last_error();
  return error ? std::string(name_of(error->code())) : "";
}

TEST(ResolveData, ReadsEveryInlineForm) {
  proto::TensorProto raw = pair_of(proto::TensorProto::INT16);
  raw.set_raw_data("abcd");
  EXPECT_EQ(resolved(raw), "abcd");
  EXPECT_EQ(as_text(proto::data_of(raw).value().bytes).data(), raw.raw_data().data());
  raw.set_raw_data("abc");
  EXPECT_EQ(resolved(raw), "size_mismatch");

  proto::TensorProto halves = pair_of(proto::TensorProto::FLOAT16);
  halves.add_int32_data(0x3C01);
  EXPECT_EQ(resolved(halves), "size_mismatch");
  halves.add_int32_data(0x4002);
  EXPECT_EQ(resolved(halves), "\x01\x3C\x02\x40");

  proto::TensorProto floats = pair_of(proto::TensorProto::FLOAT);
  floats.mutable_float_data()->Resize(2, 1);
  EXPECT_EQ(resolved(floats), little_endian(0x3F800000U) + little_endian(0x3F800000U));
}

TEST(ResolveData, FindsDataFilesBesideTheModel) {
  const TempFolder folder;
  const auto data_file = folder.write("model/data", "0123456");
  folder.write("secret", "hidden");
  proto::ModelProto model;
  for (const auto& tensor : {external_pair("data", 2), external_pair("data", 1),
                             external_pair("data", 4), external_pair("../secret", 0)}) {
    *model.mutable_graph()->add_initializer() = tensor;
  }
  ASSERT_TRUE(model.ParseFromFile(folder.write("model/model.onnx", model.SerializeAsString())));
  const proto::GraphProto copy = model.graph();
  model.Clear();

  EXPECT_EQ(resolved(copy.initializer(0)), "2345");
  EXPECT_EQ(resolved(copy.initializer(1)), "1234");
  EXPECT_EQ(resolved(copy.initializer(2)), "truncated");
  EXPECT_EQ(resolved(copy.initializer(3)), "forbidden_location");
  EXPECT_TRUE(lies_in(data_file, proto::data_of(copy.initializer(0)).value().bytes.data()));
  const Memory aligned = proto::data_of(copy.initializer(1)).value();
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(aligned.bytes.data()) % 2, 0U);

  EXPECT_EQ(resolved(external_pair("data", 0)), "not_found");
  EXPECT_EQ(resolved(external_pair("data", 0), folder.path() / "model"), "0123");
}

TEST(ResolveData, TensorsThatAreGivenAFolderShareAMappingUntilItsFileChanges) {
  const TempFolder folder;
  folder.write("data", "01234567");
  const auto data_at = [&](int offset) {
    return proto::data_of(external_pair("data", offset),
                          ExternalOptions{.base_folder = folder.path()})
        .value();
  };
  // A file that was written a moment ago could change again unseen, so it is not shared yet.
  Memory first = data_at(0);
  for (int tries = 0; tries < 100 && data_at(4).bytes.data() != first.bytes.data() + 4; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    first = data_at(0);
  }
  EXPECT_EQ(data_at(4).bytes.data(), first.bytes.data() + 4);
  std::filesystem::rename(folder.path() / "data", folder.path() / "old");
  folder.write("data", "abcdefgh");
  EXPECT_EQ(as_text(data_at(4).bytes), "efgh");
  EXPECT_EQ(as_text(first.bytes), "0123");
}

TEST(ResolveData, WorksFromAModelThatIsReadByRanges) {
  const TempFolder folder;
  folder.write("data", std::string(100'000, '.') + "0123");
  proto::ModelProto written;
  ASSERT_TRUE(written.ParseFromString(model_with_floats(weights(), 1)));
  *written.mutable_graph()->add_initializer() = external_pair("data", 100'000);
  *written.mutable_graph()->add_initializer() = external_pair("data", 100'001);
  const auto file = folder.write("model.onnx", written.SerializeAsString());
  const OpenOptions by_ranges{.loading = Loading::ranges};

  proto::ModelProto from_view;
  proto::ModelProto from_path;
  ASSERT_TRUE(proto::parse(file, from_path, by_ranges));
  {
    const Model model = Model::open(file, by_ranges).value();
    ASSERT_TRUE(proto::parse(model.view(), from_view));
  }
  for (const proto::ModelProto* model : {&from_view, &from_path}) {
    EXPECT_TRUE(resolved(model->graph().initializer(0)) == weights());
    EXPECT_EQ(resolved(model->graph().initializer(1)), "0123");
    EXPECT_EQ(resolved(model->graph().initializer(2)), "truncated");
  }

  const Model lost = Model::open(file, by_ranges).value();
  folder.write(file, "");
  EXPECT_FALSE(proto::parse(lost.view(), from_view));
}

TEST(ResolveData, NeverTakesTheDataOfAModelThatReplacedThisOne) {
  const TempFolder folder;
  folder.write("data", "0123");
  proto::ModelProto model;
  model.set_doc_string(std::string(20'000, 'd'));
  *model.mutable_graph()->add_initializer() = external_pair("data", 0);
  const auto file = folder.write("model.onnx", model.SerializeAsString());
  ASSERT_TRUE(model.ParseFromFile(file));

  folder.write(file, "");
  folder.write("data", "4567");
  EXPECT_EQ(resolved(model.graph().initializer(0)), "changed");
}

}  // namespace
}  // namespace onnxmap::test
