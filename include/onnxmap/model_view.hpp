#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/device.hpp"
#include "onnxmap/entry.hpp"
#include "onnxmap/function.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/list.hpp"

namespace onnxmap {

/// One stage of training.
class TrainingInfoView : public detail::TypedView<MessageType::training_info> {
 public:
  using TypedView::TypedView;

  /// Computes starting values for initializers.
  GraphView initialization() const noexcept { return get<GraphView>("initialization"); }
  bool has_initialization() const noexcept { return has("initialization"); }

  /// One step of training, run joined to the main graph.
  GraphView algorithm() const noexcept { return get<GraphView>("algorithm"); }
  bool has_algorithm() const noexcept { return has("algorithm"); }

  /// From an initializer's name to the output of `initialization` that sets it.
  List<StringStringEntryView> initialization_binding() const noexcept {
    return list<StringStringEntryView>("initialization_binding");
  }
  StringStringEntryView initialization_binding(std::size_t i) const noexcept {
    return initialization_binding()[i];
  }
  std::size_t initialization_binding_size() const noexcept {
    return initialization_binding().size();
  }

  /// From an initializer's name to the output of `algorithm` that replaces it.
  List<StringStringEntryView> update_binding() const noexcept {
    return list<StringStringEntryView>("update_binding");
  }
  StringStringEntryView update_binding(std::size_t i) const noexcept { return update_binding()[i]; }
  std::size_t update_binding_size() const noexcept { return update_binding().size(); }
};

/// A model's root message. `Model` has the same accessors, and owns the bytes as well.
class ModelView : public detail::TypedView<MessageType::model> {
 public:
  using TypedView::TypedView;

  std::int64_t ir_version() const noexcept { return get<std::int64_t>("ir_version"); }
  bool has_ir_version() const noexcept { return has("ir_version"); }

  std::string_view producer_name() const noexcept { return text("producer_name"); }
  bool has_producer_name() const noexcept { return has("producer_name"); }

  std::string_view producer_version() const noexcept { return text("producer_version"); }
  bool has_producer_version() const noexcept { return has("producer_version"); }

  /// The model's own namespace, such as "com.example".
  std::string_view domain() const noexcept { return text("domain"); }
  bool has_domain() const noexcept { return has("domain"); }

  std::int64_t model_version() const noexcept { return get<std::int64_t>("model_version"); }
  bool has_model_version() const noexcept { return has("model_version"); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }

  /// Its fields are found once, so a loop may call this for each node.
  ONNXMAP_HOT GraphView graph() const noexcept {
    const detail::Source* const source = extent().source;
    const GraphView* const known =
        source != nullptr ? detail::head_of(source).main_graph.load(std::memory_order_acquire)
                          : nullptr;
    if (known != nullptr) [[likely]] {
      return *known;
    }
    return find_graph();
  }
  bool has_graph() const noexcept { return has("graph"); }

  /// Empty before IR 3, where version 1 of the default domain is implied.
  List<OperatorSetIdView> opset_import() const noexcept {
    return list<OperatorSetIdView>("opset_import");
  }
  OperatorSetIdView opset_import(std::size_t i) const noexcept { return opset_import()[i]; }
  std::size_t opset_import_size() const noexcept { return opset_import().size(); }

  List<StringStringEntryView> metadata_props() const noexcept {
    return list<StringStringEntryView>("metadata_props");
  }
  StringStringEntryView metadata_props(std::size_t i) const noexcept { return metadata_props()[i]; }
  std::size_t metadata_props_size() const noexcept { return metadata_props().size(); }

  List<TrainingInfoView> training_info() const noexcept {
    return list<TrainingInfoView>("training_info");
  }
  TrainingInfoView training_info(std::size_t i) const noexcept { return training_info()[i]; }
  std::size_t training_info_size() const noexcept { return training_info().size(); }

  List<FunctionView> functions() const noexcept { return list<FunctionView>("functions"); }
  FunctionView functions(std::size_t i) const noexcept { return functions()[i]; }
  std::size_t functions_size() const noexcept { return functions().size(); }

  List<DeviceConfigurationView> configuration() const noexcept {
    return list<DeviceConfigurationView>("configuration");
  }
  DeviceConfigurationView configuration(std::size_t i) const noexcept { return configuration()[i]; }
  std::size_t configuration_size() const noexcept { return configuration().size(); }

  /// The last import of that domain. Empty and "ai.onnx" find each other.
  ONNXMAP_API std::optional<OperatorSetIdView> find_opset(std::string_view domain) const noexcept;

 private:
  ONNXMAP_API GraphView find_graph() const noexcept;
};

}  // namespace onnxmap
