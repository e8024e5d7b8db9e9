#include "onnxmap/check.hpp"

#include <algorithm>
#include <vector>

#include "driver/target.hpp"
#include "onnxmap/onnxmap.hpp"
#include "support/encode.hpp"

// Whatever `check` finds nothing in can be read, and what it says is safe to print.
namespace onnxmap::fuzz {
namespace {

void require_readable(const TensorView& tensor) {
  if (tensor.data_type() == DataType::string) {
    return require(tensor.strings().has_value(), "checked strings can be read");
  }
  std::vector<std::byte> bytes(tensor.byte_size().value());
  require(tensor.copy_bytes(bytes).has_value(), "a checked tensor can be read");
}

void check_and_read(std::string_view input) {
  const Memory bytes = test::in_memory(input);
  OpenOptions options{.verify = Verify::lazy};
  options.external.resolver = [&](std::string_view /*location*/) { return Result<Memory>(bytes); };
  for (const MessageType type : {MessageType::model, other_root(input)}) {
    const Result<Document> document = Document::open(bytes, type, options);
    if (!document) continue;
    const std::vector<Finding> findings = check(*document);
    for (const Finding& finding : findings) {
      require(!name_of(finding.code).empty() && is_utf8(finding.message) &&
                  std::ranges::none_of(finding.message, [](unsigned char c) { return c < ' '; }),
              "a finding is one line of text");
    }
    if (!findings.empty()) continue;
    for (const FoundTensor& found : AllTensors(document->view())) require_readable(found.tensor);
    require(!document->damage(), "a checked document has no damage");
  }
}

const Target check_target{"check", check_and_read};

}  // namespace
}  // namespace onnxmap::fuzz
