#pragma once

#include <utility>

#include "open/input.hpp"
#include "ranges/structure.hpp"

namespace onnxmap::detail {

/// An input that is not in memory. Views read a copy of its structure.
class RangedInput final : public OpenInput {
 public:
  RangedInput(io::Content content, Structure structure, Origin origin, OpenOptions options) noexcept
      : OpenInput(std::move(content), io::Region(Memory{structure.copy.from(0)}), std::move(origin),
                  std::move(options)),
        structure_(std::move(structure)) {}

  Source::Holds holds() const noexcept override { return Source::Holds::structure; }
  Bytes first_bytes() const noexcept override { return structure_.start; }
  const std::string* original_head_at(std::size_t position) const noexcept override {
    const auto head = structure_.original_heads.find(position);
    return head != structure_.original_heads.end() ? &head->second : nullptr;
  }
  std::uint64_t offset_at(std::size_t position) const noexcept override {
    return structure_.copy.offset_after(position);
  }
  std::optional<Range> payload_at(std::size_t position) const noexcept override {
    return structure_.copy.gap_at(position);
  }

 private:
  Structure structure_;
};

}  // namespace onnxmap::detail
