#pragma once

#include <utility>

#include "open/input.hpp"
#include "ranges/abridgement.hpp"

namespace onnxmap::detail {

/// An input that is not in memory. Views read a copy of its structure.
class RangedInput final : public OpenInput {
 public:
  RangedInput(io::Content content, Abridgement structure, Origin origin,
              OpenOptions options) noexcept
      : OpenInput(std::move(content), io::Region(Memory{structure.copy}), std::move(origin),
                  std::move(options)),
        structure_(std::move(structure)) {}

  Source::Holds holds() const noexcept override { return Source::Holds::structure; }
  Bytes first_bytes() const noexcept override { return structure_.start; }
  const std::string* original_head_at(std::size_t position) const noexcept override {
    return structure_.original_head_at(position);
  }
  std::uint64_t offset_at(std::size_t position) const noexcept override {
    return structure_.offset_at(position);
  }
  std::optional<Range> payload_at(std::size_t position) const noexcept override {
    return structure_.payload_at(position);
  }

 private:
  Abridgement structure_;
};

}  // namespace onnxmap::detail
