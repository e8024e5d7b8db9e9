#include "views/verify.hpp"

#include <array>
#include <utility>

#include "base/sizes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/in_order.hpp"
#include "views/pager.hpp"
#include "views/scan.hpp"
#include "wire/packed.hpp"

namespace onnxmap::detail {

namespace {

/// Checks each numerous message with straight-line code for its type, and hands the general scan
/// whatever that leaves.
class Verifier {
 public:
  static constexpr bool descends = true;

  using Check = bool (*)(Verifier&, const std::byte*, const std::byte*, std::int32_t) noexcept;

  explicit Verifier(const Source& source) noexcept
      : source_(&source), pager_(source, source.root().begin, 0) {}

  /// Gives what checks the payload of a record, and returns false once `damage()` is set.
  static Check checker_for(MessageType type) noexcept {
    constexpr auto checkers = []<std::size_t... Type>(std::index_sequence<Type...>) {
      return std::array{&check<static_cast<MessageType>(Type)>...};
    };
    static constexpr auto by_type = checkers(std::make_index_sequence<message_count>{});
    return by_type[static_cast<std::size_t>(type)];
  }
  Damage damage() const noexcept { return damage_; }

  static Damage varint_run(const wire::Record& run) noexcept {
    return {wire::check_packed_varints(run.payload()), run.begin};
  }

 private:
  template <MessageType Type>
  static bool check(Verifier& self, const std::byte* begin, const std::byte* end,
                    std::int32_t depth_left) noexcept {
    return check_here<Type>(self, begin, end, depth_left);
  }

  template <MessageType Type>
  ONNXMAP_INLINE static bool check_here(Verifier& self, const std::byte* begin,
                                        const std::byte* end, std::int32_t depth_left) noexcept {
    if (depth_left < 0) [[unlikely]] {
      return self.fail({wire::Fault::too_deep, begin});
    }
    const bool is_short = end - begin < long_record;
    bool is_whole = !is_short;
    if constexpr (is_numerous(Type)) {
      // A long tensor starts as a short one does.
      if (is_short || Type == MessageType::tensor) [[likely]] {
        InOrderReader reader(begin, is_short ? end : begin + large_message);
        FieldChecker<Type> fields{self, depth_left};
        if (!take_fields<Type>(reader, fields)) [[unlikely]] {
          return false;
        }
        if (is_short && reader.finished()) [[likely]] {
          return true;
        }
        is_whole = false;
        begin = reader.position();
      }
    }
    return self.check_any({self.source_, begin, end, depth_left, Type, false}, is_whole);
  }

  template <MessageType Type>
  struct FieldChecker {
    template <std::size_t Index>
    ONNXMAP_INLINE bool take(InOrderReader& reader) noexcept {
      constexpr FieldSpec field = spec_of(Type).fields[Index];
      for (Slot value{}; reader.take<field.tag(), field.rare>(value);) {
        if constexpr (field.value.type == FieldType::message) {
          if (!self.check_child<field.value.message, field.rare>(value, depth_left - 1))
              [[unlikely]] {
            return false;
          }
        }
        if constexpr (!field.is_list()) break;
      }
      if constexpr (field.label == Label::repeated && field.wire_type() == WireType::varint) {
        const std::byte* const record = reader.position();
        Slot run{};
        if (reader.take<make_tag(field.number, WireType::delimited), true>(run) &&
            wire::check_packed_varints({run.data, held_size(run.size)}) != wire::Fault::none) {
          reader.stop_at(record);
        }
      }
      return true;
    }

    Verifier& self;
    std::int32_t depth_left;
  };

  /// For an attribute, or the chain of messages in a value's type, a call would cost more than the
  /// check.
  template <MessageType Type, bool Rare>
  ONNXMAP_INLINE bool check_child(Slot child, std::int32_t depth_left) noexcept {
    using enum MessageType;
    constexpr bool is_tiny = Type == tensor_type || Type == tensor_shape || Type == dimension ||
                             Type == string_string_entry || Type == attribute;
    const std::byte* const end = child.data + child.size;
    if constexpr (is_tiny && !Rare) {
      return check_here<Type>(*this, child.data, end, depth_left);
    } else {
      return check<Type>(*this, child.data, end, depth_left);
    }
  }

  bool fail(Damage damage) noexcept {
    damage_ = damage;
    return false;
  }

  ONNXMAP_NOINLINE bool check_any(const Extent& message, bool is_whole) noexcept {
    AllSlots slots;
    Scan scan(message, slots.data(), pager_, *this);
    if (const Damage damage = scan.add(message.begin, message.end)) return fail(damage);
    if (is_whole) scan.remember_if_costly();
    return true;
  }

  const Source* source_;
  Pager pager_;
  Damage damage_;
};

}  // namespace

Damage find_damage(const Extent& message) noexcept {
  Verifier verifier(*message.source);
  Verifier::checker_for(message.type)(verifier, message.begin, message.end, message.depth_left);
  return verifier.damage();
}

}  // namespace onnxmap::detail
