#include "onnxmap/attribute.hpp"

#include "base/text.hpp"
#include "views/errors.hpp"

namespace onnxmap {

std::string_view name_of(AttributeType type) noexcept {
  const auto number = static_cast<std::size_t>(type);
  const std::span<const std::string_view> names = detail::table::attribute_types;
  return number < names.size() ? names[number] : "";
}

AttributeType AttributeView::value_type() const noexcept {
  if (type() != AttributeType::undefined) return type();
  if (has_f()) return AttributeType::float32;
  if (has_i()) return AttributeType::int64;
  if (has_s()) return AttributeType::string;
  if (has_t()) return AttributeType::tensor;
  if (has_g()) return AttributeType::graph;
  if (has_sparse_tensor()) return AttributeType::sparse_tensor;
  if (has_tp()) return AttributeType::type_proto;
  if (!floats().empty()) return AttributeType::floats;
  if (!ints().empty()) return AttributeType::ints;
  if (!strings().empty()) return AttributeType::strings;
  if (!tensors().empty()) return AttributeType::tensors;
  if (!graphs().empty()) return AttributeType::graphs;
  if (!sparse_tensors().empty()) return AttributeType::sparse_tensors;
  if (!type_protos().empty()) return AttributeType::type_protos;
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
