#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/content.hpp"
#include "onnxmap/message_type.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"
#include "views/payloads.hpp"

namespace onnxmap::detail {

/// What views read in place of a file that cannot be mapped: a copy in which each large payload is
/// empty, and the lengths around it are shortened to match. It is as sound, or as damaged, as the
/// file. A position is in the copy, and an offset in the file.
struct Abridgement {
  /// Bytes of the file that would stand at a position.
  struct Cut {
    std::size_t position;
    Range range;
    bool is_payload;
  };

  /// Errors have a reason alone.
  static Result<Abridgement> of(const io::Content& file, MessageType root, const Limits& limits);

  /// Of what follows any cut at that position.
  std::uint64_t offset_at(std::size_t position) const noexcept;
  std::optional<Range> payload_at(std::size_t position) const noexcept;
  /// What the file has for the record's head that starts there. Null if that is the same.
  const std::string* original_head_at(std::size_t position) const noexcept;

  std::vector<std::byte> copy;
  /// Both by rising position.
  std::vector<Cut> cuts;
  std::vector<std::pair<std::size_t, std::string>> original_heads;
  /// The file's own first bytes, which tell its format.
  std::vector<std::byte> start;
};

}  // namespace onnxmap::detail
