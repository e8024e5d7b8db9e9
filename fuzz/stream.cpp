#include <cstddef>
#include <random>
#include <span>
#include <string>

#include "driver/target.hpp"
#include "support/stream_agreement.hpp"
#include "views/signatures.hpp"

// The stream reader agrees with the mapped views, however its input is cut.
namespace onnxmap::fuzz {
namespace {

/// Only a stream can read these, so the two splits are held to each other.
void expand_both_ways(std::string_view input, const test::Splitter& splitter) {
  const StreamOptions options{.limits = {.max_stream = 64 << 10}};
  test::FactsHandler whole;
  test::FactsHandler split;
  const Result<void> first =
      test::push_in_pieces(input, whole, options, [&] { return input.size(); });
  const Result<void> second = test::push_in_pieces(input, split, options, splitter);
  if (first && second) {
    require(whole.facts.lines == split.facts.lines, "any split of a compressed stream reads alike");
  } else if (first || second) {
    // libzstd checks a frame's window less strictly when it has the whole frame at once.
    require((first ? second : first).error().code() != ErrorCode::truncated,
            "no split makes a whole stream look cut, or a cut one whole");
  }
}

void stream_in_pieces(std::string_view input) {
  std::minstd_rand random(input.size());
  const std::size_t longest = input.size() % 2 == 0 ? 3 : 200;
  const test::Splitter splitter = [&] { return 1 + random() % longest; };
  if (detail::compression_of(std::as_bytes(std::span(input))) != detail::Compression::none) {
    return expand_both_ways(input, splitter);
  }
  for (const MessageType type : {MessageType::model, other_root(input)}) {
    const std::string difference =
        test::stream_disagreement(input, {.message_type = type}, splitter);
    require(difference.empty(), "both readers agree; " + difference);
  }
}

const Target stream_target{"stream", stream_in_pieces};

}  // namespace
}  // namespace onnxmap::fuzz
