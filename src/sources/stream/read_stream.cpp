#include <array>
#include <istream>
#include <span>
#include <system_error>
#include <vector>

#include "base/try.hpp"
#include "onnxmap/stream.hpp"
#include "platform/sequential.hpp"
#include "stream/intake.hpp"

namespace onnxmap {

namespace {

class StandardStream {
 public:
  explicit StandardStream(std::istream& in) noexcept : in_(&in) {}

  Result<std::size_t> read(std::span<std::byte> buffer) const {
    try {
      in_->read(reinterpret_cast<char*>(buffer.data()), std::ssize(buffer));
    } catch (const std::ios_base::failure&) {  // NOLINT(bugprone-empty-catch)
      // The caller asked for exceptions, even at the end. The stream's state says the same.
    }
    if (in_->bad() || (in_->fail() && !in_->eof())) {
      return Error(ErrorCode::io_error, "cannot read: the stream has failed");
    }
    return static_cast<std::size_t>(in_->gcount());
  }

 private:
  std::istream* in_;
};

template <class Readable>
Result<void> pump(const Readable& from, stream::Intake& intake) {
  std::vector<std::byte> buffer(stream::buffer_size);
  for (;;) {
    const Result<std::size_t> got = from.read(buffer);
    if (!got) return intake.named(got.error());
    if (*got == 0) return intake.finish();
    ONNXMAP_TRY(intake.push(Bytes(buffer).first(*got)));
  }
}

}  // namespace

Result<void> read_stream(const StreamInput& input, StreamHandler& handler,
                         const StreamOptions& options) {
  const auto* path = std::get_if<std::filesystem::path>(&input);
  stream::Intake intake(handler, options, path != nullptr ? *path : std::filesystem::path());
  if (const auto* in = std::get_if<std::reference_wrapper<std::istream>>(&input)) {
    return pump(StandardStream(*in), intake);
  }
  const Result<platform::SequentialFile> file =
      path != nullptr ? platform::SequentialFile::open(*path)
                      : platform::SequentialFile(std::get<int>(input));
  if (!file) return intake.named(file.error());
  intake.expect(file->size_left());
  return pump(*file, intake);
}

bool needs_streaming(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::filesystem::file_status status = std::filesystem::status(path, unknown);
  if (!std::filesystem::is_regular_file(status)) return std::filesystem::is_other(status);

  const Result<platform::SequentialFile> file = platform::SequentialFile::open(path);
  std::array<std::byte, detail::signature_size> start{};
  const std::size_t size = file ? file->read(start).value_or(0) : 0;
  return detail::compression_of(Bytes(start).first(size)) != detail::Compression::none;
}

}  // namespace onnxmap
