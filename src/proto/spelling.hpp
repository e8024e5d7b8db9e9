#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxmap/error.hpp"

// What protobuf's text form and its JSON share: how numbers and characters are spelled, whatever
// the locale, and a place in the text that is being read.
namespace onnxmap::proto::detail {

/// With as few digits as always survive, or else with as many as always identify the number.
std::string real_text(float number);
std::string real_text(double number);

/// Of a decimal number, with an optional sign, fraction and exponent.
std::optional<double> real_in(std::string_view text);
/// Beyond the largest float, it is infinite.
float narrowed(double number) noexcept;

std::optional<std::uint64_t> digits_in(std::string_view text, int base) noexcept;

/// Nothing if the type cannot hold it.
template <std::integral T>
std::optional<T> with_sign(std::optional<std::uint64_t> magnitude, bool is_negative) noexcept {
  const auto most = static_cast<std::uint64_t>(std::numeric_limits<T>::max());
  if (!magnitude || (is_negative && !std::is_signed_v<T>)) return std::nullopt;
  if (*magnitude > most + (is_negative ? 1 : 0)) return std::nullopt;
  return static_cast<T>(is_negative ? 0 - *magnitude : *magnitude);
}

void append_utf8(std::string& out, std::uint32_t code_point);

class TextCursor {
 public:
  explicit TextCursor(std::string_view text) noexcept : text_(text), rest_(text) {}

  bool at_end() const noexcept { return rest_.empty(); }
  /// NUL at the end.
  char peek() const noexcept { return at_end() ? '\0' : rest_.front(); }
  std::string_view rest() const noexcept { return rest_; }

  std::string_view take(std::size_t count) noexcept {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool take_if(std::string_view start) noexcept {
    return rest_.starts_with(start) && !take(start.size()).empty();
  }
  std::string_view take_any_of(std::string_view letters,
                               std::size_t most = std::string_view::npos) noexcept {
    return take(std::min(rest_.substr(0, most).find_first_not_of(letters), most));
  }
  /// What follows `\u`: four digits, and after a high surrogate the escape of a low one.
  std::optional<std::uint32_t> take_utf16() noexcept;

  /// With the line and the column that it has reached.
  Error error(std::string_view reason) const;

 private:
  std::string_view text_;
  std::string_view rest_;
};

inline constexpr std::string_view hexadecimal_digits = "0123456789abcdefABCDEF";
inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace onnxmap::proto::detail
