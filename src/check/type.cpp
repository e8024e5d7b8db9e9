#include "onnxmap/type.hpp"

#include <string_view>

#include "check/rules.hpp"
#include "schema/element_types.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::checking {

bool check_data_type(Context& context, DataType type, const Site& site) {
  if (type == DataType::undefined) return false;
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  if (spec == nullptr) {
    context.report.error(FindingCode::bad_data_type, site,
                         concat("this release does not know ", detail::type_text(type)));
    return false;
  }
  if (context.ir_version < spec->first_ir_version) {
    context.report.error(FindingCode::data_type_too_new, site,
                         concat(spec->name, " came with IR ", spec->first_ir_version,
                                ", but the model has IR ", context.ir_version));
  }
  return true;
}

void check_type(Context& context, const TypeView& type) {
  switch (type.value_case()) {
    using enum TypeView::ValueCase;
    case tensor_type:
      check_data_type(context, type.tensor_type().elem_type(), {type, "tensor_type.elem_type"});
      break;
    case sparse_tensor_type:
      check_data_type(context, type.sparse_tensor_type().elem_type(),
                      {type, "sparse_tensor_type.elem_type"});
      break;
    case map_type:
      check_data_type(context, type.map_type().key_type(), {type, "map_type.key_type"});
      check_type(context, type.map_type().value_type());
      break;
    case sequence_type: check_type(context, type.sequence_type().elem_type()); break;
    case optional_type: check_type(context, type.optional_type().elem_type()); break;
    default: break;
  }
}

void check_interface_type(Context& context, const ValueInfoView& value) {
  const auto require = [&](bool present, std::string_view field, std::string_view what) {
    if (present) return;
    context.report.error(FindingCode::incomplete_type, {value, field},
                         concat(quote(value.name()), " has no ", what,
                                ", which the main graph's inputs and outputs need"));
  };
  const auto require_shaped = [&](const auto& shaped, std::string_view field) {
    require(shaped.elem_type() != DataType::undefined, concat(field, ".elem_type"), "element type");
    require(shaped.has_shape(), concat(field, ".shape"), "shape");
  };
  const TypeView type = value.type();
  switch (type.value_case()) {
    using enum TypeView::ValueCase;
    case tensor_type: return require_shaped(type.tensor_type(), "type.tensor_type");
    case sparse_tensor_type:
      return require_shaped(type.sparse_tensor_type(), "type.sparse_tensor_type");
    case map_type:
      require(type.map_type().key_type() != DataType::undefined, "type.map_type.key_type",
              "key type");
      require(type.map_type().has_value_type(), "type.map_type.value_type", "value type");
      break;
    case sequence_type:
      require(type.sequence_type().has_elem_type(), "type.sequence_type.elem_type", "element type");
      break;
    case optional_type:
      require(type.optional_type().has_elem_type(), "type.optional_type.elem_type", "element type");
      break;
    case opaque_type:
      require(!type.opaque_type().name().empty(), "type.opaque_type.name", "type name");
      break;
    case not_set: require(false, "type", "type"); break;
  }
}

}  // namespace onnxmap::checking
