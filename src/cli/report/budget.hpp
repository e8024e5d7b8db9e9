#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "base/text.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::report {

/// Counts what a report gathers from a stream, before it does.
class Budget {
 public:
  /// A row of a list, with its spare room.
  static constexpr std::uint64_t row = 128;

  explicit Budget(std::uint64_t limit) noexcept : limit_(limit) {}

  Result<void> take(std::uint64_t bytes, std::initializer_list<std::string_view> texts = {}) {
    taken_ += bytes;
    for (const std::string_view text : texts) taken_ += text.size();
    if (taken_ <= limit_) return {};
    return Error(ErrorCode::limit_exceeded,
                 detail::concat("the report would hold more than ", limit_,
                                " bytes; raise --max-report if you trust the stream"));
  }
  void give_all_back() noexcept { taken_ = 0; }

 private:
  std::uint64_t limit_;
  std::uint64_t taken_ = 0;
};

}  // namespace onnxmap::report
