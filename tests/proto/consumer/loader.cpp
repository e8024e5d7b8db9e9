// A loader in the manner of those that exist: C++11, with no word of onnxmap. It takes a model's
// path, and its standard headers come with protobuf's, as many loaders' do.
namespace onnx {
class NodeProto;
enum AttributeProto_AttributeType : int;
}  // namespace onnx

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <fstream>
#include <sstream>

#ifdef ONNX_NAMESPACE
namespace ONNX_NAMESPACE {
class NodeProto;
}
#endif

template <class Anything>
std::string text_of(const Anything& anything) {
  std::ostringstream out;
  out << anything;
  return out.str();
}

#include "onnx/onnx_pb.h"

namespace ONNX_NAMESPACE {
class TensorProto;
/// Only its argument leads `text_of` to it.
std::ostream& operator<<(std::ostream& out, const NodeProto& node) { return out << node.op_type(); }
}  // namespace ONNX_NAMESPACE

using ONNX_NAMESPACE::TensorProto;

static bool read(const char* path, google::protobuf::Message* message) {
  std::ifstream file(path, std::ios::binary);
  google::protobuf::io::IstreamInputStream input(&file);
  google::protobuf::io::CodedInputStream coded(&input);
#if GOOGLE_PROTOBUF_VERSION >= 3011000
  coded.SetTotalBytesLimit(INT_MAX);
#endif
  return message->ParseFromCodedStream(&coded);
}

static std::size_t size_of(const std::string& bytes) { return bytes.size(); }

static bool reads_raw_data(const TensorProto& tensor) {
  const std::string& bound = tensor.raw_data();
  std::string copied = tensor.raw_data();
  const std::string constructed(tensor.raw_data());
  copied = tensor.has_raw_data() ? tensor.raw_data() : constructed;
  copied.assign(tensor.raw_data());
  const std::vector<char> bytes(tensor.raw_data().begin(), tensor.raw_data().end());
  const std::istringstream stream(tensor.raw_data());
  TensorProto other;
  other.set_raw_data(tensor.raw_data());
  *other.mutable_raw_data() = tensor.raw_data();
  other.add_string_data(tensor.raw_data());
  other.set_name(tensor.raw_data());
  delete other.release_raw_data();
  return copied == bound && stream.str() == other.name() &&
         bytes.size() == size_of(tensor.raw_data()) &&
         memcmp(&tensor.raw_data()[0], tensor.raw_data().c_str(), bound.length()) == 0;
}

static bool reads_its_own_text(const ONNX_NAMESPACE::NodeProto& node) {
  ONNX_NAMESPACE::NodeProto again;
  std::string text;
  google::protobuf::TextFormat::PrintFieldValueToString(
      node, node.GetDescriptor()->FindFieldByName("op_type"), -1, &text);
  std::string json;
  return google::protobuf::TextFormat::ParseFromString("op_type: " + text, &again) &&
         google::protobuf::util::MessageToJsonString(again, &json).ok() &&
         json == "{\"opType\":" + text + "}";
}

int main(int argc, char** argv) {
  GOOGLE_PROTOBUF_VERIFY_VERSION;
  ONNX_NAMESPACE::ModelProto model;
  if (argc != 2 || !read(argv[1], &model)) return 2;

  std::map<int, int> tensors_by_type;
  int misaligned = 0;
  for (const TensorProto& tensor : model.graph().initializer()) {
    misaligned += reinterpret_cast<uintptr_t>(tensor.raw_data().data()) % 16 != 0;
    const google::protobuf::RepeatedField<google::protobuf::int64>& dims = tensor.dims();
    if (!reads_raw_data(tensor) || std::count(dims.begin(), dims.end(), 0) != 0) return 1;
    ++tensors_by_type[tensor.data_type()];
  }
  const TensorProto::DataType& by_address = TensorProto::FLOAT;

  auto& nodes = *model.mutable_graph()->mutable_node();
  using Node = ONNX_NAMESPACE::NodeProto;
  std::sort(nodes.begin(), nodes.end(),
            [](const Node& a, const Node& b) { return a.op_type() < b.op_type(); });
  if (!reads_its_own_text(nodes[0])) return 1;
  std::cout << tensors_by_type[by_address] << ' ' << TensorProto::DataType_Name(by_address);
  for (const Node& node : nodes) std::cout << ' ' << text_of(node);
  std::cout << ", " << misaligned << " misaligned" << std::endl;
  google::protobuf::ShutdownProtobufLibrary();

#ifdef USE
  USE;
#endif
  return 0;
}
