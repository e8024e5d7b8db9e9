#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "onnxmap/attribute.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/reflection.hpp"
#include "onnxmap/tensor.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

/// A depth-first walk, in file order, over the messages that can hold tensors.
class ONNXMAP_API TensorWalk {
 public:
  enum class Stops : std::uint8_t { tensors, tensors_and_attributes };

  struct Level {
    explicit Level(const Extent& message) noexcept : view(message), records(message) {}

    MessageView view;
    Records records;
  };

  TensorWalk(const View& root, Stops stops);

  /// Absent at the end.
  View next();

  /// The messages around the last stop, from the root inwards.
  std::span<const Level> enclosures() const noexcept { return open_; }
  /// If the last stop is the value of a Constant: the node's output.
  std::optional<std::string_view> constant_output(const TensorView& tensor) const noexcept;
  std::optional<std::string_view> constant_output(const AttributeView& attribute) const noexcept;

 private:
  void enter(const Extent& message);

  Stops stops_;
  std::vector<Level> open_;
  std::optional<Extent> pending_;
  /// The last stop, if it has yet to be entered.
  std::optional<Extent> attribute_;
};

}  // namespace onnxmap::detail
