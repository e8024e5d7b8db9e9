#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/function.hpp"
#include "onnxmap/list.hpp"

namespace onnxmap {

enum class OperatorStatus : std::int32_t { experimental = 0, stable = 1 };

class OperatorView : public detail::TypedView<MessageType::operator_entry> {
 public:
  using TypedView::TypedView;

  std::string_view op_type() const noexcept { return text("op_type"); }
  bool has_op_type() const noexcept { return has("op_type"); }

  std::int64_t since_version() const noexcept { return get<std::int64_t>("since_version"); }
  bool has_since_version() const noexcept { return has("since_version"); }

  OperatorStatus status() const noexcept { return get<OperatorStatus>("status"); }
  bool has_status() const noexcept { return has("status"); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }
};

/// The catalogue of one domain's operators. It is a file of its own, never part of a model.
class OperatorSetView : public detail::TypedView<MessageType::operator_set> {
 public:
  using TypedView::TypedView;

  /// "ONNXOPSET".
  std::string_view magic() const noexcept { return text("magic"); }
  bool has_magic() const noexcept { return has("magic"); }

  std::int64_t ir_version() const noexcept { return get<std::int64_t>("ir_version"); }
  bool has_ir_version() const noexcept { return has("ir_version"); }

  std::string_view ir_version_prerelease() const noexcept { return text("ir_version_prerelease"); }
  bool has_ir_version_prerelease() const noexcept { return has("ir_version_prerelease"); }

  std::string_view ir_build_metadata() const noexcept { return text("ir_build_metadata"); }
  bool has_ir_build_metadata() const noexcept { return has("ir_build_metadata"); }

  std::string_view domain() const noexcept { return text("domain"); }
  bool has_domain() const noexcept { return has("domain"); }

  std::int64_t opset_version() const noexcept { return get<std::int64_t>("opset_version"); }
  bool has_opset_version() const noexcept { return has("opset_version"); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }

  List<OperatorView> operator_() const noexcept { return list<OperatorView>("operator"); }
  OperatorView operator_(std::size_t i) const noexcept { return operator_()[i]; }
  std::size_t operator__size() const noexcept { return operator_().size(); }

  List<FunctionView> functions() const noexcept { return list<FunctionView>("functions"); }
  FunctionView functions(std::size_t i) const noexcept { return functions()[i]; }
  std::size_t functions_size() const noexcept { return functions().size(); }
};

}  // namespace onnxmap
