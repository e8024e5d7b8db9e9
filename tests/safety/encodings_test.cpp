#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "onnxmap/onnxmap.hpp"
#include "support/random_model.hpp"

namespace onnxmap::test {
namespace {

TEST(Encodings, EveryLegalOneReadsTheSame) {
  const Liberties forms[] = {{},
                             {.shuffle = true},
                             {.split = true},
                             {.repack = true},
                             {.pad = true},
                             {.overwrite = true},
                             {.unknown = true},
                             every_liberty,
                             every_liberty};
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    RandomMessages random(seed);
    const auto types = message_types();
    const MessageType type = seed < 2 * types.size() ? types[seed / 2] : MessageType::model;
    const Tree tree = random.make(type);
    for (const Liberties& form : forms) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", form " << &form - forms);
      const Memory bytes = in_memory(random.encode(tree, type, form));
      const auto document =
          Document::open(bytes, type, {.verify = seed % 2 == 0 ? Verify::eager : Verify::lazy});
      ASSERT_TRUE(document) << document.error().message();
      EXPECT_TRUE(tree_of(document->view()) == tree);
      EXPECT_FALSE(document->damage());
    }
  }
}

}  // namespace
}  // namespace onnxmap::test
