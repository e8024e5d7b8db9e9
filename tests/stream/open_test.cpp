#include <gtest/gtest.h>

#include <sstream>
#include <string>

#include "base/text.hpp"
#include "support/encode.hpp"
#include "support/stream_agreement.hpp"

namespace onnxmap::test {
namespace {

/// Its payloads are left out, and it is longer than what tells a file's format.
std::string model_with_weights() {
  const std::string tensor = bytes_field(8, "w") + bytes_field(9, std::string(5000, 'x'));
  return bytes_field(6, std::string(600, 'd')) +
         bytes_field(7, bytes_field(5, tensor) + bytes_field(5, tensor)) + bytes_field(2, "me");
}

TEST(OpenStream, GivesTheBytesOrTheErrorOfAFileWhereverItIsCut) {
  const std::string whole = model_with_weights();
  for (std::size_t size = whole.size(); size > 40; size -= size > whole.size() - 9 ? 1 : 37) {
    const std::string content = whole.substr(0, size);
    std::istringstream in(content);
    const Result<Model> streamed = open_stream(in);
    const Result<Model> mapped = Model::open(in_memory(content));
    ASSERT_EQ(streamed.has_value(), mapped.has_value()) << size;
    if (streamed) {
      EXPECT_EQ(detail::as_text(streamed->bytes()), content);
    } else {
      EXPECT_EQ(streamed.error().message(), mapped.error().message());
    }
  }
}

TEST(OpenStream, OpensAnotherMessageAsADocument) {
  const Memory graph = in_memory(bytes_field(2, "name"));
  const StreamOptions options{.message_type = MessageType::graph};
  EXPECT_EQ(open_stream(memory_source(graph), options).error().code(), ErrorCode::invalid_argument);
  const Document document = open_stream_document(memory_source(graph), options).value();
  EXPECT_EQ(document.view().as<GraphView>().value_or(GraphView()).name(), "name");
}

}  // namespace
}  // namespace onnxmap::test
