#include "onnxmap/tensor.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "check/rules.hpp"
#include "tensor/place.hpp"
#include "tensor/typed_reader.hpp"
#include "views/fetching.hpp"
#include "views/left_out.hpp"

namespace onnxmap::checking {

namespace {

struct DataField {
  std::string_view name;
  std::uint64_t size;
};
using DataFields = std::array<DataField, 7>;

std::optional<DataFields> measure_data_fields(Context& context, const TensorView& tensor) {
  // Opening does not look for damage in these lists.
  const auto int32s = detail::count_entries(tensor, *schema::find_element_spec(DataType::int32));
  const auto int64s = detail::count_entries(tensor, *schema::find_element_spec(DataType::int64));
  const auto uint64s = detail::count_entries(tensor, *schema::find_element_spec(DataType::uint64));
  for (const auto* count : {&int32s, &int64s, &uint64s}) {
    if (!context.report.passes(*count)) return std::nullopt;
  }
  return DataFields{{{"raw_data", detail::raw_data_range(tensor).length},
                     {"float_data", tensor.float_data_size()},
                     {"int32_data", *int32s},
                     {"string_data", tensor.string_data_size()},
                     {"int64_data", *int64s},
                     {"double_data", tensor.double_data_size()},
                     {"uint64_data", *uint64s}}};
}

/// Whether no field has data but the one that readers take it from.
bool check_data_fields(Context& context, const TensorView& tensor, const DataFields& fields,
                       const schema::ElementSpec& spec) {
  std::string_view holder = spec.typed_field;
  if (spec.type != DataType::string && tensor.storage() == Storage::raw) holder = "raw_data";
  if (tensor.storage() == Storage::external) holder = "a data file";
  bool sound = true;
  for (const DataField& field : fields) {
    if (field.size == 0 || field.name == holder) continue;
    context.report.error(FindingCode::wrong_data_field, {tensor, field.name},
                         concat("tensor ", quote(tensor.name()), " has data in ", field.name,
                                ", but its ", spec.name, " elements are read from ", holder));
    sound = false;
  }
  return sound;
}

bool check_inline_size(Context& context, const TensorView& tensor, const DataFields& fields) {
  const Result<detail::Place> place = detail::place_of(tensor);
  if (!context.report.passes(place)) return false;
  if (!place->needs_decoding) return true;

  const schema::ElementSpec& spec = *place->layout.spec;
  const std::uint64_t found = std::ranges::find(fields, spec.typed_field, &DataField::name)->size;
  if (found != entries_needed(place->layout)) {
    return context.report.fail(explain_typed_field(tensor, place->layout));
  }
  const auto too_wide = [](std::int32_t entry) { return static_cast<std::uint32_t>(entry) > 63; };
  if (spec.entry_bits != 6) return true;
  if (!context.report.passes(detail::fetch_fields(tensor))) return false;
  if (std::ranges::any_of(tensor.int32_data(), too_wide)) {
    context.report.error(
        FindingCode::value_out_of_range, {tensor, "int32_data"},
        concat("tensor ", quote(tensor.name()), " has an entry wider than 6 bits"));
  }
  return true;
}

/// ONNX multiplies from the left, and so refuses this even where a later zero leaves no element.
void check_running_product(Context& context, const TensorView& tensor) {
  const List<std::int64_t> dims = tensor.dims();
  if (detail::product_of(std::ranges::subrange(dims.begin(), std::ranges::find(dims, 0)))) return;
  context.report.error(
      FindingCode::bad_shape, {tensor, "dims"},
      concat("the dimensions of tensor ", quote(tensor.name()), " overflow before their zero"));
}

}  // namespace

bool check_tensor(Context& context, const TensorView& tensor) {
  if (tensor.data_type() == DataType::undefined) {
    context.report.error(FindingCode::bad_data_type, {tensor, "data_type"},
                         concat("tensor ", quote(tensor.name()), " has no data type"));
  }
  const bool typed = check_data_type(context, tensor.data_type(), {tensor, "data_type"});
  const bool shaped = context.report.passes(tensor.element_count());
  if (shaped && !tensor.has_segment()) check_running_product(context, tensor);
  if (tensor.has_segment() && !(tensor.segment().has_begin() && tensor.segment().has_end())) {
    context.report.error(FindingCode::bad_segment, {tensor, "segment"},
                         "the segment lacks its begin or its end");
  }
  const bool external = tensor.storage() == Storage::external;
  if (!external && !tensor.external_data().empty()) {
    context.report.warning(FindingCode::bad_external_data, {tensor, "external_data"},
                           "these entries are ignored, as data_location is not EXTERNAL");
  }
  const std::optional<DataFields> fields = measure_data_fields(context, tensor);
  if (!typed || !fields) return false;

  const bool alone =
      check_data_fields(context, tensor, *fields, *schema::find_element_spec(tensor.data_type()));
  if (!shaped || !(alone || external)) return false;
  if (tensor.data_type() == DataType::string) return context.report.passes(tensor.strings());
  return external ? check_external_data(context, tensor)
                  : check_inline_size(context, tensor, *fields);
}

}  // namespace onnxmap::checking
