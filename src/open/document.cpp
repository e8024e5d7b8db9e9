#include "onnxmap/document.hpp"

#include <system_error>
#include <utility>
#include <variant>

#include "base/error_kinds.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "io/file_content.hpp"
#include "io/stray_url.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/reflection.hpp"
#include "open/input.hpp"
#include "open/ranged_input.hpp"
#include "platform/file.hpp"
#include "platform/path.hpp"
#include "ranges/read_window.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"
#include "views/identify.hpp"
#include "views/left_out.hpp"
#include "views/source.hpp"
#include "views/verify.hpp"

namespace onnxmap {

namespace {

using detail::concat;

// Each fills in the origin as it goes.

Result<io::Content> load_input(const std::shared_ptr<ByteSource>& source,
                               const OpenOptions& /*options*/, detail::Origin& origin) {
  origin.given_path = source ? source->name() : "";
  origin.is_file = true;
  Result<io::Content> content = io::Content::of(source);
  if (content) return content;
  return detail::in_file(content.error(), origin.given_path);
}

Result<io::Content> load_input(const Memory& memory, const OpenOptions& /*options*/,
                               detail::Origin& /*origin*/) {
  return io::Content(io::Region(memory));
}

Result<io::Content> load_input(const Descriptor& part, const OpenOptions& options,
                               detail::Origin& origin) {
  const platform::Moment now = platform::file_clock_now();
  ONNXMAP_TRY_SET(const platform::FileStatus status, platform::regular_file_status(part.fd));
  if (part.offset > status.size || part.length.value_or(0) > status.size - part.offset) {
    return Error(ErrorCode::truncated,
                 concat("wanted ", part.length.value_or(0), " bytes at offset ", part.offset,
                        ", but the file has only ", status.size));
  }
  const std::uint64_t length = part.length.value_or(status.size - part.offset);
  origin.is_file = true;
  origin.file_offset = part.offset;
  origin.file.emplace(status, now);
  return io::bring_in({{part.fd, status, origin.path()}, part.offset, length}, options.loading);
}

/// What was given for a path may be a URL with secrets, or a model's whole content.
Error error_for_path(const Error& error, const std::filesystem::path& path) {
  constexpr std::size_t longest_path = 4096;
  std::string name = platform::path_text(path);
  std::string_view cure;
  if (std::optional<std::string> url = io::stray_url(path)) {
    name = *std::move(url);
    cure = "; this is a URL, not a path, so open it with url_source, or in Python as a str";
  } else if (name.size() > longest_path) {
    name = name.substr(0, 40) + "...";
    cure = "; if this is a model's content, open it as memory";
  } else if (error.code() == ErrorCode::permission_denied) {
    cure = "; check the permissions of the file and of the folders above it";
  } else if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    cure = "; name the .onnx file inside it";
  }
  return {error.code(), concat(error.reason(), cure), {std::move(name)}};
}

Result<io::Content> load_input(const std::filesystem::path& path, const OpenOptions& options,
                               detail::Origin& origin) {
  const Result<platform::File> file = platform::File::open_for_reading(path);
  Result<io::Content> content =
      file ? load_input(Descriptor{file->descriptor()}, options, origin) : file.error();
  if (content) return content;
  return error_for_path(content.error(), path);
}

/// Fails unless the source is worth handing out. What the file is instead, if that can be told,
/// says more than where reading it went wrong.
Result<void> require_content(const detail::Source& source) {
  const MessageType type = source.root().type;
  const Bytes bytes = detail::input_of(source).first_bytes();
  bool usable = !source.damage();
  bool suspect = false;
  if (usable && type == MessageType::model) {
    const ModelView model(source.root());
    usable = model.has_graph();
    suspect = source.damage() || (!model.has_producer_name() && detail::starts_as_a_tensor(bytes));
  }
  if (usable && !suspect) return {};

  const std::string& file = source.name();
  if (const std::optional<Error> other = detail::identify(bytes, type, file)) return *other;
  if (usable) return {};
  if (const detail::Damage damage = source.damage()) return detail::error_for(source, damage);
  return detail::no_graph_error(file);
}

Result<Document> open_content(io::Content content, MessageType type, detail::Origin origin,
                              const OpenOptions& options) {
  OpenOptions anchored = detail::with_anchored_folders(options);
  if (content.is_in_memory()) {
    return detail::open_input(
        std::make_unique<detail::OpenInput>(content, std::move(origin), std::move(anchored)), type);
  }
  detail::ReadWindow window(content);
  Result<detail::Structure> structure = detail::read_structure(window, type, options.limits);
  if (!structure) return detail::in_file(structure.error(), origin.given_path);
  return detail::open_input(
      std::make_unique<detail::RangedInput>(std::move(content), *std::move(structure),
                                            std::move(origin), std::move(anchored)),
      type);
}

}  // namespace

Result<void> detail::require_sensible(MessageType type, const OpenOptions& options) {
  if (name_of(type).empty()) return Error(ErrorCode::invalid_argument, "no such message type");
  if (options.limits.max_nesting <= highest_nesting_limit) return {};
  return Error(ErrorCode::invalid_argument,
               concat("the nesting limit may be at most ", highest_nesting_limit));
}

OpenOptions detail::with_anchored_folders(OpenOptions options) {
  options.external.base_folder = platform::absolute_path(options.external.base_folder);
  for (std::filesystem::path& root : options.external.allowed_roots)
    root = platform::absolute_path(root);
  return options;
}

Result<Document> detail::open_input(std::unique_ptr<const OpenInput> input, MessageType type) {
  const bool verifies = input->options().verify == Verify::eager;
  std::shared_ptr<const Source> source = OpenInput::source_for(std::move(input), type);
  ONNXMAP_TRY(source->unless_changed([&] {
    if (verifies) {
      if (const Damage damage = find_damage(source->root())) source->note(damage);
    }
    return require_content(*source);
  }));
  return Access::document(std::move(source));
}

Result<Document> Document::open(const Input& input, MessageType type, const OpenOptions& options) {
  ONNXMAP_TRY(detail::require_sensible(type, options));
  detail::Origin origin;
  if (const auto* path = std::get_if<std::filesystem::path>(&input)) {
    origin.given_path = platform::path_text(*path);
    origin.absolute_path = platform::path_text(platform::absolute_path(*path));
  }
  origin.note_surroundings(options.external);
  const auto load = [&](const auto& from) { return load_input(from, options, origin); };
  ONNXMAP_TRY_SET(io::Content content, std::visit(load, input));
  return open_content(std::move(content), type, std::move(origin), options);
}

View Document::view() const& noexcept { return View(source_->root()); }

std::uint64_t Document::size() const noexcept { return source_->input_size(); }

Bytes Document::bytes() const& noexcept {
  return detail::fetch_records(*source_, source_->bytes());
}

std::filesystem::path Document::path() const { return platform::path_from(source_->name()); }

std::optional<Error> Document::damage() const {
  const Result<void> sound = source_->unless_changed([&]() -> Result<void> {
    if (const detail::Damage damage = source_->damage()) return detail::error_for(*source_, damage);
    if (!source_->was_starved()) return {};
    return Error(ErrorCode::out_of_memory, "memory ran out while gathering the parts of a message",
                 {source_->name()});
  });
  return sound ? std::nullopt : std::optional(sound.error());
}

Result<void> Document::verify() const {
  return source_->unless_changed([&]() -> Result<void> {
    const detail::Damage damage = detail::find_damage(source_->root());
    if (!damage) return {};
    source_->note(damage);
    return detail::error_for(*source_, damage);
  });
}

}  // namespace onnxmap
