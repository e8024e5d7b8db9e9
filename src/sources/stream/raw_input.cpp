#include "stream/raw_input.hpp"

#include <algorithm>
#include <array>
#include <istream>
#include <system_error>
#include <utility>

#include "base/try.hpp"
#include "io/content.hpp"
#include "open/input.hpp"
#include "platform/path.hpp"
#include "platform/sequential.hpp"
#include "views/signatures.hpp"

namespace onnxmap {

namespace stream {

namespace {

Result<RawInput> describe(const StreamOptions& options, const std::string& name,
                          const std::filesystem::path& path) {
  ONNXMAP_TRY(detail::require_sensible(options.message_type, options.open));
  RawInput raw{.origin = {options.name.empty() ? name : options.name,
                          platform::path_text(platform::absolute_path(path))},
               .options = options};
  raw.options.open = detail::with_anchored_folders(options.open);
  raw.origin.note_surroundings(options.open.external);
  const platform::Moment now = platform::file_clock_now();
  if (const auto status = platform::status_at(path); status && status->is_regular) {
    raw.origin.file.emplace(*status, now);
  }
  return raw;
}

/// The descriptor stays open for as long as `owner` lives.
Result<void> connect(RawInput& raw, int descriptor, const Owner& owner = {}) {
  platform::widen_pipe(descriptor);
  const std::optional<std::uint64_t> position = platform::position_of(descriptor);
  const Result<platform::FileStatus> status = platform::regular_file_status(descriptor);
  if (position && status) raw.size = status->size - std::min(status->size, *position);
  raw.read = [descriptor, owner](std::span<std::byte> buffer) {
    return platform::read_next(descriptor, buffer);
  };
  return {};
}

Result<void> connect(RawInput& raw, const std::filesystem::path& path) {
  ONNXMAP_TRY_SET(platform::File opened, platform::open_sequential(path));
  const auto file = std::make_shared<platform::File>(std::move(opened));
  return connect(raw, file->descriptor(), file);
}

Result<void> connect(RawInput& raw, std::istream& in) {
  raw.read = [&in](std::span<std::byte> buffer) -> Result<std::size_t> {
    try {
      in.read(reinterpret_cast<char*>(buffer.data()), std::ssize(buffer));
    } catch (const std::ios_base::failure&) {  // NOLINT(bugprone-empty-catch)
      // The caller asked for exceptions, even at the end. The stream's state says the same.
    }
    if (in.bad() || (in.fail() && !in.eof())) {
      return Error(ErrorCode::io_error, "cannot read: the stream has failed");
    }
    return static_cast<std::size_t>(in.gcount());
  };
  return {};
}

Result<void> connect(RawInput& raw, const std::shared_ptr<ByteSource>& source) {
  ONNXMAP_TRY_SET(const io::Content content, io::Content::of(source));
  content.prefetch(0, content.size());
  raw.origin.is_file = true;
  raw.source = source;
  raw.size = content.size();
  raw.read = [content,
              at = std::uint64_t{0}](std::span<std::byte> buffer) mutable -> Result<std::size_t> {
    const auto size =
        static_cast<std::size_t>(std::min<std::uint64_t>(buffer.size(), content.size() - at));
    if (size != 0) ONNXMAP_TRY(content.read(at, buffer.first(size)));
    at += size;
    return size;
  };
  return {};
}

}  // namespace

Result<RawInput> RawInput::placeless(const StreamOptions& options) {
  return describe(options, {}, {});
}

Result<RawInput> RawInput::open(const StreamInput& input, const StreamOptions& options) {
  const auto* path = std::get_if<std::filesystem::path>(&input);
  const auto* source = std::get_if<std::shared_ptr<ByteSource>>(&input);
  const std::string name = source != nullptr && *source ? (*source)->name() : "";
  Result<RawInput> raw = path != nullptr ? describe(options, platform::path_text(*path), *path)
                                         : describe(options, name, {});
  if (!raw) return raw;
  const Result<void> connected =
      std::visit([&](const auto& from) { return connect(*raw, from); }, input);
  if (!connected) return raw->named(connected.error());
  return raw;
}

}  // namespace stream

bool needs_streaming(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::filesystem::file_status status = std::filesystem::status(path, unknown);
  if (!std::filesystem::is_regular_file(status)) return std::filesystem::is_other(status);

  const Result<platform::File> file = platform::open_sequential(path);
  std::array<std::byte, detail::signature_size> start{};
  const std::size_t size = file ? platform::read_next(file->descriptor(), start).value_or(0) : 0;
  return detail::compression_of(Bytes(start).first(size)) != detail::Compression::none;
}

bool needs_streaming(const std::shared_ptr<ByteSource>& source) {
  const Result<io::Content> content = io::Content::of(source);
  if (!content) return false;
  std::array<std::byte, detail::signature_size> start{};
  const ReadRequest request{
      0, std::span(start).first(std::min<std::uint64_t>(start.size(), content->size()))};
  return content->read({&request, 1}) &&
         detail::compression_of(request.into) != detail::Compression::none;
}

}  // namespace onnxmap
