#include "io/content.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "io/fork_safe.hpp"
#include "io/read_ahead.hpp"
#include "io/resident_set.hpp"
#include "views/payloads.hpp"

namespace onnxmap::io {

/// Holds a caller's source to its contract.
class Content::GuardedSource {
 public:
  explicit GuardedSource(std::shared_ptr<ByteSource> source) noexcept
      : source_(std::move(source)) {}

  /// It may be on one of the library's threads, or inside an accessor, so its exceptions stop here.
  template <class Work>
  auto call(Work work) -> decltype(work(std::declval<ByteSource&>())) {
    try {
      std::unique_lock lock(*mutex, std::defer_lock);
      if (!thread_safe) lock.lock();
      return work(*source_);
    } catch (const std::bad_alloc&) {
      return detail::no_memory_left();
    } catch (const std::exception& thrown) {
      return Error(ErrorCode::io_error, escape(thrown.what()));
    } catch (...) {
      return Error(ErrorCode::io_error, "the source threw something that is no std::exception");
    }
  }

  bool thread_safe = false;
  std::string identity;
  /// Only for a distant source.
  std::unique_ptr<ReadAhead> read_ahead;
  /// Shared with its data files, which may well use the same archive or connection.
  std::shared_ptr<ForkSafeMutex> mutex = std::make_shared<ForkSafeMutex>();

 private:
  std::shared_ptr<ByteSource> source_;
};

Content::Content(Region region) noexcept
    : region_(std::move(region)), size_(region_.bytes().size()) {}

Result<Content> Content::of(std::shared_ptr<ByteSource> source) {
  if (!source) return Error(ErrorCode::invalid_argument, "the source is null");
  const auto guarded = std::make_shared<GuardedSource>(std::move(source));
  return guarded->call([&](ByteSource& from) -> Result<Content> {
    Content content;
    if (std::optional<Memory> mapped = from.map()) {
      content = Content(Region(*std::move(mapped)));
    } else {
      guarded->identity = from.identity();
      content.size_ = from.size();
      content.in_memory_ = false;
      if (from.is_distant()) guarded->read_ahead = std::make_unique<ReadAhead>();
    }
    guarded->thread_safe = from.is_thread_safe();
    content.guarded_ = guarded;
    return content;
  });
}

bool Content::is_thread_safe() const noexcept { return in_memory_ || guarded_->thread_safe; }

bool Content::is_distant() const noexcept { return !in_memory_ && guarded_->read_ahead; }

std::string_view Content::identity() const noexcept {
  return guarded_ ? std::string_view(guarded_->identity) : std::string_view();
}

Result<void> Content::read(std::span<const ReadRequest> requests) const {
  if (in_memory_) {
    return region_.unless_changed([&] {
      for (const auto& [offset, into] : requests) {
        std::copy_n(region_.bytes().data() + offset, into.size(), into.data());
      }
      return Result<void>();
    });
  }
  std::uint64_t wanted = 0;
  for (const ReadRequest& request : requests) wanted += request.into.size();
  if (wanted == 0) return {};
  return guarded_->call([&](ByteSource& source) -> Result<void> {
    const Result<std::uint64_t> got = source.read(requests);
    // A change explains a failure better than the failure does.
    if (source.identity() != guarded_->identity) return detail::changed_since_opening("the source");
    if (!got) {
      // A read that failed must not pass for a fault of the model.
      const ErrorCode code = got.error().code();
      return Error(detail::is_about_the_content(code) ? ErrorCode::io_error : code,
                   got.error().reason());
    }
    if (*got == wanted) return {};
    return Error(
        *got < wanted ? ErrorCode::truncated : ErrorCode::io_error,
        detail::concat("the source gave ", *got, " of the ", wanted, " bytes that were asked for"));
  });
}

Result<void> Content::read(std::uint64_t offset, std::span<std::byte> into) const {
  const ReadRequest request{offset, into};
  if (!is_distant()) return read({&request, 1});
  try {
    return guarded_->read_ahead->read(request, [this](auto batch) { return read(batch); });
  } catch (const std::bad_alloc&) {
    return detail::no_memory_left();
  }
}

Result<void> Content::visit(std::uint64_t offset, std::uint64_t length,
                            const std::function<Result<void>(Bytes)>& see) const {
  constexpr std::uint64_t step = std::uint64_t{4} << 20U;
  ResidentSet resident(4 * step);
  std::vector<std::byte> buffer;
  const bool all_at_once = is_distant();
  if (all_at_once && length > step) prefetch(offset, length);
  for (const std::uint64_t end = offset + length; offset < end; offset += step) {
    const auto size = static_cast<std::size_t>(std::min(step, end - offset));
    if (!all_at_once && offset + size < end) {
      prefetch(offset + size, std::min(step, end - offset - size));
    }
    const Bytes part = in_memory_ ? detail::Range{offset, size}.of(region_.bytes()) : Bytes();
    resident.touch(region_, part);
    if (can_lend()) {
      ONNXMAP_TRY(see(part));
    } else {
      buffer.resize(size);
      ONNXMAP_TRY(read(offset, buffer));
      ONNXMAP_TRY(see(buffer));
    }
  }
  return {};
}

void Content::prefetch(std::uint64_t offset, std::uint64_t length) const noexcept {
  if (in_memory_) return region_.prefetch(detail::Range{offset, length}.of(region_.bytes()));
  if (length == 0) return;
  (void)guarded_->call([&](ByteSource& source) {
    if (is_distant()) guarded_->read_ahead->announce(offset, length);
    source.will_read(offset, length);
    return Result<void>();
  });
}

Result<Content> Content::open_data_file(std::string_view location) const {
  return guarded_->call([&](ByteSource& source) -> Result<Content> {
    ONNXMAP_TRY_SET(std::shared_ptr<ByteSource> opened, source.open_data_file(location));
    Result<Content> file = of(std::move(opened));
    // If the model has been replaced, the file may be the new one's.
    if (!in_memory_ && source.identity() != guarded_->identity)
      return detail::changed_since_opening("the model's source");
    if (file) file->guarded_->mutex = guarded_->mutex;
    return file;
  });
}

}  // namespace onnxmap::io
