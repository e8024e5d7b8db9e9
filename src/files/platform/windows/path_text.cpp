// A name on Windows is any 16-bit units, and a location any bytes, so the system's conversions
// would turn some into the name of another file. Here an unpaired surrogate takes its three bytes,
// as it does in Python. A byte that is no UTF-8 becomes a character that no name may hold.
#include <algorithm>
#include <cstddef>

#include "platform/path.hpp"

namespace onnxmap::platform {

namespace {

constexpr char32_t high_surrogates = 0xD800;
constexpr char32_t low_surrogates = 0xDC00;
constexpr char32_t first_paired = 0x10000;
constexpr char32_t in_no_name = U'?';

constexpr bool is_among(char32_t unit, char32_t surrogates) noexcept {
  return (unit & ~char32_t{0x3FF}) == surrogates;
}

/// How many bytes follow the first in a character's UTF-8.
constexpr unsigned trailing_bytes(char32_t code) noexcept {
  return code < 0x80 ? 0 : code < 0x800 ? 1 : code < first_paired ? 2 : 3;
}

char32_t take_character(std::string_view& text) noexcept {
  const auto first = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (first < 0x80) return first;
  const unsigned more = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
  if (first < 0xC0 || first > 0xF4 || text.size() < more) return in_no_name;
  char32_t code = first & (0x3FU >> more);
  for (const char byte : text.substr(0, more)) {
    if ((byte & 0xC0) != 0x80) return in_no_name;
    code = code << 6U | static_cast<char32_t>(byte & 0x3F);
  }
  text.remove_prefix(more);
  return trailing_bytes(code) == more && code <= 0x10FFFF ? code : in_no_name;
}

}  // namespace

std::string path_text(const std::filesystem::path& path) {
  const std::wstring& units = path.native();
  std::string text;
  for (std::size_t i = 0; i < units.size(); ++i) {
    char32_t code = units[i];
    if (is_among(code, high_surrogates) && is_among(units[i + 1], low_surrogates)) {
      code = first_paired + ((code - high_surrogates) << 10U) + (units[++i] - low_surrogates);
    }
    unsigned more = trailing_bytes(code);
    text += static_cast<char>(more == 0 ? code : 0xFF80U >> more | code >> (6 * more));
    while (more-- != 0) text += static_cast<char>(0x80U | (code >> (6 * more) & 0x3FU));
  }
  return text;
}

std::filesystem::path path_from(std::string_view text) {
  std::wstring units;
  while (!text.empty()) {
    char32_t code = take_character(text);
    if (code >= first_paired) {
      units += static_cast<wchar_t>(high_surrogates + ((code - first_paired) >> 10U));
      code = low_surrogates + (code & 0x3FFU);
    }
    units += static_cast<wchar_t>(code);
  }
  return units;
}

std::string location_text(const std::filesystem::path& path) {
  std::string text = path_text(path);
  std::ranges::replace(text, '\\', '/');
  return text;
}

}  // namespace onnxmap::platform
