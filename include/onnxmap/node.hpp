#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxmap/attribute.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/device.hpp"
#include "onnxmap/entry.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap {

/// One call of an operator or function.
class NodeView : public detail::TypedView<MessageType::node> {
 public:
  using TypedView::TypedView;

  /// Names of values. An empty one is an omitted optional, and keeps its position.
  List<std::string_view> input() const noexcept { return list<std::string_view>("input"); }
  std::string_view input(std::size_t i) const noexcept { return input()[i]; }
  std::size_t input_size() const noexcept { return input().size(); }

  List<std::string_view> output() const noexcept { return list<std::string_view>("output"); }
  std::string_view output(std::size_t i) const noexcept { return output()[i]; }
  std::size_t output_size() const noexcept { return output().size(); }

  /// Need not be present, or unique.
  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  std::string_view op_type() const noexcept { return text("op_type"); }
  bool has_op_type() const noexcept { return has("op_type"); }

  /// Empty and "ai.onnx" both mean the default domain.
  std::string_view domain() const noexcept { return text("domain"); }
  bool has_domain() const noexcept { return has("domain"); }

  /// Chooses among functions of one name and domain.
  std::string_view overload() const noexcept { return text("overload"); }
  bool has_overload() const noexcept { return has("overload"); }

  List<AttributeView> attribute() const noexcept { return list<AttributeView>("attribute"); }
  AttributeView attribute(std::size_t i) const noexcept { return attribute()[i]; }
  std::size_t attribute_size() const noexcept { return attribute().size(); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }

  List<StringStringEntryView> metadata_props() const noexcept {
    return list<StringStringEntryView>("metadata_props");
  }
  StringStringEntryView metadata_props(std::size_t i) const noexcept { return metadata_props()[i]; }
  std::size_t metadata_props_size() const noexcept { return metadata_props().size(); }

  List<NodeDeviceConfigurationView> device_configurations() const noexcept {
    return list<NodeDeviceConfigurationView>("device_configurations");
  }
  NodeDeviceConfigurationView device_configurations(std::size_t i) const noexcept {
    return device_configurations()[i];
  }
  std::size_t device_configurations_size() const noexcept { return device_configurations().size(); }

  /// The last attribute of that name.
  ONNXMAP_API std::optional<AttributeView> find_attribute(std::string_view name) const noexcept;

  /// If this is ONNX's `Constant` with a dense `value`: that tensor, which the graph knows by the
  /// name of the node's output.
  ONNXMAP_API std::optional<TensorView> find_constant_value() const noexcept;

  /// The graphs in its attributes, such as the branches of an `If`, but not those inside them.
  ONNXMAP_API std::vector<GraphView> subgraphs() const;

  /// An attribute's `value<T>()`, or `fallback` if the node has none of that name.
  ///
  ///     auto pads = node.attribute_or<std::vector<std::int64_t>>("pads", {0, 0, 0, 0});
  template <class T>
  Result<T> attribute_or(std::string_view name, std::type_identity_t<T> fallback) const {
    const std::optional<AttributeView> found = find_attribute(name);
    return found ? found->template value<T>() : Result<T>(std::move(fallback));
  }
};

}  // namespace onnxmap
