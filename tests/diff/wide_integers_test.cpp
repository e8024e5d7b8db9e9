#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <limits>
#include <string>

#include "diff/values.hpp"
#include "onnxmap/onnxmap.hpp"
#include "support/encode.hpp"

namespace onnxmap::test {
namespace {

template <class T>
std::string scalar_tensor(T value) {
  std::string raw;
  for (unsigned shift = 0; shift < 64; shift += 8) {
    raw += static_cast<char>(std::bit_cast<std::uint64_t>(value) >> shift);
  }
  return int_field(2, static_cast<std::int64_t>(data_type_of<T>)) + bytes_field(9, raw);
}

/// A gap of zero stands for equal.
template <class Before, class After>
void expect_gap(Before before, After after, double gap) {
  const std::string first = scalar_tensor(before);
  const std::string second = scalar_tensor(after);
  const TensorDocument a = TensorDocument::open(in_memory(first)).value();
  const TensorDocument b = TensorDocument::open(in_memory(second)).value();
  const diffing::Comparand x{a.view()};
  const diffing::Comparand y{b.view()};
  const ValueDifference found = diffing::compare_values({&x, 1}, {&y, 1}, {}).at(0).value();
  EXPECT_EQ(found.differing, gap != 0 ? 1U : 0U) << before << " and " << after;
  EXPECT_EQ(found.max_abs_difference, gap) << before << " and " << after;
}

TEST(Diff, ComparesWideIntegersExactly) {
  constexpr std::int64_t large = std::int64_t{1} << 62;
  constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  constexpr std::uint64_t all_ones = std::numeric_limits<std::uint64_t>::max();
  expect_gap(large, large + 1, 1);
  expect_gap(-large - 3, -large + 4, 7);
  expect_gap(large + 511, large + 513, 2);  // They round to different doubles.
  expect_gap(least, least + 1, 1);
  expect_gap(least, most, 0x1p64);
  expect_gap(all_ones, all_ones - 5, 5);
  expect_gap(most, static_cast<std::uint64_t>(most), 0);
  expect_gap(most, static_cast<std::uint64_t>(most) + 1, 1);
  expect_gap(std::int64_t{-1}, all_ones, 0x1p64);
  expect_gap(large, 0x1p62, 0);
  expect_gap(large + 1, 0x1p62, 1);
  expect_gap(all_ones, 0x1p64, 1);
  expect_gap(std::int64_t{-1}, -1.0, 0);
  expect_gap(std::int64_t{0}, 0.0, 0);
  expect_gap(std::int64_t{3}, 3.25, 0.25);
}

}  // namespace
}  // namespace onnxmap::test
