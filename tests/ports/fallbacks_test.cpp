// What stands in for a compiler's builtins and for `fnmatch`, against those where they exist.
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "cpu/arithmetic.hpp"
#include "extract/glob.hpp"

#ifdef __GLIBC__
#include <fnmatch.h>
#endif

namespace onnxmap::test {
namespace {

#if defined(__GNUC__) && defined(__SIZEOF_INT128__)

TEST(Fallbacks, ArithmeticAgreesWithTheBuiltins) {
  std::vector<std::uint64_t> edges{0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F};
  for (const unsigned bit : {0U, 1U, 16U, 31U, 32U, 33U, 62U, 63U}) {
    const std::uint64_t power = std::uint64_t{1} << bit;
    edges.insert(edges.end(), {power - 1, power, power + 1, 0 - power, ~power});
  }
  for (const std::uint64_t x : edges) {
    for (const std::uint64_t y : edges) {
      const auto [high, low] = platform::multiply_portably(x, y);
      EXPECT_TRUE((__uint128_t{high} << 64U | low) == __uint128_t{x} * y) << x << " * " << y;
    }
  }
}

#endif

TEST(Fallbacks, GlobsFollowPosix) {
  EXPECT_TRUE(detail::fits_glob("layers/10.weight", "*[[:digit:]].w?ight"));
  EXPECT_TRUE(detail::fits_glob("a[0]", "a\\[[!1-9]]"));
  EXPECT_FALSE(detail::fits_glob("Weight", "w*"));
}

#ifdef __GLIBC__

TEST(Fallbacks, GlobsAgreeWithFnmatch) {
  const std::vector<std::string> pieces{"a",      "b",    "1",    "/",     "*",           "*",
                                        "?",      "]",    "\\*",  "\\[",   "[ab]",        "[!a]",
                                        "[^0-9]", "[]a]", "[a-]", "[\\]]", "[[:alpha:]1]"};
  std::mt19937 random(1);
  int matches = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string glob;
    std::string text;
    for (auto count = random() % 5; count != 0; --count) glob += pieces[random() % pieces.size()];
    for (auto count = random() % 5; count != 0; --count) text += "ab1/*[]-"[random() % 8];
    const bool fits = ::fnmatch(glob.c_str(), text.c_str(), 0) == 0;
    ASSERT_EQ(detail::fits_glob(text, glob), fits) << text << " against " << glob;
    matches += fits ? 1 : 0;
  }
  EXPECT_GT(matches, 1000);
}

#endif

}  // namespace
}  // namespace onnxmap::test
