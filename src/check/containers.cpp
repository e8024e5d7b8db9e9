#include "onnxmap/containers.hpp"

#include <array>
#include <cstddef>
#include <numeric>
#include <string_view>

#include "check/rules.hpp"
#include "tensor/shape.hpp"
#include "views/walk.hpp"

namespace onnxmap::checking {

namespace {

/// How many values a container has of each `ValueKind`, from `tensor` on.
using KindCounts = std::array<std::size_t, 5>;

KindCounts kind_counts(const SequenceView& sequence) noexcept {
  return {sequence.tensor_values_size(), sequence.sparse_tensor_values_size(),
          sequence.sequence_values_size(), sequence.map_values_size(),
          sequence.optional_values_size()};
}

std::size_t count_of_kind(const KindCounts& counts, ValueKind kind) noexcept {
  const std::size_t row = static_cast<std::size_t>(kind) - 1;
  return row < counts.size() ? counts[row] : 0;
}

void check_kind(Context& context, const View& container, ValueKind kind, const KindCounts& counts,
                bool may_be_undefined) {
  const bool allowed = kind <= ValueKind::map &&
                       kind >= (may_be_undefined ? ValueKind::undefined : ValueKind::tensor);
  if (!allowed) {
    context.report.error(FindingCode::bad_container, {container, "elem_type"},
                         "the element type is not TENSOR, SPARSE_TENSOR, SEQUENCE or MAP");
  } else if (std::accumulate(counts.begin(), counts.end(), std::size_t{0}) !=
             count_of_kind(counts, kind)) {
    context.report.warning(FindingCode::bad_container, {container, "elem_type"},
                           "values of another type than this are present, and will be ignored");
  }
}

bool is_key_type(DataType type) noexcept {
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  using enum schema::ElementKind;
  return spec != nullptr &&
         (spec->kind == signed_int || spec->kind == unsigned_int || spec->kind == text);
}

void check_optional(Context& context, const OptionalView& optional) {
  const KindCounts counts{optional.has_tensor_value(), optional.has_sparse_tensor_value(),
                          optional.has_sequence_value(), optional.has_map_value(),
                          optional.has_optional_value()};
  check_kind(context, optional, optional.elem_type(), counts, optional.has_elem_type());
}

void check_map(Context& context, const MapView& map) {
  const auto fault = [&](std::string_view field, std::string message) {
    context.report.error(FindingCode::bad_container, {map, field}, std::move(message));
  };
  if (!is_key_type(map.key_type())) {
    fault("key_type",
          concat("the keys are ", detail::type_text(map.key_type()), ", not integers or strings"));
  }
  if (!map.keys().empty() && !map.string_keys().empty()) {
    fault("string_keys", "the map has both integer and string keys");
  }
  if (!map.has_values()) return fault("values", "the map has no values");

  const SequenceView values = map.values();
  const std::size_t key_count = map.keys_size() + map.string_keys_size();
  const std::size_t value_count = count_of_kind(kind_counts(values), values.elem_type());
  if (key_count != value_count) {
    fault("values", concat("the map has ", key_count, " keys, but ", value_count, " values"));
  }
}

}  // namespace

void check_values(Context& context, const View& root) {
  using Type = MessageType;
  const auto stops =
      detail::set_of(Type::tensor, Type::sparse_tensor, Type::sequence, Type::map, Type::optional);
  for (detail::Walk walk(root, stops); walk.next();) {
    const MessageView& found = walk.message();
    if (const auto tensor = found.as<TensorView>()) check_tensor(context, *tensor);
    if (const auto map = found.as<MapView>()) check_map(context, *map);
    if (const auto optional = found.as<OptionalView>()) check_optional(context, *optional);
    if (const auto sequence = found.as<SequenceView>()) {
      check_kind(context, *sequence, sequence->elem_type(), kind_counts(*sequence), false);
    }
    if (const auto sparse = found.as<SparseTensorView>()) {
      check_sparse_tensor(context, *sparse);
      walk.skip();
    }
  }
}

}  // namespace onnxmap::checking
