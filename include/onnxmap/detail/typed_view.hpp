#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/decode.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/detail/in_order.hpp"
#include "onnxmap/detail/schema.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::detail {

/// Never defined: reaching it while compiling is the error.
inline void accessor_disagrees_with_the_schema_table() noexcept {}

/// The base of each message's view. It locates all fields once, so every accessor is a load.
template <MessageType Type>
class TypedView : public View {
 public:
  static constexpr MessageType static_type = Type;

  ONNXMAP_HOT TypedView() noexcept : View(Extent{.type = Type}) {
    clear(std::make_index_sequence<field_count>{});
  }
  explicit TypedView(const Extent& message) noexcept : TypedView() { open(message); }
  /// For a message whose fields have been located already.
  TypedView(const Extent& message, const Slot* located) noexcept : View(message) {
    for (Slot& slot : slots_) slot = *located++;
  }

 protected:
  /// A field's name, looked up and checked against the accessor's type while compiling.
  template <class T, bool IsList>
  struct Name : FieldRef {
    ONNXMAP_CONSTEVAL Name(const char* name) : FieldRef(Type, index_of(Type, name)) {
      const FieldSpec& field = spec_of(Type).fields[index];
      if (field.is_list() != IsList || !(std::is_void_v<T> || gives<T>(field.value.type))) {
        accessor_disagrees_with_the_schema_table();
      }
    }
  };

  bool has(Name<void, false> field) const noexcept { return slots_[field.index].data != nullptr; }

  template <class T>
  ONNXMAP_HOT T get(Name<T, false> field) const noexcept {
    return singular_value<T>(extent(), field, slots_[field.index]);
  }

  std::string_view text(Name<std::string_view, false> field) const noexcept {
    return decode<std::string_view>(slots_[field.index]);
  }

  /// As `text`, but it may have to be fetched, and one that is empty keeps its place in the file.
  std::string_view payload(Name<std::string_view, false> field) const noexcept {
    Slot slot = slots_[field.index];
    if (slot.size == 0 && slot.data != nullptr) [[unlikely]] {
      slot = fetch_payload(extent().source, slot);
    }
    return {slot.data != nullptr ? reinterpret_cast<const char*>(slot.data) : "",
            static_cast<std::size_t>(slot.size)};
  }

  template <class T>
  ONNXMAP_HOT List<T> list(Name<T, true> field) const noexcept {
    if (slots_[field.index].size == 0) return {};  // Spares the loads below.
    return {extent(), field, slots_[field.index]};
  }

  /// The number of the oneof's member that is set, or zero.
  template <class Case>
  Case chosen() const noexcept {
    for (std::size_t index = 0; index < field_count; ++index) {
      const FieldSpec& field = spec_of(Type).fields[index];
      if (field.label == Label::oneof && slots_[index].data != nullptr) {
        return static_cast<Case>(field.number);
      }
    }
    return Case{};
  }

 private:
  friend struct Access;
  template <class T>
  friend T make_view(const Extent& message) noexcept;

  static constexpr std::size_t field_count = spec_of(Type).fields.size();
  using Slots = std::array<Slot, field_count>;

  // Slot by slot, since one fill of them all becomes a slow string instruction.
  template <std::size_t... Index>
  ONNXMAP_HOT void clear(std::index_sequence<Index...> /*fields*/) noexcept {
    ((slots_[Index] = {}), ...);
  }

  ONNXMAP_HOT void open(const Extent& message) noexcept {
    point_at(message);
#ifdef ONNXMAP_SMALL_CODE
    locate_quickly(message, slots_.data());
#else
    if constexpr (Type != MessageType::model) {  // There is only one.
      if (locate_in_order<Type>(message, slots_.data())) [[likely]] {
        return;
      }
    }
    // Through a copy, so that no address escapes and the slots can live in registers.
    Slots located;
    locate(message.spill(), located.data());
    slots_ = located;
#endif
  }

  Slots slots_;
};

}  // namespace onnxmap::detail
