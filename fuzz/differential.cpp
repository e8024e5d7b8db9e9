#include <algorithm>
#include <string>

#include "driver/target.hpp"
#include "onnxmap/check.hpp"
#include "support/compare.hpp"

// Onnxmap and libprotobuf accept the same bytes and read the same values from them, but for the
// differences that docs/cpp.md lists.
namespace onnxmap::fuzz {
namespace {

bool is_taken_for_a_tensor(std::string_view input) {
  onnx::TensorProto tensor;
  tensor.ParseFromArray(input.data(), static_cast<int>(input.size()));
  const Result<Document> model = Document::open(test::in_memory(input), MessageType::model);
  return tensor.has_data_type() && !model && model.error().code() == ErrorCode::wrong_format;
}

void compare_with_libprotobuf(std::string_view input) {
  const test::pb::LogSilencer silence;
  for (const MessageType type : {MessageType::model, other_root(input)}) {
    for (const Verify verify : {Verify::eager, Verify::lazy}) {
      const std::string found = test::disagreement(input, type, verify);
      require(found.empty() || (type == MessageType::model && is_taken_for_a_tensor(input)), found);
    }
    const Result<Document> ours = Document::open(test::in_memory(input), type);
    if (!ours) continue;
    const bool damaged =
        std::ranges::count(check(*ours), FindingCode::damaged, &Finding::code) != 0;
    const bool parsed =
        test::new_reference(type)->ParseFromArray(input.data(), static_cast<int>(input.size()));
    require(damaged != parsed, "check finds the damage that open leaves to decoding");
  }
}

const Target differential_target{"differential", compare_with_libprotobuf};

}  // namespace
}  // namespace onnxmap::fuzz
