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

using Secret = std::array<std::uint64_t, 3>;

Secret draw_secret() noexcept {
  std::uint64_t seed = std::chrono::steady_clock::now().time_since_epoch().count();
  try {
    std::random_device device;
    seed ^= std::uint64_t{device()} << 32U | device();
  } catch (const std::exception&) {
    seed ^= reinterpret_cast<std::uintptr_t>(&seed);  // A sandbox may deny entropy.
  }
  std::mt19937_64 generator(seed);
  return {generator(), generator(), generator()};
}

constinit std::array<std::atomic<std::uint64_t>, 3> drawn_words{};

/// Racing threads agree word by word. A local static's guard would stay locked in a child that is
/// forked during the draw.
Secret process_secret() noexcept {
  if (drawn_words.back() == 0) [[unlikely]] {
    const Secret offered = draw_secret();
    for (std::size_t i = 0; i < offered.size(); ++i) {
      std::uint64_t none = 0;
      drawn_words[i].compare_exchange_strong(none, offered[i] | 1U);
    }
  }
  return {drawn_words[0], drawn_words[1], drawn_words[2]};
}

}  // namespace

std::uint64_t NameHash::operator()(std::string_view name) const noexcept {
  using platform::fold_product;
  const Secret secret = process_secret();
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
