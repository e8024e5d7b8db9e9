#pragma once

#include <string_view>

// ONNX's own operators have a domain with two names: the empty one, and this.
namespace onnxmap::schema {

inline constexpr std::string_view default_domain = "ai.onnx";

/// For comparing: empty for the default domain, under either name.
constexpr std::string_view custom_domain(std::string_view domain) noexcept {
  return domain == default_domain ? std::string_view() : domain;
}

/// For showing: never empty.
constexpr std::string_view named_domain(std::string_view domain) noexcept {
  return domain.empty() ? default_domain : domain;
}

}  // namespace onnxmap::schema
