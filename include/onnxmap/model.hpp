#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "onnxmap/all_tensors.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap {

/// An open ONNX model: a `Document`, with the accessors of `ModelView`.
class Model : public DocumentOf<ModelView> {
 public:
  /// Maps a file or part of a descriptor, or takes memory or a `ByteSource`. Opens no data file,
  /// and holds the model to no rule but that it has a graph.
  static Result<Model> open(const Input& input, const OpenOptions& options = {}) {
    return open_as<Model>(input, options);
  }

  std::int64_t ir_version() const noexcept { return view().ir_version(); }
  bool has_ir_version() const noexcept { return view().has_ir_version(); }

  std::string_view producer_name() const& noexcept { return view().producer_name(); }
  bool has_producer_name() const noexcept { return view().has_producer_name(); }

  std::string_view producer_version() const& noexcept { return view().producer_version(); }
  bool has_producer_version() const noexcept { return view().has_producer_version(); }

  std::string_view domain() const& noexcept { return view().domain(); }
  bool has_domain() const noexcept { return view().has_domain(); }

  std::int64_t model_version() const noexcept { return view().model_version(); }
  bool has_model_version() const noexcept { return view().has_model_version(); }

  std::string_view doc_string() const& noexcept { return view().doc_string(); }
  bool has_doc_string() const noexcept { return view().has_doc_string(); }

  ONNXMAP_HOT GraphView graph() const& noexcept { return view().graph(); }
  bool has_graph() const noexcept { return view().has_graph(); }

  List<OperatorSetIdView> opset_import() const& noexcept { return view().opset_import(); }
  OperatorSetIdView opset_import(std::size_t i) const& noexcept { return view().opset_import(i); }
  std::size_t opset_import_size() const noexcept { return view().opset_import_size(); }

  List<StringStringEntryView> metadata_props() const& noexcept { return view().metadata_props(); }
  StringStringEntryView metadata_props(std::size_t i) const& noexcept {
    return view().metadata_props(i);
  }
  std::size_t metadata_props_size() const noexcept { return view().metadata_props_size(); }

  List<TrainingInfoView> training_info() const& noexcept { return view().training_info(); }
  TrainingInfoView training_info(std::size_t i) const& noexcept { return view().training_info(i); }
  std::size_t training_info_size() const noexcept { return view().training_info_size(); }

  List<FunctionView> functions() const& noexcept { return view().functions(); }
  FunctionView functions(std::size_t i) const& noexcept { return view().functions(i); }
  std::size_t functions_size() const noexcept { return view().functions_size(); }

  List<DeviceConfigurationView> configuration() const& noexcept { return view().configuration(); }
  DeviceConfigurationView configuration(std::size_t i) const& noexcept {
    return view().configuration(i);
  }
  std::size_t configuration_size() const noexcept { return view().configuration_size(); }

  std::optional<OperatorSetIdView> find_opset(std::string_view domain) const& noexcept {
    return view().find_opset(domain);
  }

  /// Every tensor, wherever it lives.
  AllTensors all_tensors() const& { return AllTensors(view()); }

  // What these gave would outlive a temporary.
  void producer_name() const&& = delete;
  void producer_version() const&& = delete;
  void domain() const&& = delete;
  void doc_string() const&& = delete;
  void graph() const&& = delete;
  void opset_import(std::size_t = 0) const&& = delete;
  void metadata_props(std::size_t = 0) const&& = delete;
  void training_info(std::size_t = 0) const&& = delete;
  void functions(std::size_t = 0) const&& = delete;
  void configuration(std::size_t = 0) const&& = delete;
  void find_opset(std::string_view) const&& = delete;
  void all_tensors() const&& = delete;

 private:
  friend class DocumentOf<ModelView>;
  friend struct detail::Access;
  explicit Model(Document document) noexcept : DocumentOf(std::move(document)) {}
};

}  // namespace onnxmap
