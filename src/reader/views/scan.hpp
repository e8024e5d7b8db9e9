#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/vector_kernels.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/detail/schema.hpp"
#include "schema/match.hpp"
#include "views/pager.hpp"
#include "views/records.hpp"
#include "views/source.hpp"
#include "wire/packed.hpp"
#include "wire/record.hpp"

namespace onnxmap::detail {

using AllSlots = std::array<Slot, max_fields>;

/// The general scan of one message: it applies protobuf's rules for which record wins. Locating and
/// verifying differ only in the inspector, which has:
///
///     static constexpr bool descends;
///     checker_for(MessageType), damage()             // for nested messages, if it descends
///     Damage varint_run(const wire::Record&);        // each packed run that is not payload
template <class Inspector>
class Scan {
 public:
  Scan(const Extent& message, Slot* slots, Pager& pager, Inspector& inspector) noexcept
      : message_(message), slots_(slots), pager_(&pager), inspector_(&inspector) {
    std::fill_n(slots, field_count(), Slot{});
  }

  /// Adds one piece's records to the slots, as far as the first damage.
  Damage add(const std::byte* at, const std::byte* const end) noexcept {
    ++effort_;
    while (at != end) {
      pager_->reached(at);
      wire::Record record;
      const wire::Fault fault = wire::read_record(at, end, message_.depth_left, record);
      if (fault != wire::Fault::none) return {fault, at};
      at = record.end;
      effort_ += effort_of(record);

      const FieldSpec* field = schema::field_of(message_.type, record);
      const bool enters =
          Inspector::descends && field != nullptr && field->value.type == FieldType::message;
      if (!enters && at - record.begin >= long_skip) pager_->skipped_to(at);
      if (field == nullptr) continue;

      if (const Damage damage = inspect(*field, record, enters)) return damage;
      Slot& slot = slots_[schema::position_of(message_.type, *field)];
      if (!field->is_list()) {
        set_singular(*field, record, slot);
        continue;
      }
      if (slot.data == nullptr) slot.data = record.begin;
      slot.size = (slot.size + 1) | (schema::is_packed_run(*field, record) ? irregular : 0);
      if (const Damage damage = add_repeats(*field, slot, at, pager_->horizon(end))) return damage;
    }
    return {};
  }

  /// Saves the slots of a whole message in its source, if scanning it again would be slow.
  void remember_if_costly() const noexcept {
    if (!is_large(message_) || effort_ < long_list) return;
    (void)message_.source->memo().template find_or_build<AllSlots>({message_, Topic::slots}, [&] {
      AllSlots saved{};
      std::copy_n(slots_, field_count(), saved.begin());
      return saved;
    });
  }

 private:
  std::size_t field_count() const noexcept { return spec_of(message_.type).fields.size(); }

  Damage inspect(const FieldSpec& field, const wire::Record& record,
                 [[maybe_unused]] bool enters) noexcept {
    if constexpr (Inspector::descends) {
      if (enters) {
        const auto check = Inspector::checker_for(field.value.message);
        return check(*inspector_, record.body, record.end, message_.depth_left - 1)
                   ? Damage{}
                   : inspector_->damage();
      }
    }
    if (!schema::is_packed_run(field, record)) return {};
    if (const std::size_t size = wire::fixed_size(field.wire_type()); size != 0) {
      return record.value % size == 0 ? Damage{} : Damage{wire::Fault::ragged_run, record.begin};
    }
    return field.label == Label::packed ? Damage{} : inspector_->varint_run(record);
  }

  void set_singular(const FieldSpec& field, const wire::Record& record, Slot& slot) noexcept {
    if (field.value.type == FieldType::message && slot.data != nullptr) {
      slot.size |= irregular;
      return;
    }
    if (field.label == Label::oneof) {
      for (std::size_t other = 0; other < field_count(); ++other) {
        if (spec_of(message_.type).fields[other].label == Label::oneof) slots_[other] = {};
      }
    }
    slot = {record.body, record.value};
  }

  /// Takes the ordinary records of the same list that follow at once, as nearly all of a list does.
  Damage add_repeats(const FieldSpec& field, Slot& slot, const std::byte*& at,
                     const std::byte* end) noexcept {
    return wire::with_wire_type(field.wire_type(), [&](auto type) {
      return this->template add_repeats_of<type()>(field, slot, at, end);
    });
  }

  template <WireType Type>
  Damage add_repeats_of(const FieldSpec& field, Slot& slot, const std::byte*& from,
                        const std::byte* end) noexcept {
    const unsigned tag = field.short_tag();
    const bool holds_messages = field.value.type == FieldType::message;
    [[maybe_unused]] const MessageType child = field.value.message;
    [[maybe_unused]] const std::int32_t depth_left = message_.depth_left - 1;
    const std::byte* at = from;
    std::uint64_t count = 0;
    for (Slot value{};;) {
      const std::byte* after = read_tagged<Type>(at, end, tag, value);
      if (after == nullptr) break;
      at = after;
      ++count;
      if constexpr (Type == WireType::varint) {
        if (count != long_list) continue;
        const platform::Decoded counted = platform::count_tagged_varints({at, end}, tag);
        at += counted.consumed;
        count += counted.count;
      } else if constexpr (Type == WireType::delimited) {
        if (!holds_messages) continue;
        prefetch_beyond(value, child == MessageType::tensor);
        if constexpr (Inspector::descends) {
          if (!Inspector::checker_for(child)(*inspector_, value.data, at, depth_left))
            return inspector_->damage();
        }
      }
    }
    from = at;
    slot.size += count;
    effort_ += count;
    return {};
  }

  Extent message_;
  Slot* slots_;
  Pager* pager_;
  Inspector* inspector_;
  std::uint64_t effort_ = 0;
};

}  // namespace onnxmap::detail
