#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <string>

#include "onnxmap/proto/bridge.hpp"
#include "support/encode.hpp"
#include "support/temp_folder.hpp"

// GoogleTest declares this and never uses it, which the linter takes for a slip beside our own.
using GoogleTestsMessageLite = proto2::MessageLite;

namespace onnxmap::test {
namespace {

using testing::HasSubstr;

Error refusal(bool succeeded) {
  EXPECT_FALSE(succeeded);
  return proto::last_error().value_or(Error(ErrorCode::unsupported, "no error was kept"));
}

TEST(ProtoFailures, NameTheFileTheCauseAndThePlace) {
  const TempFolder folder;
  proto::ModelProto model;
  const std::string damaged =
      bytes_field(7, bytes_field(1, "") + bytes_field(1, tag(3, 2) + "\x09"));
  const Error error = refusal(model.ParseFromFile(folder.write("damaged.onnx", damaged)));
  EXPECT_EQ(error.code(), ErrorCode::malformed);
  EXPECT_EQ(error.field_path(), "graph.node[1].name");
  EXPECT_EQ(error.offset(), 6U);
  EXPECT_THAT(proto::last_error_message(), HasSubstr("damaged.onnx"));

  EXPECT_EQ(refusal(model.ParseFromFile(folder.path() / "none")).code(), ErrorCode::not_found);
  EXPECT_EQ(refusal(model.ParseFromString(damaged.substr(0, 5))).code(), ErrorCode::truncated);
  EXPECT_EQ(refusal(model.ParseFromString("version https://git-lfs.github.com/spec/v1\n")).code(),
            ErrorCode::lfs_pointer);
  EXPECT_EQ(refusal(model.ParseFromArray("", -1)).code(), ErrorCode::invalid_argument);
}

TEST(ProtoFailures, IncludeDamageInsideWeights) {
  proto::ModelProto model;
  const std::string ragged = bytes_field(7, bytes_field(5, bytes_field(7, "\x01\x80")));
  EXPECT_EQ(refusal(model.ParseFromString(ragged)).field_path(), "graph.initializer[0].int64_data");
}

TEST(ProtoFailures, IncludeTheLimitsThatTheCallerSet) {
  const std::string bytes = int_field(1, 8) + bytes_field(7, bytes_field(1, ""));
  proto::ModelProto model;
  const auto parse_within = [&](int limit) {
    proto::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(bytes.data()), 6);
    in.SetTotalBytesLimit(limit);
    return model.ParseFromCodedStream(&in);
  };
  EXPECT_TRUE(parse_within(6));
  EXPECT_EQ(refusal(parse_within(2)).code(), ErrorCode::limit_exceeded);
  EXPECT_EQ(proto::parse(in_memory(bytes), model, {.limits = {.max_nesting = 1}}).error().code(),
            ErrorCode::limit_exceeded);
}

TEST(ProtoFailures, IncludeThoseOfStreams) {
  proto::ModelProto model;
  proto::io::ArrayInputStream two_bytes("\x08\x01", 2);
  EXPECT_EQ(refusal(model.ParseFromBoundedZeroCopyStream(&two_bytes, 3)).code(),
            ErrorCode::truncated);
  std::ifstream unopened(TempFolder().path() / "none");
  EXPECT_EQ(refusal(model.ParseFromIstream(&unopened)).code(), ErrorCode::io_error);
  EXPECT_THAT(proto::last_error_message(), HasSubstr("not open"));
  EXPECT_EQ(refusal(model.ParseFromFileDescriptor(-1)).code(), ErrorCode::io_error);

  proto::io::FileInputStream closed(-1);
  bool clean_end = true;
  EXPECT_FALSE(proto::util::ParseDelimitedFromZeroCopyStream(&model, &closed, &clean_end));
  EXPECT_FALSE(clean_end);

  model.set_ir_version(8);
  const int descriptor = ::open("/dev/full", O_WRONLY);
  EXPECT_THAT(refusal(model.SerializeToFileDescriptor(descriptor)).message(),
              HasSubstr("No space"));
  proto::io::FileOutputStream full(descriptor);
  EXPECT_TRUE(model.SerializeToZeroCopyStream(&full));
  EXPECT_FALSE(full.Close());
  EXPECT_EQ(full.GetErrno(), ENOSPC);
}

TEST(ProtoFailures, OfALongStreamNameTheCauseAndTheOffset) {
  const auto refusal_of = [](const std::string& bytes) {
    std::istringstream in(bytes);
    return refusal(proto::ModelProto().ParseFromIstream(&in));
  };
  const std::string start = int_field(1, 8) + bytes_field(6, std::string(300'000, 'd'));
  const Error damaged = refusal_of(start + bytes_field(7, tag(1, 7)));
  EXPECT_EQ(damaged.code(), ErrorCode::malformed);
  EXPECT_EQ(damaged.offset(), start.size() + 2);
  EXPECT_EQ(refusal_of(start + bytes_field(7, tag(1, 2) + "\x09")).code(), ErrorCode::malformed);
  EXPECT_EQ(refusal_of(start + tag(7, 2) + "\x09").code(), ErrorCode::truncated);
  EXPECT_EQ(refusal_of(start.substr(0, 200'000)).code(), ErrorCode::truncated);
  EXPECT_EQ(refusal_of("PK\3\4" + start).code(), ErrorCode::wrong_format);
  // No room is made for a length that is only claimed.
  const std::string boast = tag(6, 2) + varint(std::uint64_t{1} << 60U);
  EXPECT_EQ(refusal_of(start + boast + start).code(), ErrorCode::truncated);
}

TEST(ProtoFailures, InTextNameTheLineAndTheColumn) {
  proto::ModelProto model;
  EXPECT_EQ(refusal(proto::TextFormat::ParseFromString("graph {\n nod {} }", &model)).message(),
            "line 2, column 5: onnx.GraphProto has no field 'nod'");
  model.set_ir_version(3);
  EXPECT_EQ(proto::util::JsonStringToMessage(R"({"irVersion": 4 "x"})", &model).message(),
            "line 1, column 17: expected ',' or '}'");
  EXPECT_EQ(model.ir_version(), 3);

  std::string text;
  std::string json;
  for (int level = 0; level < 10'000; ++level) {
    text += "sequence_type { elem_type { ";
    json += R"({"sequenceType": {"elemType": )";
  }
  proto::TypeProto type;
  EXPECT_THAT(refusal(proto::TextFormat::ParseFromString(text, &type)).message(),
              HasSubstr("deep"));
  EXPECT_THAT(proto::util::JsonStringToMessage(json, &type).message(), HasSubstr("deep"));
}

TEST(ProtoDeathTest, ABadIndexOrTypeStopsTheProgram) {
  proto::NodeProto node;
  node.add_input("x");
  EXPECT_DEATH(node.input(1), "index 1 is outside a list of 1");
  EXPECT_DEATH(node.mutable_attribute(-1), "index -1 is outside a list of 0");
  EXPECT_DEATH(node.mutable_input()->DeleteSubrange(1, 1), "passes the end");
  EXPECT_DEATH(proto::TensorProto().dims(0), "index 0");
  EXPECT_DEATH(node.MergeFrom(proto::TensorProto()), "another type");
}

}  // namespace
}  // namespace onnxmap::test
