#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/entry.hpp"
#include "onnxmap/list.hpp"

namespace onnxmap {

class TypeView;

/// One axis of a shape: a number, a symbol, or with neither, unknown.
class DimensionView : public detail::TypedView<MessageType::dimension> {
 public:
  using TypedView::TypedView;

  enum class ValueCase : std::uint8_t { not_set = 0, dim_value = 1, dim_param = 2 };
  ValueCase value_case() const noexcept { return chosen<ValueCase>(); }

  std::int64_t dim_value() const noexcept { return get<std::int64_t>("dim_value"); }
  bool has_dim_value() const noexcept { return has("dim_value"); }

  /// A symbol such as "batch". Equal symbols stand for equal sizes.
  std::string_view dim_param() const noexcept { return text("dim_param"); }
  bool has_dim_param() const noexcept { return has("dim_param"); }

  /// What the axis means, such as "DATA_CHANNEL".
  std::string_view denotation() const noexcept { return text("denotation"); }
  bool has_denotation() const noexcept { return has("denotation"); }
};

/// A shape. With no dimensions it is a scalar's.
class TensorShapeView : public detail::TypedView<MessageType::tensor_shape> {
 public:
  using TypedView::TypedView;

  List<DimensionView> dim() const noexcept { return list<DimensionView>("dim"); }
  DimensionView dim(std::size_t i) const noexcept { return dim()[i]; }
  std::size_t dim_size() const noexcept { return dim().size(); }
};

class TensorTypeView : public detail::TypedView<MessageType::tensor_type> {
 public:
  using TypedView::TypedView;

  DataType elem_type() const noexcept { return get<DataType>("elem_type"); }
  bool has_elem_type() const noexcept { return has("elem_type"); }

  /// Absent where even the rank is unknown.
  TensorShapeView shape() const noexcept { return get<TensorShapeView>("shape"); }
  bool has_shape() const noexcept { return has("shape"); }
};

class SparseTensorTypeView : public detail::TypedView<MessageType::sparse_tensor_type> {
 public:
  using TypedView::TypedView;

  DataType elem_type() const noexcept { return get<DataType>("elem_type"); }
  bool has_elem_type() const noexcept { return has("elem_type"); }

  /// The dense shape. Absent where even the rank is unknown.
  TensorShapeView shape() const noexcept { return get<TensorShapeView>("shape"); }
  bool has_shape() const noexcept { return has("shape"); }
};

class SequenceTypeView : public detail::TypedView<MessageType::sequence_type> {
 public:
  using TypedView::TypedView;

  TypeView elem_type() const noexcept;
  bool has_elem_type() const noexcept { return has("elem_type"); }
};

class OptionalTypeView : public detail::TypedView<MessageType::optional_type> {
 public:
  using TypedView::TypedView;

  TypeView elem_type() const noexcept;
  bool has_elem_type() const noexcept { return has("elem_type"); }
};

class MapTypeView : public detail::TypedView<MessageType::map_type> {
 public:
  using TypedView::TypedView;

  /// An integer type, or string.
  DataType key_type() const noexcept { return get<DataType>("key_type"); }
  bool has_key_type() const noexcept { return has("key_type"); }

  TypeView value_type() const noexcept;
  bool has_value_type() const noexcept { return has("value_type"); }
};

/// A type that only some runtime understands.
class OpaqueTypeView : public detail::TypedView<MessageType::opaque_type> {
 public:
  using TypedView::TypedView;

  std::string_view domain() const noexcept { return text("domain"); }
  bool has_domain() const noexcept { return has("domain"); }

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }
};

/// The type of a value: one of six kinds.
class TypeView : public detail::TypedView<MessageType::type> {
 public:
  using TypedView::TypedView;

  enum class ValueCase : std::uint8_t {
    not_set = 0,
    tensor_type = 1,
    sequence_type = 4,
    map_type = 5,
    opaque_type = 7,
    sparse_tensor_type = 8,
    optional_type = 9,
  };
  ValueCase value_case() const noexcept { return chosen<ValueCase>(); }

  TensorTypeView tensor_type() const noexcept { return get<TensorTypeView>("tensor_type"); }
  bool has_tensor_type() const noexcept { return has("tensor_type"); }

  SequenceTypeView sequence_type() const noexcept { return get<SequenceTypeView>("sequence_type"); }
  bool has_sequence_type() const noexcept { return has("sequence_type"); }

  MapTypeView map_type() const noexcept { return get<MapTypeView>("map_type"); }
  bool has_map_type() const noexcept { return has("map_type"); }

  OpaqueTypeView opaque_type() const noexcept { return get<OpaqueTypeView>("opaque_type"); }
  bool has_opaque_type() const noexcept { return has("opaque_type"); }

  SparseTensorTypeView sparse_tensor_type() const noexcept {
    return get<SparseTensorTypeView>("sparse_tensor_type");
  }
  bool has_sparse_tensor_type() const noexcept { return has("sparse_tensor_type"); }

  OptionalTypeView optional_type() const noexcept { return get<OptionalTypeView>("optional_type"); }
  bool has_optional_type() const noexcept { return has("optional_type"); }

  /// What the value means, such as "IMAGE".
  std::string_view denotation() const noexcept { return text("denotation"); }
  bool has_denotation() const noexcept { return has("denotation"); }
};

/// The name and type of a graph's input, output or intermediate value.
class ValueInfoView : public detail::TypedView<MessageType::value_info> {
 public:
  using TypedView::TypedView;

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  /// May be absent, except on the main graph's inputs and outputs.
  TypeView type() const noexcept { return get<TypeView>("type"); }
  bool has_type() const noexcept { return has("type"); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }

  List<StringStringEntryView> metadata_props() const noexcept {
    return list<StringStringEntryView>("metadata_props");
  }
  StringStringEntryView metadata_props(std::size_t i) const noexcept { return metadata_props()[i]; }
  std::size_t metadata_props_size() const noexcept { return metadata_props().size(); }
};

inline TypeView SequenceTypeView::elem_type() const noexcept { return get<TypeView>("elem_type"); }
inline TypeView OptionalTypeView::elem_type() const noexcept { return get<TypeView>("elem_type"); }
inline TypeView MapTypeView::value_type() const noexcept { return get<TypeView>("value_type"); }

}  // namespace onnxmap
