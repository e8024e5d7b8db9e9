#include "platform/file.hpp"

#include <cerrno>
#include <chrono>
#include <new>

#include "base/text.hpp"
#include "base/try.hpp"
#include "platform/scratch_file.hpp"
#include "platform/system_error.hpp"

namespace onnxmap::platform {

Result<Memory> read_into_memory(int descriptor, std::uint64_t offset, std::size_t length) {
  static constexpr std::align_val_t alignment{64};
  auto* data = static_cast<std::byte*>(::operator new(length, alignment, std::nothrow));
  if (data == nullptr)
    return system_error(ENOMEM, detail::concat("cannot hold ", length, " bytes"));
  Owner owner(data, [](std::byte* held) { ::operator delete(held, alignment); });
  ONNXMAP_TRY_SET(const std::size_t got, read_at(descriptor, offset, {data, length}));
  if (got != length) return Error(ErrorCode::changed, "the file shrank while it was being read");
  return Memory{{data, length}, std::move(owner)};
}

Error scratch_failure() {
  return {ErrorCode::io_error,
          system_error(last_failure(), "cannot write a temporary file").reason() +
              "; TMPDIR, or on Windows TMP, can name another folder"};
}

Result<void> write_to_scratch_file(const File& file, std::uint64_t offset, Bytes bytes) {
  return write_at(file.descriptor(), offset, bytes) ? Result<void>() : scratch_failure();
}

Moment exact_time_now() noexcept {
  using namespace std::chrono;
  nanoseconds now = system_clock::now().time_since_epoch();
#ifdef __EMSCRIPTEN__
  now += milliseconds(2);  // Node rounds its clock down, and may round a file's stamps up.
#endif
  return now.count();
}

bool surely_before(Moment stamp, Moment moment) noexcept {
  // A stamp without a fraction comes from a file system that rounds down, by two seconds at worst.
  return (stamp % one_second == 0 ? stamp + 2 * one_second : stamp) < moment;
}

}  // namespace onnxmap::platform
