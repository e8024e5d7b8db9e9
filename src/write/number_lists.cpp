#include "write/number_lists.hpp"

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <variant>

#include "schema/match.hpp"
#include "wire/encode.hpp"

namespace onnxmap::write {

namespace {

template <class Number>
std::uint64_t wire_bits(Number number) noexcept {
  if constexpr (std::is_same_v<Number, float>) {
    return std::bit_cast<std::uint32_t>(number);
  } else if constexpr (std::is_same_v<Number, double>) {
    return std::bit_cast<std::uint64_t>(number);
  } else {
    return static_cast<std::uint64_t>(number);
  }
}

}  // namespace

std::string edited_numbers(const MessageView& message, const FieldSpec& list,
                           const FieldEdit& edit) {
  const bool packed = list.label == detail::Label::packed;
  const std::size_t tag_size = wire::varint_size(detail::make_tag(list.number, list.wire_type()));
  std::string out;
  const auto add = [&](std::string_view record) { out += record.substr(packed ? tag_size : 0); };

  std::uint64_t index = 0;
  // Adds what the edits put at the next index, and tells whether that replaces its element.
  const auto add_edits = [&] {
    const auto at = edit.elements.find(index++);
    if (at == edit.elements.end()) return false;
    const auto& [inserted, replacement] = at->second;
    for (const NewValue& value : inserted) add(std::get<std::string>(value));
    if (replacement) add(std::get<std::string>(*replacement));
    return replacement.has_value();
  };

  const Field field =
      fields_of(message.message_type())[schema::position_of(message.message_type(), list)];
  const auto add_all = [&]<class Number>(Number /*of_the_type*/) {
    // A list of any other type reads as empty.
    for (const Number number : message.list<Number>(field)) {
      if (!add_edits()) add(wire::encode_number(list.number, list.wire_type(), wire_bits(number)));
    }
  };
  add_all(std::int32_t{});
  add_all(std::int64_t{});
  add_all(std::uint64_t{});
  add_all(float{});
  add_all(double{});
  add_edits();
  return packed ? wire::encode_delimited(list.number, out) : out;
}

}  // namespace onnxmap::write
