#include "io/file_content.hpp"

#include <memory>
#include <string>
#include <utility>

#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "platform/mapping.hpp"
#include "platform/path.hpp"

namespace onnxmap {

namespace io {

namespace {

class FileSource final : public ByteSource {
 public:
  explicit FileSource(const FilePart& part)
      : file_(part.file, platform::WatchedFile::spare_descriptor(part.file)),
        name_(platform::path_text(part.file.path)),
        offset_(part.offset),
        length_(part.length) {
    file_.settle();
  }

  std::uint64_t size() const override { return length_; }
  std::string name() const override { return name_; }
  bool is_thread_safe() const override { return true; }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    Result<std::uint64_t> read = file_.with_descriptor(
        [&](int descriptor) { return read_requests(descriptor, offset_, requests); });
    if (file_.has_changed()) return detail::changed_since_opening("the file");
    return read;
  }

 private:
  platform::WatchedFile file_;
  std::string name_;
  std::uint64_t offset_;
  std::uint64_t length_;
};

Result<Content> read_whole(const FilePart& part) {
  const platform::WatchedFile file(part.file, platform::WatchedFile::spare_descriptor(part.file));
  file.settle();
  ONNXMAP_TRY_SET(Region copy, Region::read(part.file.descriptor, part.offset, part.length));
  if (file.has_changed()) return detail::changed_since_opening("the file");
  return Content(std::move(copy));
}

}  // namespace

Result<std::uint64_t> read_requests(int descriptor, std::uint64_t start,
                                    std::span<const ReadRequest> requests) {
  std::uint64_t total = 0;
  for (const auto& [offset, into] : requests) {
    ONNXMAP_TRY_SET(const std::size_t got, platform::read_at(descriptor, start + offset, into));
    total += got;
  }
  return total;
}

Result<Content> bring_in(const FilePart& part, Loading loading) {
  if (loading == Loading::read) return read_whole(part);
  if (loading == Loading::map && part.length <= platform::largest_mapping()) {
    Result<Region> region = Region::map(part.file, part.offset, part.length);
    if (region) return Content(*std::move(region));
    // Otherwise the file system has no mappings, or the process no room for this one.
    if (region.error().code() == ErrorCode::changed) return region.error();
  }
  return Content::of(std::make_shared<FileSource>(part));
}

}  // namespace io

Result<std::shared_ptr<ByteSource>> file_source(const std::filesystem::path& path) {
  const Result<platform::File> file = platform::File::open_for_reading(path);
  const Result<platform::FileStatus> status =
      file ? platform::regular_file_status(file->descriptor()) : file.error();
  if (!status) return detail::in_file(status.error(), platform::path_text(path));
  return std::shared_ptr<ByteSource>(std::make_shared<io::FileSource>(
      io::FilePart{{file->descriptor(), *status, platform::absolute_path(path)}, 0, status->size}));
}

}  // namespace onnxmap
