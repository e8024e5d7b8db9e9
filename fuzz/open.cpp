#include "driver/target.hpp"
#include "onnxmap/document.hpp"
#include "support/exercise.hpp"

// Opens in both modes and reads everything. Verifying first may not change any answer.
namespace onnxmap::fuzz {
namespace {

void open_both_ways(std::string_view input) {
  const Memory bytes = test::in_memory(input);
  for (const MessageType type : {MessageType::model, other_root(input)}) {
    const Result<Document> eager = Document::open(bytes, type);
    const Result<Document> lazy = Document::open(bytes, type, {.verify = Verify::lazy});
    require(lazy || !eager, "what opens verified also opens lazily");
    if (!eager) {
      require(eager.error().offset().value_or(0) <= input.size(), "damage lies in the input");
    }
    if (!lazy) continue;
    const std::uint64_t digest = test::Exercise(*lazy).digest();
    require(lazy->verify().has_value() == eager.has_value(), "verifying later finds the same");
    if (eager) require(test::Exercise(*eager).digest() == digest, "both modes read the same");
  }
}

const Target open_target{"open", open_both_ways};

}  // namespace
}  // namespace onnxmap::fuzz
