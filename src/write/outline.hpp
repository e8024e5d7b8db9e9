#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"
#include "views/left_out.hpp"
#include "write/plan.hpp"

namespace onnxmap::write {

/// Nested records whose lengths and padding are not yet known.
///
/// Padding depends on the widths of the lengths before it, and they on the padding. So a length
/// takes the width that it would need if all padding inside were at its longest.
class Outline {
 public:
  /// As `Plan::add_bytes`.
  void add_bytes(Bytes bytes, const detail::Source* source = nullptr);
  void add_text(std::string text);
  void add_tensor(const TensorData& data);
  /// Aligns what follows a head of `head_size` bytes.
  void add_padding(std::uint64_t alignment, std::size_t head_size);

  /// Starts a delimited record.
  void open(std::uint32_t number);
  /// Ends it. The head of the record that it stands for, if any, is kept where it is still right.
  void close(std::optional<detail::OriginalHead> original = std::nullopt);

  Result<Plan> place() const;

 private:
  struct Copy {
    Bytes bytes;
    const detail::Source* source;
  };
  struct Padding {
    std::uint64_t alignment;
    std::size_t head_size;
  };
  struct Open {
    std::uint32_t number;
    std::size_t width = 0;
    std::string kept_head{};
  };
  struct Close {};

  struct Level {
    std::size_t step;
    std::uint64_t most_size;
    std::size_t paddings;
  };
  class Placer;

  /// No vector, which would need three times the memory while it grows.
  std::deque<std::variant<Copy, std::string, TensorData, Padding, Open, Close>> steps_;
  std::vector<Level> levels_;  ///< The open records, each with the counts below as it began.
  std::uint64_t most_size_ = 0;
  std::size_t paddings_ = 0;
};

}  // namespace onnxmap::write
