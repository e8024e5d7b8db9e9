#include "statistics/moments.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "cpu/float_sums.hpp"

namespace onnxmap::test {
namespace {

using measuring::Moments;

// The n whole numbers from a on have the mean a + (n - 1) / 2, and the variance (n * n - 1) / 12.
double deviation_of_a_run(double length) { return std::sqrt((length * length - 1) / 12); }

TEST(Moments, StayAccurateOverBillionsOfElements) {
  constexpr std::size_t block_length = 4096;
  constexpr std::uint64_t blocks = 2'000'000;
  constexpr double start = 1e15;
  std::vector<double> numbers(block_length);
  std::iota(numbers.begin(), numbers.end(), start);
  Moments block = Moments::of(numbers);
  Moments all;
  for (std::uint64_t i = 0; i < blocks; ++i) {
    all.merge(block);
    block.mean += block_length;
  }
  constexpr double count = block_length * static_cast<double>(blocks);
  EXPECT_EQ(all.count, block_length * blocks);
  EXPECT_NEAR(all.mean / (start + (count - 1) / 2), 1, 1e-13);
  EXPECT_NEAR(all.deviation / deviation_of_a_run(count), 1, 1e-9);
}

TEST(Moments, AreTheSameFromVectorsAndFromPortableCode) {
  std::vector<float> floats(1024);
  std::iota(floats.begin(), floats.end(), -24.0F);
  const platform::FloatSums sums =
      platform::sum_float32_blocks(std::as_bytes(std::span(floats)).data(), floats.size());
  std::vector<Moments> results{Moments::of(std::vector<double>(floats.begin(), floats.end()))};
  if (sums.count != 0) results.push_back(Moments::of(sums));
  for (const Moments& found : results) {
    EXPECT_EQ(found.count, 1024U);
    EXPECT_EQ(found.zeros, 1U);
    EXPECT_EQ(found.min, -24);
    EXPECT_EQ(found.max, 999);
    EXPECT_EQ(found.mean, 487.5);
    EXPECT_DOUBLE_EQ(found.deviation, deviation_of_a_run(1024));
  }
}

}  // namespace
}  // namespace onnxmap::test
