#pragma once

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
using detail::trimmed;

}  // namespace onnxmap::remote
