#include "platform/guarded_mapping.hpp"

#include <optional>
#include <utility>

#include "base/try.hpp"
#include "platform/mapping.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

namespace {

/// While it is open, no one can open the file for writing. Null if someone already has.
Handle shut_out_writers(int descriptor) noexcept {
  return own(
      ::ReOpenFile(handle_of(descriptor), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, 0));
}

class ExclusiveMapping final : public GuardedMapping {
 public:
  ExclusiveMapping(const OpenFile& file, std::optional<File> kept, Memory mapped,
                   std::uint64_t offset)
      : bar_(is_guard_enabled() ? shut_out_writers(file.descriptor) : nullptr),
        file_(file, std::move(kept)),
        mapped_(std::move(mapped)),
        offset_(offset) {
    state_ = bar_ ? State::held : State::watched;
    if (!bar_) file_.settle();
  }

  Bytes bytes() const noexcept override { return mapped_.bytes; }
  bool is_guarded() noexcept override { return bar_ != nullptr; }
  bool has_changed() noexcept override { return !bar_ && file_.has_changed(); }

  Result<Memory> map_privately(Bytes part) override {
    const std::uint64_t offset = offset_ + static_cast<std::uint64_t>(part.data() - bytes().data());
    return file_.with_descriptor([&](int descriptor) {
      return map_file(descriptor, offset, part.size(), MapAs::copy_on_write);
    });
  }

 private:
  Handle bar_;
  WatchedFile file_;
  Memory mapped_;
  std::uint64_t offset_;
};

}  // namespace

Result<std::shared_ptr<GuardedMapping>> GuardedMapping::map(const OpenFile& file,
                                                            std::uint64_t offset,
                                                            std::size_t length) {
  ONNXMAP_TRY_SET(Memory mapped, map_file(file.descriptor, offset, length, MapAs::read_only));
  return std::shared_ptr<GuardedMapping>(std::make_shared<ExclusiveMapping>(
      file, WatchedFile::spare_descriptor(file), std::move(mapped), offset));
}

}  // namespace onnxmap::platform
