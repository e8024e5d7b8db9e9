#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "onnxmap/tensor.hpp"

// Values that are not tensors. They occur in `.pb` files of their own, never in a model.
namespace onnxmap {

class MapView;
class OptionalView;

/// What a sequence or an optional holds. It keeps any number that a file holds, known or not.
enum class ValueKind : std::int32_t {
  undefined = 0,
  tensor = 1,
  sparse_tensor = 2,
  sequence = 3,
  map = 4,
  optional = 5,
};

class SequenceView : public detail::TypedView<MessageType::sequence> {
 public:
  using TypedView::TypedView;

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  /// Says which list is in use.
  ValueKind elem_type() const noexcept { return get<ValueKind>("elem_type"); }
  bool has_elem_type() const noexcept { return has("elem_type"); }

  List<TensorView> tensor_values() const noexcept { return list<TensorView>("tensor_values"); }
  TensorView tensor_values(std::size_t i) const noexcept { return tensor_values()[i]; }
  std::size_t tensor_values_size() const noexcept { return tensor_values().size(); }

  List<SparseTensorView> sparse_tensor_values() const noexcept {
    return list<SparseTensorView>("sparse_tensor_values");
  }
  SparseTensorView sparse_tensor_values(std::size_t i) const noexcept {
    return sparse_tensor_values()[i];
  }
  std::size_t sparse_tensor_values_size() const noexcept { return sparse_tensor_values().size(); }

  List<SequenceView> sequence_values() const noexcept {
    return list<SequenceView>("sequence_values");
  }
  SequenceView sequence_values(std::size_t i) const noexcept { return sequence_values()[i]; }
  std::size_t sequence_values_size() const noexcept { return sequence_values().size(); }

  List<MapView> map_values() const noexcept { return list<MapView>("map_values"); }
  MapView map_values(std::size_t i) const noexcept;
  std::size_t map_values_size() const noexcept { return map_values().size(); }

  List<OptionalView> optional_values() const noexcept {
    return list<OptionalView>("optional_values");
  }
  OptionalView optional_values(std::size_t i) const noexcept;
  std::size_t optional_values_size() const noexcept { return optional_values().size(); }
};

class MapView : public detail::TypedView<MessageType::map> {
 public:
  using TypedView::TypedView;

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  /// Says which list of keys is in use.
  DataType key_type() const noexcept { return get<DataType>("key_type"); }
  bool has_key_type() const noexcept { return has("key_type"); }

  List<std::int64_t> keys() const noexcept { return list<std::int64_t>("keys"); }
  std::int64_t keys(std::size_t i) const noexcept { return keys()[i]; }
  std::size_t keys_size() const noexcept { return keys().size(); }

  List<std::string_view> string_keys() const noexcept {
    return list<std::string_view>("string_keys");
  }
  std::string_view string_keys(std::size_t i) const noexcept { return string_keys()[i]; }
  std::size_t string_keys_size() const noexcept { return string_keys().size(); }

  /// One for each key, in the same order.
  SequenceView values() const noexcept { return get<SequenceView>("values"); }
  bool has_values() const noexcept { return has("values"); }
};

/// A value that may be missing: then no value field is set.
class OptionalView : public detail::TypedView<MessageType::optional> {
 public:
  using TypedView::TypedView;

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  ValueKind elem_type() const noexcept { return get<ValueKind>("elem_type"); }
  bool has_elem_type() const noexcept { return has("elem_type"); }

  TensorView tensor_value() const noexcept { return get<TensorView>("tensor_value"); }
  bool has_tensor_value() const noexcept { return has("tensor_value"); }

  SparseTensorView sparse_tensor_value() const noexcept {
    return get<SparseTensorView>("sparse_tensor_value");
  }
  bool has_sparse_tensor_value() const noexcept { return has("sparse_tensor_value"); }

  SequenceView sequence_value() const noexcept { return get<SequenceView>("sequence_value"); }
  bool has_sequence_value() const noexcept { return has("sequence_value"); }

  MapView map_value() const noexcept { return get<MapView>("map_value"); }
  bool has_map_value() const noexcept { return has("map_value"); }

  OptionalView optional_value() const noexcept { return get<OptionalView>("optional_value"); }
  bool has_optional_value() const noexcept { return has("optional_value"); }
};

inline MapView SequenceView::map_values(std::size_t i) const noexcept { return map_values()[i]; }
inline OptionalView SequenceView::optional_values(std::size_t i) const noexcept {
  return optional_values()[i];
}

}  // namespace onnxmap
