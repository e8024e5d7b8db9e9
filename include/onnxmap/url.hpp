#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// Whether the text starts with a scheme and `://`, and so is no path.
constexpr bool is_url(std::string_view text) noexcept {
  const std::size_t end = text.find("://");
  // One letter is a drive.
  return end != std::string_view::npos && end > 1 &&
         std::ranges::all_of(text.substr(0, end), [](char each) {
           return ('a' <= each && each <= 'z') || ('A' <= each && each <= 'Z') ||
                  ('0' <= each && each <= '9') || each == '+' || each == '-';
         });
}

namespace detail {
/// Whether it has a scheme that this library reads.
constexpr bool is_http(std::string_view url) noexcept {
  const auto is_scheme = [&](std::string_view scheme) {
    return std::ranges::equal(url.substr(0, url.find(':')), scheme, [](char given, char lower) {
      return given == lower || given == lower - 'a' + 'A';
    });
  };
  return is_scheme("http") || is_scheme("https");
}

ONNXMAP_API std::string url_without_secrets(std::string_view url);
}  // namespace detail

/// The URL less its user, password, query and fragment, which makes it fit to show or to store.
inline std::string without_secrets(std::string_view url) {
  return detail::url_without_secrets(url);
}

}  // namespace onnxmap
