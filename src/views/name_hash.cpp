#include "views/name_hash.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <exception>
#include <random>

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

/// Both halves of the full product, folded together.
std::uint64_t fold_product(std::uint64_t a, std::uint64_t b) noexcept {
  __extension__ using Wide = unsigned __int128;
  const Wide product = static_cast<Wide>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

}  // namespace

std::uint64_t NameHash::operator()(std::string_view name) const noexcept {
  static const Secret secret = draw_secret();
  std::uint64_t state = fold_product(secret[0] ^ name.size(), secret[2]);
  std::array<std::uint64_t, 2> words{};
  for (; name.size() >= sizeof words; name.remove_prefix(sizeof words)) {
    std::memcpy(words.data(), name.data(), sizeof words);
    state = fold_product(words[0] ^ secret[1], words[1] ^ state);
  }
  words = {};
  name.copy(reinterpret_cast<char*>(words.data()), sizeof words);
  return fold_product(fold_product(words[0] ^ secret[1], words[1] ^ state), secret[2]);
}

}  // namespace onnxmap::detail
