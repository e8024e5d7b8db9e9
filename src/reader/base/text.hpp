#pragma once

#include <algorithm>
#include <concepts>
#include <string>
#include <string_view>

#include "onnxmap/bytes.hpp"
#include "onnxmap/escape.hpp"

// Building the words of an error, and looking at bytes as text.
namespace onnxmap::detail {

inline std::string_view as_text(Bytes bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline bool is_all_zeros(Bytes bytes) noexcept {
  return as_text(bytes).find_first_not_of('\0') == std::string_view::npos;
}

/// Of ASCII's letters alone, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& each : lower) {
    if ('A' <= each && each <= 'Z') each = static_cast<char>(each - 'A' + 'a');
  }
  return lower;
}

constexpr std::string_view trimmed(std::string_view text) noexcept {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

inline void append(std::string& out, std::string_view part) { out += part; }
inline void append(std::string& out, std::integral auto part) { out += std::to_string(part); }

/// Joins strings and integers. Text from a model or a path goes through `quote` first.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

/// Escaped, in quotes, and cut short if it is very long.
inline std::string quote(std::string_view text) {
  constexpr std::size_t longest = 512;
  return concat("'", escape(text.substr(0, longest)), text.size() > longest ? "...'" : "'");
}

/// The first few, quoted, and how many more there are.
template <class Texts>
std::string quote_some(const Texts& texts) {
  constexpr std::size_t most = 8;
  std::string out;
  std::size_t shown = 0;
  for (const auto& text : texts) {
    if (shown == most) return concat(out, " and ", texts.size() - most, " more");
    out += concat(shown++ == 0 ? "" : ", ", quote(text));
  }
  return shown != 0 ? out : "none";
}

}  // namespace onnxmap::detail
