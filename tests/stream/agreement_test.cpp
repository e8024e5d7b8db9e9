#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "support/random_model.hpp"
#include "support/stream_agreement.hpp"

namespace onnxmap::test {
namespace {

/// A tensor whose data suits its type and shape, which a random one never does.
void make_sensible(Tree& tensor, RandomMessages& random) {
  const auto type = static_cast<DataType>(1 + random.below(28));
  const unsigned bits = bit_width(type);
  const std::uint64_t count = random.below(20);
  const std::uint64_t size = (count * bits + 7) / 8;
  std::erase_if(tensor.fields, [](const Tree& field) { return field.number != 8; });
  tensor.fields.push_back({.number = 1, .bits = count});
  tensor.fields.push_back({.number = 2, .bits = static_cast<std::uint64_t>(type)});
  if (bits != 0 && random.below(3) == 0) {
    tensor.fields.push_back({.number = 9, .text = std::string(size, 'r')});
    return;
  }
  const bool is_complex = type == DataType::complex64 || type == DataType::complex128;
  const std::uint64_t entries = bits == 2 || bits == 4 ? size : count * (is_complex ? 2 : 1);
  for (std::uint64_t index = 0; index < entries; ++index) {
    tensor.fields.push_back({.number = static_cast<std::uint32_t>(typed_field_of(type)),
                             .bits = random.below(1000),
                             .text = std::string(index % 3, 's')});
  }
}

void mend_tensors(Tree& tree, MessageType type, RandomMessages& random) {
  if (type == MessageType::tensor && random.below(4) != 0) return make_sensible(tree, random);
  for (Tree& child : tree.fields) {
    const auto field = find_field(type, child.number);
    const auto child_type = field ? field->message_type() : std::nullopt;
    if (child_type) mend_tensors(child, *child_type, random);
  }
}

struct Sample {
  explicit Sample(std::uint64_t seed, int depth) : random(seed) {
    using enum MessageType;
    constexpr MessageType roots[] = {model, model, model, graph, node, tensor, sequence, function};
    options.message_type = roots[seed % std::size(roots)];
    Tree tree = random.make(options.message_type, depth);
    mend_tensors(tree, options.message_type, random);
    bytes = random.encode(tree, options.message_type, seed % 5 == 0 ? Liberties() : every_liberty);
  }

  std::string disagreement(std::string_view input) {
    const std::uint64_t longest = std::uint64_t{1} << (3 * random.below(4));
    return stream_disagreement(input, options, [&] { return 1 + random.below(longest); });
  }

  RandomMessages random;
  StreamOptions options;
  std::string bytes;
};

TEST(StreamAgreement, OnRandomMessagesInAnySplit) {
  for (std::uint64_t seed = 0; seed < 160; ++seed) {
    Sample sample(seed, 4);
    ASSERT_TRUE(Document::open(in_memory(sample.bytes), sample.options.message_type))
        << "seed " << seed;
    ASSERT_EQ(sample.disagreement(sample.bytes), "") << "seed " << seed;
  }
}

TEST(StreamAgreement, OnMutatedAndCutMessages) {
  int refused = 0;
  int accepted = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    Sample sample(seed, 3);
    for (int round = 0; round < 8 && !sample.bytes.empty(); ++round) {
      std::string bytes = sample.bytes;
      const std::size_t at = sample.random.below(bytes.size());
      if (round == 0) bytes.resize(at);
      if (round == 1) bytes.erase(at, 1);
      if (round == 2) std::fill(bytes.begin() + static_cast<std::ptrdiff_t>(at), bytes.end(), 0);
      if (round > 2) bytes[at] = static_cast<char>(sample.random.below(256));
      ASSERT_EQ(sample.disagreement(bytes), "") << "seed " << seed << ", round " << round;
      ++(Document::open(in_memory(bytes), sample.options.message_type) ? accepted : refused);
    }
  }
  EXPECT_GT(std::min(refused, accepted), 100);
}

TEST(StreamAgreement, OnTheNestingLimit) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Sample sample(seed, 3);
    sample.options.open.limits.max_nesting = seed % 7;
    ASSERT_EQ(sample.disagreement(sample.bytes), "") << "seed " << seed;
  }
}

}  // namespace
}  // namespace onnxmap::test
