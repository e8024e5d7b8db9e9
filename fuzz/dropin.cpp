#include <functional>
#include <string>

#include "driver/target.hpp"
#include "onnxmap/proto.hpp"
#include "onnxmap/reflection.hpp"
#include "proto/twin/twin.hpp"

// One program sees the same on the drop-in as on libprotobuf: in parsing, reading, printing and
// serializing, and after edits that the input chooses.
namespace onnxmap::fuzz {
namespace {

/// A long string first makes the stream too long for one window, which ends inside the input.
void read_as_a_long_stream(const std::string& bytes) {
  const std::size_t before = (std::size_t{128} << 10U) - 4 - bytes.size() / 2 % 4096;
  proto::ModelProto padding;
  padding.set_doc_string(std::string(before, 'd'));
  const std::string found = test::twins_differ(&test::Twin::read_stream, "onnx.ModelProto",
                                               padding.SerializeAsString() + bytes);
  require(found.empty(), found);
}

void compare_the_twins(std::string_view input) {
  const std::string bytes(input);
  read_as_a_long_stream(bytes);
  for (const MessageType root : {MessageType::model, MessageType::tensor, other_root(input)}) {
    const std::string type = "onnx." + std::string(name_of(root));
    std::string found = test::twins_differ(&test::Twin::read, type, bytes);
    require(found.empty(), found);
    found = test::twins_differ(&test::Twin::edit_randomly, type, bytes,
                               std::hash<std::string>{}(bytes), 8);
    require(found.empty(), found);
  }
}

const Target dropin_target{"dropin", compare_the_twins};

}  // namespace
}  // namespace onnxmap::fuzz
