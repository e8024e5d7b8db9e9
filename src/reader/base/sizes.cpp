#include "base/sizes.hpp"

#include <algorithm>
#include <charconv>
#include <string>
#include <system_error>

namespace onnxmap::detail {

namespace {

std::optional<std::uint64_t> bytes_in_unit(std::string_view text) {
  const std::string unit = lower_case(text.substr(text.starts_with(' ') ? 1 : 0));
  if (text.empty() || unit == "b") return 1;
  std::uint64_t decimal = 1;
  std::uint64_t binary = 1;
  for (const char* prefix : {"k", "m", "g", "t"}) {
    decimal *= 1000;
    binary *= 1024;
    if (unit == concat(prefix, "b")) return decimal;
    if (unit == concat(prefix, "ib")) return binary;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> parse_size(std::string_view text) {
  const std::size_t unit_start = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<std::uint64_t> unit = bytes_in_unit(text.substr(unit_start));
  std::string digits(text.substr(0, unit_start));
  std::size_t decimals = 0;
  if (const std::size_t point = digits.find('.'); point != std::string::npos && unit > 1U) {
    decimals = digits.erase(point, 1).size() - point;
  }
  std::uint64_t size = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result parsed = std::from_chars(digits.data(), end, size);
  if (!unit || parsed.ec != std::errc() || parsed.ptr != end ||
      size > std::numeric_limits<std::uint64_t>::max() / *unit) {
    return std::nullopt;
  }
  for (size *= *unit; decimals != 0; --decimals) size /= 10;
  return size;
}

}  // namespace onnxmap::detail
