#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string_view>
#include <utility>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::printing {

/// A buffer in front of a stream. It keeps the first failure, and writes nothing after it.
class ONNXMAP_API Output {
 public:
  explicit Output(std::ostream& stream) : stream_(stream) {}

  void write(std::string_view text) {
    buffer_.append(text);
    drain_if_full();
  }
  void put(char character) {
    buffer_.push_back(character);
    drain_if_full();
  }
  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Values>(values)...);
    drain_if_full();
  }
  void indent(std::size_t levels) {
    for (; levels != 0; --levels) write("  ");
  }

  /// Long loops ask this, to stop early.
  bool failed() const noexcept { return failure_.has_value(); }
  void fail(const Error& error);

  /// Writes the rest, unless there is damage. The end of a report is always still in the buffer, so
  /// a failed one never looks whole.
  Result<void> finish(std::optional<Error> damage = {});

 private:
  static constexpr std::size_t full_size = std::size_t{64} << 10U;
  static constexpr std::size_t held_back = 16;

  void drain_if_full() {
    if (buffer_.size() >= full_size) [[unlikely]] {
      drain(buffer_.size() - held_back);
    }
  }
  void drain(std::size_t size);

  std::ostream& stream_;
  fmt::memory_buffer buffer_;
  std::optional<Error> failure_;
};

}  // namespace onnxmap::printing
