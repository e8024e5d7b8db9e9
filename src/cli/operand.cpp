#include "cli/operand.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>
#include <utility>

#include "base/try.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"
#include "onnxmap/remote.hpp"
#include "onnxmap/stream.hpp"
#include "platform/path.hpp"
#include "safetensors/either_format.hpp"
#include "views/signatures.hpp"

namespace onnxmap::cli {

/// Shows the fetching of the structure. The verb's own bar then takes over.
class Operand::FetchingBar {
 public:
  void update(std::uint64_t received) {
    if (bar_ && received != 0) bar_->update(received, 0);
  }
  void end() { bar_.reset(); }

 private:
  std::optional<ProgressBar> bar_{"fetching"};
};

Operand::Operand(const Arguments& arguments, std::string text) : text_(std::move(text)) {
  if (!is_url(text_)) return;
  bar_ = std::make_shared<FetchingBar>();
  UrlOptions options = url_options(arguments, text_);
  options.progress = [bar = bar_](std::uint64_t done, std::uint64_t) { bar->update(done); };
  source_ = url_source(text_, options);
  if (*source_ || !withholds_headers(arguments, text_)) return;
  const Error refusal = source_->error();
  if (refusal.code() == ErrorCode::permission_denied || refusal.code() == ErrorCode::not_found) {
    source_ = Error(refusal.code(),
                    refusal.reason() + "; --header goes only to the server of the first URL",
                    {refusal.file()});
  }
}

std::shared_ptr<ByteSource> Operand::take_source() const {
  if (!source_ || !*source_) return nullptr;
  bar_->end();
  return **source_;
}

bool Operand::can_only_be_streamed() const {
  if (!source_) return text_ == "-" || needs_streaming(platform::path_from(text_));
  if (!*source_) return false;
  ByteSource& source = ***source_;
  std::array<std::byte, detail::signature_size> start{};
  const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(start.size(), source.size()));
  const ReadRequest request{0, std::span(start).first(size)};
  return source.read({&request, 1}) &&
         detail::compression_of(request.into) != detail::Compression::none;
}

template <class Open>
auto Operand::open_with(Open open) const {
  if (!source_) return open(platform::path_from(text_));
  auto opened = *source_ ? open(**source_) : source_->error();
  bar_->end();
  return opened;
}

Result<Model> Operand::open_model(const OpenOptions& options) const {
  return open_with([&](const auto& input) { return Model::open(input, options); });
}

Result<Document> Operand::open_document(MessageType type, const OpenOptions& options) const {
  return open_with([&](const auto& input) { return Document::open(input, type, options); });
}

Result<Model> Operand::open_weights(const OpenOptions& options) const {
  return open_with(
      [&](const auto& input) { return safetensors::open_either_format(input, options); });
}

Result<Document> Operand::open_weights(MessageType type, const OpenOptions& options) const {
  if (type != MessageType::model) return open_document(type, options);
  ONNXMAP_TRY_SET(const Model model, open_weights(options));
  return Document(model);
}

}  // namespace onnxmap::cli
