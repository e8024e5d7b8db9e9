#pragma once

#include <new>
#include <string_view>

#include "base/error_kinds.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/result.hpp"

// From the core's results to protobuf's `false`.
namespace onnxmap::proto::detail {

/// Keeps the error for `last_error`, and gives `false`.
bool fail(const Error& error) noexcept;

template <class T>
bool succeeded(const Result<T>& result) noexcept {
  return result || fail(result.error());
}

/// For an `errno`. `attempt` reads like "cannot read".
Error stream_error(int number, std::string_view attempt);

/// Turns running out of memory into an error, since the caller may have no exceptions.
template <class Work>
auto within_memory(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_array_new_length&) {
    return Error(ErrorCode::limit_exceeded, "a list has more elements than an int can count");
  } catch (const std::bad_alloc&) {
    return onnxmap::detail::no_memory_left();
  }
}

}  // namespace onnxmap::proto::detail
