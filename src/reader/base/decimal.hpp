#pragma once

#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <system_error>

namespace onnxmap::detail {

/// Digits alone, and no more than a file can be long.
inline std::optional<std::uint64_t> decimal(std::string_view text) noexcept {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, number);
  constexpr std::uint64_t most = std::numeric_limits<std::int64_t>::max();
  if (failure != std::errc() || stop != end || number > most) return std::nullopt;
  return number;
}

}  // namespace onnxmap::detail
