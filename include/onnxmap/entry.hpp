#pragma once

#include <cstdint>
#include <string_view>

#include "onnxmap/detail/typed_view.hpp"

namespace onnxmap {

/// One key and value: of metadata, of a tensor's external data, or of a training binding.
class StringStringEntryView : public detail::TypedView<MessageType::string_string_entry> {
 public:
  using TypedView::TypedView;

  std::string_view key() const noexcept { return text("key"); }
  bool has_key() const noexcept { return has("key"); }

  std::string_view value() const noexcept { return text("value"); }
  bool has_value() const noexcept { return has("value"); }
};

/// One imported operator set.
class OperatorSetIdView : public detail::TypedView<MessageType::operator_set_id> {
 public:
  using TypedView::TypedView;

  /// Empty and "ai.onnx" both mean the default domain.
  std::string_view domain() const noexcept { return text("domain"); }
  bool has_domain() const noexcept { return has("domain"); }

  std::int64_t version() const noexcept { return get<std::int64_t>("version"); }
  bool has_version() const noexcept { return has("version"); }
};

}  // namespace onnxmap
