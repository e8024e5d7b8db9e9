#include "onnxmap/attribute.hpp"

#include "base/text.hpp"
#include "views/errors.hpp"
#include "views/plain_values.hpp"

namespace onnxmap {

std::string_view name_of(AttributeType type) noexcept {
  const auto number = static_cast<std::size_t>(type);
  const std::span<const std::string_view> names = detail::table::attribute_types;
  return number < names.size() ? names[number] : "";
}

AttributeType AttributeView::value_type() const noexcept {
  if (type() != AttributeType::undefined) return type();
  for (const auto& [present, held] : detail::value_fields_of(*this)) {
    if (present) return held;
  }
  return AttributeType::undefined;
}

Result<void> AttributeView::expect(AttributeType wanted) const {
  using detail::concat;
  using detail::quote;
  if (!exists()) return Error(ErrorCode::unknown_name, "there is no such attribute");
  if (!ref_attr_name().empty()) {
    return detail::error_at(*this, ErrorCode::type_mismatch,
                            concat("attribute ", quote(name()), " has no value of its own: it ",
                                   "refers to the function's attribute ", quote(ref_attr_name())));
  }
  // With neither type nor value it is an empty list or an omitted zero, and so may be anything.
  const AttributeType found = value_type();
  if (found == wanted || found == AttributeType::undefined) return {};
  return detail::error_at(
      *this, ErrorCode::type_mismatch,
      concat("attribute ", quote(name()), " is ", name_of(found), ", not ", name_of(wanted)));
}

}  // namespace onnxmap
