#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "onnxmap/check.hpp"
#include "onnxmap/onnxmap.hpp"
#include "safety/models.hpp"
#include "support/random_model.hpp"

namespace onnxmap::test {
namespace {

using testing::AnyOf;

/// Where the top-level records end. A tensor's segment knows no field that a model has, bar one
/// number, so it gives the rest back as they are.
std::set<std::size_t> record_ends(const std::string& bytes) {
  const Document flat = Document::open(in_memory(bytes), MessageType::segment).value();
  std::set<std::size_t> ends;
  for (const UnknownField& each : flat.view().unknown_fields()) {
    const auto begin = static_cast<std::size_t>(each.record.data() - flat.bytes().data());
    ends.insert({begin, begin + each.record.size()});
  }
  return ends;
}

TEST(Cuts, PassOpenAndCheckOnlyIfOptionalRecordsWereLost) {
  std::size_t passed = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    RandomMessages random(seed);
    const std::string extras = bytes_field(6, "doc") + bytes_field(14, bytes_field(1, "key"));
    const Model whole =
        Model::open(
            in_memory(model_around(bytes_field(7, chain_graph(1 + random.below(4)))) + extras))
            .value();
    Liberties form = seed == 0 ? Liberties() : every_liberty;
    // A later record of a graph is optional by its nature, and so is a later `ir_version`.
    form.split = form.overwrite = false;
    const std::string bytes = random.encode(tree_of(whole.view()), MessageType::model, form);
    const std::set<std::size_t> ends = record_ends(bytes);

    for (std::size_t size = 0; size <= bytes.size(); ++size) {
      const Verify verify = seed % 2 == 0 ? Verify::eager : Verify::lazy;
      const auto model = Model::open(in_memory(bytes.substr(0, size)), {.verify = verify});
      if (!model || !check(*model).empty()) {
        ASSERT_LT(size, bytes.size()) << "seed " << seed;
        continue;
      }
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", size " << size);
      EXPECT_TRUE(ends.contains(size) || size == bytes.size());
      EXPECT_EQ(model->ir_version(), 10);
      EXPECT_EQ(model->opset_import(0).version(), 21);
      EXPECT_TRUE(tree_of(model->graph()) == tree_of(whole.graph()));
      passed += size < bytes.size() ? 1 : 0;
    }
  }
  EXPECT_GT(passed, 0U);
}

TEST(Cuts, AreNeverTakenForAnotherFormat) {
  const std::string graph = bytes_field(7, chain_graph(2));
  std::vector<std::string> models;
  // These put the signature of some other format at its very offset.
  for (const char* producer : {"ORTModule", "TFL3 converter", "four{\"a\""}) {
    models.push_back(model_around(bytes_field(2, producer) + graph));
  }
  models.push_back(model_around(
      bytes_field(6, std::string(251, ' ') + "mustard" + std::string(300, ' ')) + graph));
  ASSERT_EQ(models.back().find("ustar"), 257U);
  models.push_back(bytes_field(8, "h\1" + bytes_field(1, std::string(86, 'x'))) + graph);
  ASSERT_TRUE(models.back().starts_with("BZh"));
  models.push_back(bytes_field(6, std::string(100, 't')) + graph);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    RandomMessages random(seed);
    models.push_back(random.encode(random.make(MessageType::model, 2), MessageType::model,
                                   {.shuffle = true, .pad = seed % 2 == 0}));
  }

  for (const std::string& bytes : models) {
    ASSERT_TRUE(Model::open(in_memory(bytes)));
    for (std::size_t size = 1; size < std::min<std::size_t>(bytes.size(), 600); ++size) {
      const auto model = Model::open(in_memory(bytes.substr(0, size)));
      if (model) continue;
      ASSERT_THAT(model.error().code(), AnyOf(ErrorCode::truncated, ErrorCode::no_graph))
          << model.error().message();
    }
  }
}

TEST(Damage, OfOneBitIsNeverTakenForAnotherFormat) {
  const std::string bytes = model_around(bytes_field(2, "pytorch") + bytes_field(3, "2.1") +
                                         bytes_field(7, chain_graph(3)));
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::string damaged = bytes;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
    const auto model = Model::open(in_memory(damaged));
    if (model) continue;
    ASSERT_THAT(model.error().code(),
                AnyOf(ErrorCode::truncated, ErrorCode::no_graph, ErrorCode::malformed))
        << "bit " << bit << ": " << model.error().message();
  }
}

TEST(Damage, IsNamedInLazyModeToo) {
  const auto open_lazily = [](const std::string& bytes) {
    return Model::open(in_memory(bytes), {.verify = Verify::lazy});
  };
  const std::string indices = int_field(1, 2) + int_field(2, 7) + bytes_field(7, "\x08\x01");
  for (const std::string& bytes :
       {indices, std::string("GGUF\3\0\0\0", 8), std::string("<!DOCTYPE html>")}) {
    EXPECT_EQ(open_lazily(bytes).error().code(), ErrorCode::wrong_format);
  }
  const Model padded =
      open_lazily(model_around(bytes_field(7, chain_graph(1))) + std::string(9, '\0')).value();
  EXPECT_EQ(padded.verify().error().code(), ErrorCode::zero_padded);
  ASSERT_EQ(check(padded).size(), 1U);
  EXPECT_EQ(check(padded)[0].code, FindingCode::damaged);
}

}  // namespace
}  // namespace onnxmap::test
