#include "proto/spelling.hpp"

#include <array>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"

namespace onnxmap::proto::detail {

namespace {

template <std::floating_point Real>
std::string shortest_text(Real number) {
  if (std::isnan(number)) return "nan";
  if (std::isinf(number)) return number < 0 ? "-inf" : "inf";
  std::array<char, 40> digits{};
  const auto print = [&](int precision) {
    std::snprintf(digits.data(), digits.size(), "%.*g", precision, static_cast<double>(number));
  };
  print(std::numeric_limits<Real>::digits10);
  const bool survives =
      sizeof(Real) == sizeof(float)
          ? std::strtof(digits.data(), nullptr) == number && std::fpclassify(number) != FP_SUBNORMAL
          : std::strtod(digits.data(), nullptr) == number;
  if (!survives) print(std::numeric_limits<Real>::max_digits10);

  // The locale chooses the decimal point, and it may take several bytes.
  std::string text = digits.data();
  constexpr const char* numerals = "0123456789+-e";
  if (const std::size_t point = text.find_first_not_of(numerals); point != std::string::npos) {
    text.replace(point, text.find_first_of(numerals, point) - point, ".");
  }
  return text;
}

}  // namespace

std::string real_text(float number) { return shortest_text(number); }
std::string real_text(double number) { return shortest_text(number); }

// Not every standard library has `from_chars` for these.
std::optional<double> real_in(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) {
    return std::nullopt;
  }
  std::string local(text);
  if (const std::size_t point = local.find('.'); point != std::string::npos) {
    local.replace(point, 1, std::localeconv()->decimal_point);
  }
  char* end = nullptr;
  const double number = std::strtod(local.c_str(), &end);
  return *end == '\0' ? std::optional(number) : std::nullopt;
}

float narrowed(double number) noexcept {
  constexpr float largest = std::numeric_limits<float>::max();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr double rounds_to_infinity = 0x1.FFFFFFp127;
  if (std::abs(number) >= rounds_to_infinity) return number < 0 ? -infinity : infinity;
  return static_cast<float>(std::clamp<double>(number, -largest, largest));
}

std::optional<std::uint64_t> digits_in(std::string_view text, int base) noexcept {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [after, problem] = std::from_chars(text.data(), end, number, base);
  return problem == std::errc() && after == end ? std::optional(number) : std::nullopt;
}

void append_utf8(std::string& out, std::uint32_t code_point) {
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return;
  }
  const unsigned more = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  out += static_cast<char>(0xFF80U >> more | code_point >> (6 * more));
  for (unsigned left = more; left-- != 0;) {
    out += static_cast<char>(0x80U | (code_point >> (6 * left) & 0x3FU));
  }
}

std::optional<std::uint32_t> TextCursor::take_utf16() noexcept {
  const auto take_unit = [](TextCursor& cursor) {
    const std::string_view digits = cursor.take_any_of(hexadecimal_digits, 4);
    return digits.size() == 4 ? with_sign<std::uint32_t>(digits_in(digits, 16), false)
                              : std::nullopt;
  };
  const std::optional<std::uint32_t> first = take_unit(*this);
  TextCursor ahead = *this;
  if (!first || *first >> 10U != 0x36 || !ahead.take_if("\\u")) return first;
  const std::optional<std::uint32_t> second = take_unit(ahead);
  if (!second || *second >> 10U != 0x37) return first;
  *this = ahead;
  return 0x10000 + ((*first & 0x3FFU) << 10U | (*second & 0x3FFU));
}

Error TextCursor::error(std::string_view reason) const {
  const std::string_view before = text_.substr(0, text_.size() - rest_.size());
  return {ErrorCode::malformed,
          onnxmap::detail::concat("line ", std::ranges::count(before, '\n') + 1, ", column ",
                                  before.size() - before.rfind('\n'), ": ", reason)};
}

}  // namespace onnxmap::proto::detail
