#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/progress.hpp"
#include "cli/verb.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "stream/raw_input.hpp"

namespace onnxmap::cli {

/// What a verb is to read: a path, `-`, or a URL, whose server it asks at once.
class Operand {
 public:
  Operand(const Arguments& arguments, std::string text);
  Operand(const Arguments& arguments, const Parameter& parameter)
      : Operand(arguments, arguments.text(parameter)) {}

  /// What reports call the document. A stream's sizes and offsets are those of its expanded bytes,
  /// so its name is too.
  std::string file_name(const Document& opened) const;
  /// For a job that reads no large payload. A stream then needs no disk, and gives its events to
  /// `handler`, if there is one.
  void discard_payloads(StreamHandler* handler = nullptr) noexcept { use_ = {false, handler}; }

  Result<Document> open_document(MessageType type, const OpenOptions& options) const;
  Result<Model> open_model(const OpenOptions& options) const;
  /// The same, but in place of a model they also take a safetensors file.
  Result<Model> open_weights(const OpenOptions& options) const;
  Result<Document> open_weights(MessageType type, const OpenOptions& options) const;

 private:
  template <class Open>
  auto open_with(Open open) const;
  template <class Open>
  Result<Document> stream_with(const StreamInput& from, MessageType type,
                               const OpenOptions& options, Open open) const;

  std::string text_;
  /// Shows the fetching of the structure. The verb's own bar then takes over.
  std::shared_ptr<std::optional<ProgressBar>> bar_;
  /// Only for a URL.
  std::optional<Result<std::shared_ptr<ByteSource>>> source_;
  /// Only for a pipe or a compressed file.
  std::optional<StreamInput> stream_;
  StreamLimits limits_;
  stream::PayloadUse use_;
};

}  // namespace onnxmap::cli
