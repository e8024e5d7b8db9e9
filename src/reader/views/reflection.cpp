#include "onnxmap/reflection.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/sizes.hpp"
#include "onnxmap/detail/in_order.hpp"
#include "schema/match.hpp"
#include "views/access.hpp"

namespace onnxmap {

namespace {

using detail::message_count;
using detail::spec_of;

template <MessageType Type, std::size_t... Index>
constexpr auto make_fields(std::index_sequence<Index...> /*indexes*/) {
  return std::array{Field(Type, {Type, Index})...};
}

template <MessageType Type>
constexpr auto fields_of_type =
    make_fields<Type>(std::make_index_sequence<spec_of(Type).fields.size()>{});

template <MessageType Type>
bool locate_ordinary([[maybe_unused]] const detail::Extent& message,
                     [[maybe_unused]] detail::Slot* slots) noexcept {
  if constexpr (detail::is_numerous(Type)) return detail::locate_in_order<Type>(message, slots);
  return false;
}

struct Reflected {
  std::span<const Field> fields;
  bool (*locate_ordinary)(const detail::Extent&, detail::Slot*) noexcept;
};

template <std::size_t... Number>
constexpr auto reflect_all(std::index_sequence<Number...> /*numbers*/) {
  return std::array{Reflected{fields_of_type<static_cast<MessageType>(Number)>,
                              &locate_ordinary<static_cast<MessageType>(Number)>}...};
}

constexpr auto reflected = reflect_all(std::make_index_sequence<message_count>{});

constexpr auto all_message_types = [] {
  std::array<MessageType, message_count> types{};
  std::ranges::transform(detail::table::messages, types.begin(), &detail::MessageSpec::type);
  return types;
}();

static_assert(std::ranges::all_of(detail::table::messages, [](const detail::MessageSpec& row) {
  return &spec_of(row.type) == &row && row.fields.size() <= detail::max_fields &&
         std::ranges::is_sorted(row.fields, {}, &detail::FieldSpec::number);
}));

bool is_known(MessageType type) noexcept { return static_cast<std::size_t>(type) < message_count; }

template <class Value>
std::optional<Field> find_field_by(MessageType type, Value wanted,
                                   Value (Field::*property)() const noexcept) noexcept {
  const std::span<const Field> fields = fields_of(type);
  const auto found = std::ranges::find(fields, wanted, property);
  return found != fields.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace

std::span<const MessageType> message_types() noexcept { return all_message_types; }

std::string_view name_of(MessageType type) noexcept {
  return is_known(type) ? spec_of(type).name : "";
}

std::optional<MessageType> find_message_type(std::string_view name) noexcept {
  for (const MessageType type : all_message_types) {
    if (name_of(type) == name) return type;
  }
  return std::nullopt;
}

std::span<const Field> fields_of(MessageType type) noexcept {
  if (!is_known(type)) return {};
  return reflected[static_cast<std::size_t>(type)].fields;
}

std::optional<Field> find_field(MessageType type, std::string_view name) noexcept {
  return find_field_by(type, name, &Field::name);
}

std::optional<Field> find_field(MessageType type, std::uint32_t number) noexcept {
  return find_field_by(type, number, &Field::number);
}

MessageView::MessageView(const View& view) noexcept : MessageView(detail::Access::extent(view)) {}

void detail::locate_quickly(const Extent& message, Slot* slots) noexcept {
  const Reflected& type = reflected[static_cast<std::size_t>(message.type)];
  if (!type.locate_ordinary(message, slots)) locate(message, slots);
}

MessageView::MessageView(const detail::Extent& message) noexcept : View(message) {
  detail::locate_quickly(message, slots_.data());
}

std::size_t MessageView::size(Field field) const noexcept {
  if (field.owner() != message_type()) return 0;
  const detail::Slot found = slots_[field.ref_.index];
  if (!field.is_repeated()) return found.data != nullptr ? 1 : 0;
  if ((found.size & detail::irregular) == 0) return detail::held_size(found.size);
  return detail::count_elements(extent(), field.ref_.index, found, detail::Reuse::likely);
}

std::vector<Field> MessageView::set_fields() const {
  std::vector<Field> set;
  std::ranges::copy_if(fields_of(message_type()), std::back_inserter(set),
                       [this](Field field) { return has(field); });
  return set;
}

}  // namespace onnxmap
