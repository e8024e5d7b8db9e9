#include "views/name_hash.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <exception>
#include <random>

#include "cpu/arithmetic.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/wire.hpp"

namespace onnxmap::detail {

namespace {

std::uint64_t draw_word() noexcept {
  const std::uint64_t now = std::chrono::steady_clock::now().time_since_epoch().count();
  try {
    std::random_device device;
    return now ^ (std::uint64_t{device()} << 32U | device());
  } catch (const std::exception&) {
    // A sandbox may deny entropy.
    return (now ^ reinterpret_cast<std::uintptr_t>(&now)) * 0x9E3779B97F4A7C15U;
  }
}

/// Racing threads agree word by word. A local static's guard would stay locked in a child that is
/// forked during the draw.
std::array<std::uint64_t, 3> process_secret() noexcept {
  static constinit std::array<std::atomic<std::uint64_t>, 3> words{};
  for (std::size_t i = 0; words.back() == 0; ++i) {
    std::uint64_t none = 0;
    words[i].compare_exchange_strong(none, draw_word() | 1U);
  }
  return {words[0], words[1], words[2]};
}

std::uint64_t fold_product(std::uint64_t a, std::uint64_t b) noexcept {
  const auto [high, low] = platform::multiply(a, b);
  return high ^ low;
}

}  // namespace

std::uint64_t NameHash::operator()(std::string_view name) const noexcept {
  const std::array secret = process_secret();
  std::uint64_t state = fold_product(secret[0] ^ name.size(), secret[2]);
  const auto absorb = [&](std::uint64_t first, std::uint64_t second) {
    state = fold_product(first ^ secret[1], second ^ state);
  };
  // Reads overlap near the end, which is harmless since the length went in first.
  const Bytes bytes = std::as_bytes(std::span(name));
  const auto word = [&](std::size_t at) { return load_little_endian<std::uint64_t>(&bytes[at]); };
  if (bytes.size() >= 8) {
    std::size_t at = 0;
    for (; bytes.size() - at > 16; at += 16) absorb(word(at), word(at + 8));
    absorb(word(std::min(at, bytes.size() - 8)), word(bytes.size() - 8));
  } else {
    std::uint64_t all = 0;
    for (const std::byte byte : bytes) all = all << 8U | std::to_integer<std::uint64_t>(byte);
    absorb(all, 0);
  }
  return fold_product(state, secret[2]);
}

}  // namespace onnxmap::detail
