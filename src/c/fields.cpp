#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "base/text.hpp"
#include "c/values.hpp"
#include "onnxmap/onnxmap.h"
#include "onnxmap/reflection.hpp"

namespace onnxmap::c {

namespace {

template <class T>
constexpr bool is_list = false;
template <class T>
constexpr bool is_list<List<T>> = true;

/// Whether C receives a `T` as an `Out`.
template <class T, class Out>
constexpr bool becomes = std::is_same_v<decltype(to_c(std::declval<T>())), Out>;

/// These calls have no status, and a zero would pass for the field's value.
[[noreturn]] void abort_on_misuse(std::string_view owner, const char* name,
                                  std::string_view complaint) noexcept {
  const std::string line = detail::concat("onnxmap: the field ", detail::quote(name), " of ", owner,
                                          " ", complaint, "\n");
  (void)std::fputs(line.c_str(), stderr);
  std::abort();
}

/// Nothing for an absent view, which may be all zeros and so have lost its type.
std::optional<Field> field_named(const View& view, const char* name) noexcept {
  if (name == nullptr) name = "";
  const auto has_it = [&](MessageType type) { return find_field(type, name).has_value(); };
  if (view.exists()) {
    if (const std::optional<Field> field = find_field(view.message_type(), name)) return field;
  } else if (std::ranges::any_of(message_types(), has_it)) {
    return std::nullopt;
  }
  abort_on_misuse(view.exists() ? name_of(view.message_type()) : "a message", name,
                  "does not exist");
}

template <class Out>
Out value_at(const View& view, const char* name, std::uint64_t index, Out absent) noexcept {
  const std::optional<Field> field = field_named(view, name);
  if (!field) return absent;
  return MessageView(view).visit(*field, [&]<class T>(const T& value) -> Out {
    if constexpr (is_list<T>) {
      if constexpr (becomes<typename T::value_type, Out>) {
        return index < value.size() ? to_c(value[static_cast<std::size_t>(index)]) : absent;
      }
    } else if constexpr (becomes<T, Out>) {
      return index == 0 ? to_c(value) : absent;
    }
    abort_on_misuse(name_of(view.message_type()), name, "has another type than the call gives");
  });
}

template <class Out>
bool take_first(onnxmap_list* list, Out* value) noexcept {
  if (list == nullptr || value == nullptr || list->size == 0) return false;
  auto position = load<Position>(list->reserved);
  const auto take = [&](auto& iterator) {
    constexpr bool fits = becomes<decltype(*iterator), Out>;
    if constexpr (fits) {
      *value = to_c(*iterator);
      ++iterator;
    }
    return fits;
  };
  if (!std::visit(take, position)) return false;
  store(list->reserved, position);
  --list->size;
  return true;
}

}  // namespace

extern "C" {

ONNXMAP_C_API std::uint64_t onnxmap_get_size(onnxmap_view view, const char* field) {
  const std::optional<Field> found = field_named(from_c(view), field);
  return found ? MessageView(from_c(view)).size(*found) : 0;
}

ONNXMAP_C_API std::int64_t onnxmap_get_int(onnxmap_view view, const char* field,
                                           std::uint64_t index) {
  return value_at(from_c(view), field, index, std::int64_t{0});
}

ONNXMAP_C_API double onnxmap_get_real(onnxmap_view view, const char* field, std::uint64_t index) {
  return value_at(from_c(view), field, index, 0.0);
}

ONNXMAP_C_API onnxmap_string onnxmap_get_string(onnxmap_view view, const char* field,
                                                std::uint64_t index) {
  return value_at(from_c(view), field, index, to_c(std::string_view()));
}

ONNXMAP_C_API onnxmap_view onnxmap_get_view(onnxmap_view view, const char* field,
                                            std::uint64_t index) {
  return value_at(from_c(view), field, index, onnxmap_view{});
}

ONNXMAP_C_API onnxmap_list onnxmap_get_list(onnxmap_view view, const char* field) {
  const std::optional<Field> found = field_named(from_c(view), field);
  if (!found) return {};
  return MessageView(from_c(view)).visit(*found, [&]<class T>(const T& value) -> onnxmap_list {
    if constexpr (is_list<T>) return to_c(value);
    abort_on_misuse(name_of(found->owner()), field, "is not repeated");
  });
}

ONNXMAP_C_API bool onnxmap_next_int(onnxmap_list* list, std::int64_t* value) {
  return take_first(list, value);
}

ONNXMAP_C_API bool onnxmap_next_real(onnxmap_list* list, double* value) {
  return take_first(list, value);
}

ONNXMAP_C_API bool onnxmap_next_string(onnxmap_list* list, onnxmap_string* value) {
  return take_first(list, value);
}

ONNXMAP_C_API bool onnxmap_next_view(onnxmap_list* list, onnxmap_view* value) {
  return take_first(list, value);
}

ONNXMAP_C_API bool onnxmap_field_at(std::int32_t message_type, std::size_t index,
                                    onnxmap_field* field) {
  if (field == nullptr || *onnxmap_message_type_name(message_type) == '\0') return false;
  const std::span<const Field> fields = fields_of(static_cast<MessageType>(message_type));
  if (index >= fields.size()) return false;
  const Field row = fields[index];
  const std::optional<MessageType> child = row.message_type();
  *field = {.name = terminated(row.name()),
            .oneof = terminated(row.oneof()),
            .number = row.number(),
            .type = static_cast<std::int32_t>(row.type()),
            .message_type = child ? static_cast<std::int32_t>(*child) : -1,
            .is_repeated = row.is_repeated(),
            .reserved = {}};
  return true;
}

}  // extern "C"

}  // namespace onnxmap::c
