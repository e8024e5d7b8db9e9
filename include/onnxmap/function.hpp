#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/entry.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/list.hpp"

namespace onnxmap {

/// An operator that the model defines by a body of nodes. Domain, name and overload identify it.
class FunctionView : public detail::TypedView<MessageType::function> {
 public:
  using TypedView::TypedView;

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  std::string_view domain() const noexcept { return text("domain"); }
  bool has_domain() const noexcept { return has("domain"); }

  std::string_view overload() const noexcept { return text("overload"); }
  bool has_overload() const noexcept { return has("overload"); }

  List<std::string_view> input() const noexcept { return list<std::string_view>("input"); }
  std::string_view input(std::size_t i) const noexcept { return input()[i]; }
  std::size_t input_size() const noexcept { return input().size(); }

  List<std::string_view> output() const noexcept { return list<std::string_view>("output"); }
  std::string_view output(std::size_t i) const noexcept { return output()[i]; }
  std::size_t output_size() const noexcept { return output().size(); }

  /// Names of the attributes that have no default.
  List<std::string_view> attribute() const noexcept { return list<std::string_view>("attribute"); }
  std::string_view attribute(std::size_t i) const noexcept { return attribute()[i]; }
  std::size_t attribute_size() const noexcept { return attribute().size(); }

  /// The attributes that have one.
  List<AttributeView> attribute_proto() const noexcept {
    return list<AttributeView>("attribute_proto");
  }
  AttributeView attribute_proto(std::size_t i) const noexcept { return attribute_proto()[i]; }
  std::size_t attribute_proto_size() const noexcept { return attribute_proto().size(); }

  List<NodeView> node() const noexcept { return list<NodeView>("node"); }
  NodeView node(std::size_t i) const noexcept { return node()[i]; }
  std::size_t node_size() const noexcept { return node().size(); }

  /// What the body uses, whatever the model imports.
  List<OperatorSetIdView> opset_import() const noexcept {
    return list<OperatorSetIdView>("opset_import");
  }
  OperatorSetIdView opset_import(std::size_t i) const noexcept { return opset_import()[i]; }
  std::size_t opset_import_size() const noexcept { return opset_import().size(); }

  List<ValueInfoView> value_info() const noexcept { return list<ValueInfoView>("value_info"); }
  ValueInfoView value_info(std::size_t i) const noexcept { return value_info()[i]; }
  std::size_t value_info_size() const noexcept { return value_info().size(); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }

  List<StringStringEntryView> metadata_props() const noexcept {
    return list<StringStringEntryView>("metadata_props");
  }
  StringStringEntryView metadata_props(std::size_t i) const noexcept { return metadata_props()[i]; }
  std::size_t metadata_props_size() const noexcept { return metadata_props().size(); }

  /// The last import of that domain. Empty and "ai.onnx" find each other.
  ONNXMAP_API std::optional<OperatorSetIdView> find_opset(std::string_view domain) const noexcept;
};

}  // namespace onnxmap
