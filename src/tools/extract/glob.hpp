#pragma once

#include <algorithm>
#include <cstddef>
#include <locale>
#include <optional>
#include <string_view>
#include <utility>

// POSIX's `fnmatch` in the C locale, which Windows lacks. A `*` also matches `/`.
namespace onnxmap::detail {

inline bool is_in_class(char byte, std::string_view name) {
  using Kind = std::ctype_base;
  const std::pair<std::string_view, Kind::mask> classes[] = {
      {"alnum", Kind::alnum}, {"alpha", Kind::alpha}, {"blank", Kind::blank},
      {"cntrl", Kind::cntrl}, {"digit", Kind::digit}, {"graph", Kind::graph},
      {"lower", Kind::lower}, {"print", Kind::print}, {"punct", Kind::punct},
      {"space", Kind::space}, {"upper", Kind::upper}, {"xdigit", Kind::xdigit}};
  const auto& kinds = std::use_facet<std::ctype<char>>(std::locale::classic());
  return std::ranges::any_of(
      classes, [&](const auto& each) { return each.first == name && kinds.is(each.second, byte); });
}

/// Takes one byte, and the backslash that may quote it.
inline unsigned char take_literal(std::string_view& glob) {
  if (glob.size() > 1 && glob.front() == '\\') glob.remove_prefix(1);
  const auto byte = static_cast<unsigned char>(glob.front());
  glob.remove_prefix(1);
  return byte;
}

/// Takes a set such as `[!a-z]`, and says whether it has the byte. Nothing if it is not closed.
inline std::optional<bool> take_set(std::string_view& glob, char byte) {
  std::string_view rest = glob.substr(1);
  const bool negated = rest.starts_with('!') || rest.starts_with('^');
  if (negated) rest.remove_prefix(1);
  bool found = false;
  for (bool first = true; !rest.empty(); first = false) {
    if (!first && rest.front() == ']') {
      glob = rest.substr(1);
      return found != negated;
    }
    if (const std::size_t end = rest.find(":]", 2); rest.starts_with("[:") && end < rest.size()) {
      found = found || is_in_class(byte, rest.substr(2, end - 2));
      rest.remove_prefix(end + 2);
      continue;
    }
    const unsigned char low = take_literal(rest);
    unsigned char high = low;
    if (rest.size() > 1 && rest[0] == '-' && rest[1] != ']') {
      rest.remove_prefix(1);
      high = take_literal(rest);
    }
    const auto value = static_cast<unsigned char>(byte);
    found = found || (low <= value && value <= high);
  }
  return std::nullopt;
}

/// Takes what stands for one byte, and says whether this one fits it.
inline bool take_one(std::string_view& glob, char byte) {
  if (glob.empty() || glob == "\\") return false;
  if (glob.front() == '[') {
    if (const std::optional<bool> in_set = take_set(glob, byte)) return *in_set;
  }
  const bool any = glob.front() == '?';
  return take_literal(glob) == static_cast<unsigned char>(byte) || any;
}

inline bool fits_glob(std::string_view text, std::string_view glob) {
  // On a mismatch, the latest star takes one more byte. Earlier ones never need to.
  std::optional<std::string_view> after_star;
  std::size_t starred = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (glob.starts_with('*')) {
      after_star = glob = glob.substr(1);
      starred = at;
    } else if (take_one(glob, text[at])) {
      ++at;
    } else if (after_star) {
      glob = *after_star;
      at = ++starred;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace onnxmap::detail
