#pragma once

#include <utility>

// Passing an error up, from a function that returns a `Result`.

/// Evaluates a `Result`, and returns its error if it has one.
#define ONNXMAP_TRY(...)                                          \
  do {                                                            \
    if (const auto& tried = (__VA_ARGS__); !tried) [[unlikely]] { \
      return tried.error();                                       \
    }                                                             \
  } while (false)

/// The same, and otherwise gives its value to `target`, which may be a declaration.
#define ONNXMAP_TRY_SET(target, ...) \
  ONNXMAP_TRY_SET_AS(ONNXMAP_JOIN(tried_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be put in parentheses.
#define ONNXMAP_TRY_SET_AS(result, target, ...) \
  auto result = (__VA_ARGS__);                  \
  if (!result) [[unlikely]] {                   \
    return result.error();                      \
  }                                             \
  target = std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)

#define ONNXMAP_JOIN(a, b) ONNXMAP_JOIN_NOW(a, b)
#define ONNXMAP_JOIN_NOW(a, b) a##b
