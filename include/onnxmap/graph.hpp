#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxmap/attribute.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/entry.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/node.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/type.hpp"

namespace onnxmap {

/// Names the tensors that hold another's quantization parameters.
class TensorAnnotationView : public detail::TypedView<MessageType::tensor_annotation> {
 public:
  using TypedView::TypedView;

  std::string_view tensor_name() const noexcept { return text("tensor_name"); }
  bool has_tensor_name() const noexcept { return has("tensor_name"); }

  /// Keyed by role, such as "SCALE_TENSOR".
  List<StringStringEntryView> quant_parameter_tensor_names() const noexcept {
    return list<StringStringEntryView>("quant_parameter_tensor_names");
  }
  StringStringEntryView quant_parameter_tensor_names(std::size_t i) const noexcept {
    return quant_parameter_tensor_names()[i];
  }
  std::size_t quant_parameter_tensor_names_size() const noexcept {
    return quant_parameter_tensor_names().size();
  }
};

/// The main graph, a subgraph or a training graph.
///
/// Each `find_` call takes constant time; in a large graph, the first of its kind builds an index.
/// They search this graph alone, and where a name is defined twice, the last wins.
class GraphView : public detail::TypedView<MessageType::graph> {
 public:
  using TypedView::TypedView;

  /// In a valid graph, each comes after those that it reads from.
  List<NodeView> node() const noexcept { return list<NodeView>("node"); }
  ONNXMAP_HOT NodeView node(std::size_t i) const noexcept { return node()[i]; }
  std::size_t node_size() const noexcept { return node().size(); }

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  /// The weights.
  List<TensorView> initializer() const noexcept { return list<TensorView>("initializer"); }
  TensorView initializer(std::size_t i) const noexcept { return initializer()[i]; }
  std::size_t initializer_size() const noexcept { return initializer().size(); }

  List<SparseTensorView> sparse_initializer() const noexcept {
    return list<SparseTensorView>("sparse_initializer");
  }
  SparseTensorView sparse_initializer(std::size_t i) const noexcept {
    return sparse_initializer()[i];
  }
  std::size_t sparse_initializer_size() const noexcept { return sparse_initializer().size(); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }

  /// May name initializers too: see `required_inputs`.
  List<ValueInfoView> input() const noexcept { return list<ValueInfoView>("input"); }
  ValueInfoView input(std::size_t i) const noexcept { return input()[i]; }
  std::size_t input_size() const noexcept { return input().size(); }

  List<ValueInfoView> output() const noexcept { return list<ValueInfoView>("output"); }
  ValueInfoView output(std::size_t i) const noexcept { return output()[i]; }
  std::size_t output_size() const noexcept { return output().size(); }

  /// Types of intermediate values, where the writer knew them.
  List<ValueInfoView> value_info() const noexcept { return list<ValueInfoView>("value_info"); }
  ValueInfoView value_info(std::size_t i) const noexcept { return value_info()[i]; }
  std::size_t value_info_size() const noexcept { return value_info().size(); }

  List<TensorAnnotationView> quantization_annotation() const noexcept {
    return list<TensorAnnotationView>("quantization_annotation");
  }
  TensorAnnotationView quantization_annotation(std::size_t i) const noexcept {
    return quantization_annotation()[i];
  }
  std::size_t quantization_annotation_size() const noexcept {
    return quantization_annotation().size();
  }

  List<StringStringEntryView> metadata_props() const noexcept {
    return list<StringStringEntryView>("metadata_props");
  }
  StringStringEntryView metadata_props(std::size_t i) const noexcept { return metadata_props()[i]; }
  std::size_t metadata_props_size() const noexcept { return metadata_props().size(); }

  ONNXMAP_API std::optional<TensorView> find_initializer(std::string_view name) const noexcept;
  ONNXMAP_API std::optional<SparseTensorView> find_sparse_initializer(
      std::string_view name) const noexcept;
  /// The node that has `value` among its outputs.
  ONNXMAP_API std::optional<NodeView> find_producer(std::string_view value) const noexcept;
  /// The nodes that read `value`, as an input or from inside a subgraph: each once, in order.
  ONNXMAP_API std::vector<NodeView> find_consumers(std::string_view value) const;
  /// The inputs that a caller must feed: those that no initializer, dense or sparse, provides.
  ONNXMAP_API std::vector<ValueInfoView> required_inputs() const;
  /// The type that an input, an output or `value_info` states, in that order, or else that of the
  /// initializer. Nothing is inferred. An initializer's has no place in the file, but lives as
  /// long.
  ONNXMAP_API std::optional<TypeView> find_type(std::string_view value) const noexcept;
  /// Each node after those that it reads from, as an input or from inside a subgraph. That is the
  /// file's own order, if it is one. Fails with `bad_graph` on a cycle.
  ONNXMAP_API Result<std::vector<NodeView>> topological_order() const;
};

inline GraphView AttributeView::g() const noexcept { return get<GraphView>("g"); }
inline GraphView AttributeView::graphs(std::size_t i) const noexcept { return graphs()[i]; }

}  // namespace onnxmap
