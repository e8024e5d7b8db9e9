#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

// HTTP's text, whatever the locale.
namespace onnxmap::remote {

constexpr bool is_one_of(char each, std::string_view set) noexcept {
  return set.find(each) != std::string_view::npos;
}

constexpr bool is_alphanumeric(char each) noexcept {
  return ('a' <= each && each <= 'z') || ('A' <= each && each <= 'Z') ||
         ('0' <= each && each <= '9');
}

using detail::lower_case;

constexpr std::string_view trimmed(std::string_view text) noexcept {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

}  // namespace onnxmap::remote
