#include "schema/element_types.hpp"

#include <algorithm>

namespace onnxmap {

static_assert(std::ranges::all_of(schema::element_types, [](const schema::ElementSpec& row) {
  return schema::find_element_spec(row.type) == &row;
}));

std::string_view name_of(DataType type) noexcept {
  if (const schema::ElementSpec* spec = schema::find_element_spec(type)) return spec->name;
  return type == DataType::undefined ? "UNDEFINED" : "";
}

unsigned bit_width(DataType type) noexcept {
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  return spec != nullptr ? spec->bits : 0;
}

}  // namespace onnxmap
