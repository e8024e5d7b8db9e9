#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "onnxmap/result.hpp"
#include "open/input.hpp"
#include "write/plan.hpp"

namespace onnxmap::write {

/// A plan of nested records, whose lengths and padding are not yet known.
///
/// Padding depends on the widths of the lengths before it, and they on the padding. So all padding
/// starts at its longest, and a length keeps the width that it needs then.
class Outline : public Plan {
 public:
  /// Aligns what follows a head of `head_size` bytes.
  void add_padding(std::uint64_t alignment, std::size_t head_size);
  /// The same, by saying the tensor's type again and again, so that it parses as it would without.
  void add_unseen_padding(std::uint64_t alignment, std::size_t head_size, DataType type);

  /// Starts a delimited record.
  void open(std::uint32_t number);
  /// Ends it. The head of the record that it stands for, if any, is kept where it is still right.
  void close(const std::optional<detail::OriginalHead>& original = std::nullopt);

  /// Shortens the padding to what it must be.
  Result<Plan> place() &&;

 private:
  struct Padding {
    std::size_t head;  ///< Its piece. The next one is its zeros.
    std::uint64_t alignment;
    std::size_t head_size;
    DataType repeated = DataType::undefined;  ///< If any, it takes the place of the zeros.
  };
  struct Record {
    std::size_t head;  ///< Its piece.
    std::uint32_t number;
    std::uint64_t length;  ///< While it is open, where its content starts.
    // Those inside it.
    std::size_t first_padding;
    std::size_t paddings_end = 0;
  };

  std::vector<Padding> paddings_;
  std::vector<Record> open_;
  std::vector<Record> padded_;
};

}  // namespace onnxmap::write
