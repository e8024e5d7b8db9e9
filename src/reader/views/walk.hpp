#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/reflection.hpp"
#include "schema/tensor_holders.hpp"
#include "views/field_path.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

using schema::set_of;

/// Stops at each message of some types, at or below a root. It follows the schema table, so it
/// misses no subgraph, function, default or training graph. It goes depth first and in file order,
/// but visits a merged message whole where that first occurs.
///
///     for (Walk walk(model, set_of(MessageType::node)); walk.next();) use(walk.message());
class ONNXMAP_API Walk {
 public:
  class Level {
   public:
    Level(const Extent& message, PathStep from_parent, schema::MessageTypes stops) noexcept;

    MessageView view;
    PathStep step;  ///< From the level above. The root's has no field.

   private:
    friend class Walk;

    std::uint64_t children_left_ = 0;  ///< That may lead to a stop.
    Records records_;
    std::array<std::size_t, max_fields> elements_seen_{};
  };

  Walk(const View& root, schema::MessageTypes stops);

  /// Goes to the next stop. False at the end.
  bool next();
  /// Passes over all that lies inside the current message.
  void skip() noexcept { levels_.back().children_left_ = 0; }

  // Both last until the next stop.

  const MessageView& message() const noexcept { return levels_.back().view; }
  /// From the root to the current message.
  std::span<const Level> levels() const noexcept { return levels_; }

 private:
  bool enter_next_child();

  schema::MessageTypes stops_;
  std::vector<Level> levels_;
  bool started_ = false;
};

/// Calls `visit` with each message of one type, such as `NodeView`, at or below a root.
template <class Typed, class Visit>
void for_each_within(const View& root, Visit visit) {
  for (Walk walk(root, set_of(Typed::static_type)); walk.next();) {
    if (const std::optional<Typed> found = walk.message().as<Typed>()) visit(*found);
  }
}

}  // namespace onnxmap::detail
