// What stands in for a compiler's builtins and for `fnmatch`, against those where they exist.
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "cpu/arithmetic.hpp"
#include "platform/portable/glob.hpp"

#ifdef __GLIBC__
#include <fnmatch.h>
#endif

namespace onnxmap::test {
namespace {

namespace portable = platform::portable;

#if defined(__GNUC__) && defined(__SIZEOF_INT128__)

template <class A, class B, class Out>
void expect_same_overflows(std::uint64_t x, std::uint64_t y) {
  const auto a = static_cast<A>(x);
  const auto b = static_cast<B>(y);
  Out ours{};
  Out theirs{};
  EXPECT_EQ(portable::multiply_overflows(a, b, ours), __builtin_mul_overflow(a, b, &theirs));
  EXPECT_EQ(ours, theirs) << a << " * " << b;
  EXPECT_EQ(portable::add_overflows(a, b, ours), __builtin_add_overflow(a, b, &theirs));
  EXPECT_EQ(ours, theirs) << a << " + " << b;
}

TEST(Fallbacks, ArithmeticAgreesWithTheBuiltins) {
  std::vector<std::uint64_t> edges{0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F};
  for (const unsigned bit : {0U, 1U, 16U, 31U, 32U, 33U, 62U, 63U}) {
    const std::uint64_t power = std::uint64_t{1} << bit;
    edges.insert(edges.end(), {power - 1, power, power + 1, 0 - power, ~power});
  }
  for (const std::uint64_t x : edges) {
    EXPECT_EQ(portable::swap_bytes(x), __builtin_bswap64(x));
    for (const std::uint64_t y : edges) {
      expect_same_overflows<std::uint64_t, std::uint64_t, std::uint64_t>(x, y);
      expect_same_overflows<std::int64_t, std::int64_t, std::int64_t>(x, y);
      expect_same_overflows<std::uint64_t, std::int64_t, std::uint64_t>(x, y);
      expect_same_overflows<std::uint64_t, std::int32_t, std::int64_t>(x, y);
      expect_same_overflows<std::int64_t, std::uint32_t, std::uint32_t>(x, y);
      const __uint128_t product = __uint128_t{x} * y;
      EXPECT_EQ(portable::fold_product(x, y), static_cast<std::uint64_t>(product ^ product >> 64U));
    }
  }
}

#endif

TEST(Fallbacks, GlobsFollowPosix) {
  EXPECT_TRUE(portable::fits_glob("layers/10.weight", "*[[:digit:]].w?ight"));
  EXPECT_TRUE(portable::fits_glob("a[0]", "a\\[[!1-9]]"));
  EXPECT_FALSE(portable::fits_glob("Weight", "w*"));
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
    ASSERT_EQ(portable::fits_glob(text, glob), fits) << text << " against " << glob;
    matches += fits ? 1 : 0;
  }
  EXPECT_GT(matches, 1000);
}

#endif

}  // namespace
}  // namespace onnxmap::test
