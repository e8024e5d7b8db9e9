#include "cli/operand.hpp"

#include <filesystem>
#include <utility>

#include "base/try.hpp"
#include "cli/shared_options.hpp"
#include "onnxmap/remote.hpp"
#include "onnxmap/stream.hpp"
#include "platform/path.hpp"
#include "platform/process.hpp"
#include "safetensors/either_format.hpp"
#include "views/access.hpp"

namespace onnxmap::cli {

Operand::Operand(const Arguments& arguments, std::string text)
    : text_(std::move(text)), limits_(stream_limits(arguments)) {
  if (!is_url(text_)) {
    if (text_ == "-") {
      stream_ = platform::standard_input;
    } else if (needs_streaming(platform::path_from(text_))) {
      stream_ = platform::path_from(text_);
    }
    return;
  }
  bar_ = std::make_shared<std::optional<ProgressBar>>("fetching");
  UrlOptions options = url_options(arguments, text_);
  options.progress = [bar = bar_](std::uint64_t done, std::uint64_t) {
    if (*bar && done != 0) (*bar)->update(done, 0);
  };
  source_ = url_source(text_, options);
  if (*source_ && needs_streaming(**source_)) stream_ = **source_;
  if (*source_ || !withholds_headers(arguments, text_)) return;
  const Error refusal = source_->error();
  if (refusal.code() == ErrorCode::permission_denied || refusal.code() == ErrorCode::not_found) {
    source_ = Error(refusal.code(),
                    refusal.reason() + "; --header goes only to the server of the first URL",
                    {refusal.file()});
  }
}

std::string Operand::file_name(const Document& opened) const {
  const std::filesystem::path path = opened.path();
  for (const char* suffix : {".gz", ".zst", ".xz", ".bz2"}) {
    if (stream_ && path.extension() == platform::path_from(suffix)) {
      return platform::path_text(path.stem());
    }
  }
  return platform::path_text(path.filename());
}

template <class Open>
auto Operand::open_with(Open open) const {
  if (!source_) return open(platform::path_from(text_));
  auto opened = *source_ ? open(**source_) : source_->error();
  bar_->reset();
  return opened;
}

template <class Open>
Result<Document> Operand::stream_with(const StreamInput& from, MessageType type,
                                      const OpenOptions& options, Open open) const {
  if (bar_) bar_->reset();
  ProgressBar bar("reading");
  const StreamOptions reading{type, source_ ? "" : text_, options, limits_, bar.callback()};
  ONNXMAP_TRY_SET(const stream::RawInput input, stream::RawInput::open(from, reading));
  return open(input);
}

Result<Document> Operand::open_document(MessageType type, const OpenOptions& options) const {
  if (!stream_) {
    return open_with([&](const auto& input) { return Document::open(input, type, options); });
  }
  return stream_with(*stream_, type, options, [&](const stream::RawInput& input) {
    return stream::open_document(input, use_);
  });
}

Result<Model> Operand::open_model(const OpenOptions& options) const {
  ONNXMAP_TRY_SET(Document document, open_document(MessageType::model, options));
  return detail::Access::model(std::move(document));
}

Result<Model> Operand::open_weights(const OpenOptions& options) const {
  if (!stream_) {
    return open_with(
        [&](const auto& input) { return safetensors::open_either_format(input, options); });
  }
  const auto open = [&](const stream::RawInput& input) {
    return safetensors::open_streamed(input, use_, safetensors::Otherwise::model);
  };
  ONNXMAP_TRY_SET(Document document, stream_with(*stream_, MessageType::model, options, open));
  return detail::Access::model(std::move(document));
}

Result<Document> Operand::open_weights(MessageType type, const OpenOptions& options) const {
  if (type != MessageType::model) return open_document(type, options);
  ONNXMAP_TRY_SET(const Model model, open_weights(options));
  return Document(model);
}

}  // namespace onnxmap::cli
