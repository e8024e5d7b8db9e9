#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/message_type.hpp"

namespace onnxmap {

namespace detail {
struct Access;
}

/// A record that the schema has no place for: a new field, a known one with the wrong wire type, or
/// a number outside a closed enum.
struct UnknownField {
  std::uint32_t number = 0;
  std::uint8_t wire_type = 0;  ///< Protobuf's number for it.
  std::uint64_t value = 0;     ///< Of a varint or fixed-width record.
  Bytes payload{};             ///< Of a delimited record or a group.
  Bytes record{};              ///< All of it, from the tag on.
};

/// Any message of a model. Every view is one, and stays valid while any copy of its `Model` lives.
///
/// Accessors are named as protobuf generates them. An absent field or an index out of range gives
/// the default: for a string a view of `""`, and for a message an empty view. A typed view also
/// holds where each of its fields lies; to store many, keep this four-word base and call `as`.
class ONNXMAP_API View {
 public:
  View() noexcept = default;
  explicit View(const detail::Extent& extent) noexcept : extent_(extent.spill()) {}

  MessageType message_type() const noexcept { return extent_.type; }
  /// False for the view that an absent field gives.
  bool exists() const noexcept { return extent_.begin != nullptr; }

  /// This message as a `NodeView`, say, if that is what it is.
  template <std::derived_from<View> Typed>
  std::optional<Typed> as() const noexcept {
    if (extent_.type != Typed::static_type) return std::nullopt;
    return Typed(extent_);
  }

  /// Where the message's content starts, from the model's first byte. Zero if it is absent.
  std::uint64_t offset() const noexcept;
  /// The way here from the root, such as `graph.node[3].attribute[0].t`.
  std::string field_path() const;
  /// The message's own bytes: one piece, or several if it was merged. Joined, they parse as it.
  /// In a model that is read by ranges, this reads and holds any large payload among them, and
  /// aborts if that fails.
  std::vector<Bytes> serialized() const;
  /// In file order.
  std::vector<UnknownField> unknown_fields() const;

  /// Identity, not content: whether both are the same message of the same model.
  friend bool operator==(const View& a, const View& b) noexcept {
    return a.extent_.begin == b.extent_.begin && a.extent_.type == b.extent_.type;
  }

 protected:
  const detail::Extent& extent() const noexcept { return extent_; }
  void point_at(const detail::Extent& message) noexcept { extent_ = message.spill(); }

 private:
  friend struct detail::Access;
  template <class>
  friend struct std::hash;

  detail::Extent extent_;
};

}  // namespace onnxmap

template <std::derived_from<onnxmap::View> AnyView>
struct std::hash<AnyView> {
  std::size_t operator()(const onnxmap::View& view) const noexcept {
    return std::hash<const std::byte*>{}(view.extent_.begin);
  }
};
