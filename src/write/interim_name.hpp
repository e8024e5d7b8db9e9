#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

// While a data file's name changes hands, a copy of the new data has that name with a suffix.
namespace onnxmap::write {

inline constexpr std::string_view interim_mark = ".onnxmap-";

inline std::string interim_suffix(std::uint64_t number) {
  return detail::concat(interim_mark, number);
}

/// The name that an interim one stands in for. Nothing for any other name.
inline std::optional<std::string_view> lasting_name_of(std::string_view name) noexcept {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (stem.size() == name.size() || !stem.ends_with(interim_mark)) return std::nullopt;
  return stem.substr(0, stem.size() - interim_mark.size());
}

}  // namespace onnxmap::write
