#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "onnxmap/proto/message.hpp"
#include "proto/block.hpp"
#include "proto/layout.hpp"
#include "proto/pool.hpp"
#include "views/pager.hpp"
#include "wire/record.hpp"

namespace onnxmap::proto::detail {

/// The damage at which parsing stopped, if there was any.
struct Stop : onnxmap::detail::Damage {
  /// Whether it is a zero tag or the end of a group, among the own records of a message that had
  /// these bytes and so many levels left.
  bool is_at_end_mark(Bytes message, std::int32_t levels) const noexcept;

  std::int32_t depth_left = 0;  ///< Of the message that has the record.
};

/// Turns records into objects. Its calls may throw `std::bad_alloc`, and leave the message whole.
class Parser {
 public:
  /// Of the block it takes only the owner, and whether weights may stay with that.
  explicit Parser(const Block& block);

  /// Merges records as far as the first damage. `depth_left` levels may nest below the message.
  Stop merge(MessageLite& message, Bytes bytes, std::int32_t depth_left);
  /// Appends a packed run, or a part of one that ends with a number.
  wire::Fault add_run(MessageLite& message, const Member& member, Bytes bytes);

 private:
  using Slot = onnxmap::detail::Slot;

  /// A message that is being read.
  struct Open {
    MessageLite& message;
    const std::byte* at;
    const std::byte* end;
    std::int32_t depth_left;
  };

  // These give false once there is damage. The general way, in parser.cpp, reads any message.

  bool fail(wire::Fault fault, const std::byte* record, std::int32_t depth_left) noexcept;
  bool read_generally(MessageLite& message, const std::byte* at, const std::byte* end,
                      std::int32_t depth_left);
  bool read_any(Open& open, const Layout& layout, const Member*& member, Slot& value);
  bool store_child(Slot value, const Member& member, Open& open);
  void store_text(StringField& text, Slot value);
  void store_raw_data(RawData& bytes, Slot value);
  void store_strings(Slot value, const Member& member, const std::byte* record, Open& open);
  template <Number T>
  void store_numbers(RepeatedField<T>& numbers, Slot value, const Member& member, Open& open);
  void reach(const std::byte* at) noexcept {
    if (!pager_) return;
    pager_->reached(at);
    owner_->move_to(at);
  }
  bool stays_in_place(Bytes weights, bool was_read);
  void note_origin(TensorProto& tensor) const;

  // The fast way, in in_order.hpp, fills a new message from fields that come by rising number.

  /// Appends a message, and those with the same tag that follow it at once.
  template <MessageType Type>
  bool add_numerous(ChildList& list, unsigned tag, Slot value, Open& open);
  template <MessageType Type>
  bool fill(MessageLite& message, const std::byte* at, const std::byte* end,
            std::int32_t depth_left);
  template <MessageType Type, std::size_t... Position>
  ONNXMAP_INLINE void take_fields(Open& open, std::index_sequence<Position...> /*all*/) {
    static_cast<void>((take_field<Type, Position>(open) && ...));
  }
  template <MessageType Type, std::size_t Position>
  bool take_field(Open& open);
  template <MessageType Type, std::size_t Position>
  bool take_single(Open& open);
  template <MessageType Child, bool AreNotes>
  bool take_children(ChildList& list, unsigned tag, Open& open);
  template <Number T>
  void take_numbers(NumberList& list, unsigned tag, Open& open);
  const std::byte* take_strings(PointerList& list, unsigned tag, const std::byte* at,
                                const std::byte* end);
  std::string* carve_string(Slot value, void* memory);
  ONNXMAP_INLINE std::string* carve_string(Slot value) {
    return carve_string(value, pool_.take(sizeof(std::string)));
  }
  template <std::size_t Position>
  const std::byte* take_note_text(MessageLite& note, const std::byte* at, const std::byte* end);
  bool fill_note(MessageLite& note, const std::byte* at, const std::byte* end,
                 std::int32_t depth_left);

  Pool pool_;
  const std::byte* readable_end_ = nullptr;
  std::shared_ptr<const InputOwner> owner_;
  bool may_share_;
  bool may_borrow_;
  std::optional<onnxmap::detail::Pager> pager_;  ///< Set if the bytes lie in a mapping.
  Stop stop_;
};

}  // namespace onnxmap::proto::detail
