#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/verb.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::cli {

/// What a verb is to read: a path, `-`, or a URL, whose server it asks at once.
class Operand {
 public:
  Operand(const Arguments& arguments, std::string text);
  Operand(const Arguments& arguments, const Parameter& parameter)
      : Operand(arguments, arguments.text(parameter)) {}

  const std::string& text() const noexcept { return text_; }
  /// For a pipe or a compressed file.
  bool can_only_be_streamed() const;
  /// For a verb that reads a URL by itself. Null for anything else.
  std::shared_ptr<ByteSource> take_source() const;

  Result<Model> open_model(const OpenOptions& options) const;
  Result<Document> open_document(MessageType type, const OpenOptions& options) const;
  /// The same, but in place of a model they also take a safetensors file.
  Result<Model> open_weights(const OpenOptions& options) const;
  Result<Document> open_weights(MessageType type, const OpenOptions& options) const;

 private:
  class FetchingBar;

  template <class Open>
  auto open_with(Open open) const;

  std::string text_;
  std::shared_ptr<FetchingBar> bar_;
  /// Only for a URL.
  std::optional<Result<std::shared_ptr<ByteSource>>> source_;
};

}  // namespace onnxmap::cli
