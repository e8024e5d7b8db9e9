#include "load/job_reader.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/sizes.hpp"
#include "base/try.hpp"
#include "cpu/vector_kernels.hpp"
#include "io/known_file.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "platform/direct_read.hpp"
#include "platform/mapping.hpp"
#include "platform/path.hpp"
#include "views/access.hpp"

namespace onnxmap::detail {

namespace {

using Job = LoadPlan::Job;

/// Less is not worth opening a file again for, or keeping out of any cache.
constexpr std::size_t least_to_bypass_a_cache = std::size_t{32} << 10U;

/// What is read into a buffer of this size is still in the processor's cache when it is copied out.
constexpr std::uint64_t buffered_step = std::uint64_t{1} << 20U;

void copy_out(const std::byte* from, std::span<std::byte> out) noexcept {
  const std::size_t done = out.size() < least_to_bypass_a_cache
                               ? 0
                               : platform::stream_blocks({from, out.size()}, out.data());
  std::copy_n(from + done, out.size() - done, out.data() + done);
}

/// Copies what the job wants of these bytes, which start at `address`.
void share_out(const Job& job, Bytes bytes, std::uint64_t address) noexcept {
  for (const auto& [from, first, out] : job.pieces) {
    for (std::uint64_t done = 0; done < out.size();) {
      const std::uint64_t start = from->address_of(first + done);
      const std::uint64_t size =
          std::min<std::uint64_t>(from->left_of_run(first + done), out.size() - done);
      const std::uint64_t begin = std::max(start, address);
      const std::uint64_t end = std::min(start + size, address + bytes.size());
      if (begin < end) {
        copy_out(bytes.data() + (begin - address),
                 out.subspan(held_size(done + begin - start), held_size(end - begin)));
      }
      done += size;
    }
  }
}

/// The destination, if the job's bytes go there in one piece.
std::span<std::byte> sole_destination(const Job& job) noexcept {
  const bool together = job.pieces.size() == 1 && job.size == job.end - job.begin;
  return together ? job.pieces.front().out : std::span<std::byte>();
}

constexpr std::uint64_t block_start(std::uint64_t offset) noexcept {
  return offset - offset % platform::direct_alignment;
}

}  // namespace

Result<void> JobReader::read(const Job& job, DirectIo direct_io) {
  const Place& place = job.pieces.front().from->place;
  Result<void> done;
  if (!place.in_place) {
    done = read_from_source(job);
  } else if (region_of(place).is_mapping()) {
    done = read_from_mapping(job, direct_io);
  } else {
    share_out(job, region_of(place).bytes(), 0);
  }
  return done ? done : read_error(part_at_fault(job).tensor, done.error());
}

Result<void> JobReader::read_from_source(const Job& job) {
  const io::Content& content = content_of(job.pieces.front().from->place);
  const std::span<std::byte> out = sole_destination(job);
  const ReadRequest request{job.begin, out.empty() ? buffer(held_size(job.end - job.begin)) : out};
  ONNXMAP_TRY(content.read({&request, 1}));
  if (out.empty()) share_out(job, request.into, job.begin);
  return {};
}

Result<void> JobReader::read_from_mapping(const Job& job, DirectIo direct_io) {
  const TensorRuns& part = *job.pieces.front().from;
  const io::Region& region = region_of(part.place);
  const Bytes mapped = region.bytes().subspan(held_size(job.begin), held_size(job.end - job.begin));
  if (region.bytes().size() >= least_to_bypass_a_cache) {
    open_file_of(part);
    if (file_ &&
        (direct_io == DirectIo::always || !platform::is_cached(mapped, *file_, job.begin))) {
      Result<void> done = read_from_file(job, *file_, direct_io != DirectIo::never);
      if (is_file_untouched()) return done;
      file_.reset();  // A guarded mapping still has what the file had.
    }
  }
  return region.unless_changed([&]() -> Result<void> {
    if (!platform::populate(mapped)) return Error(ErrorCode::io_error, "the disk failed");
    share_out(job, region.bytes(), 0);
    region.release(mapped);
    return {};
  });
}

Result<void> JobReader::read_from_file(const Job& job, const platform::File& file, bool direct) {
  direct = direct && platform::set_direct(file, true);
  Result<void> done = read_in_steps(job, file, direct);
  if (!direct) return done;
  platform::set_direct(file, false);
  const bool refused = !done && done.error().code() == ErrorCode::unsupported;
  return refused ? read_in_steps(job, file, false) : done;
}

Result<void> JobReader::read_in_steps(const Job& job, const platform::File& file, bool direct) {
  constexpr std::uint64_t block = platform::direct_alignment;
  const std::uint64_t begin = direct ? block_start(job.begin) : job.begin;
  const std::uint64_t end = direct ? block_start(job.end + block - 1) : job.end;
  // A direct read into memory that was never touched waits for each page to be made, and the disk
  // stands idle meanwhile. So it goes straight only into a staging buffer, and in whole blocks.
  const std::span<std::byte> out =
      direct && !job.is_aligned ? std::span<std::byte>() : sole_destination(job);
  const std::uint64_t straight_end = direct ? block_start(job.end) : job.end;
  const std::uint64_t step = !out.empty() ? block : direct ? load_block_size : buffered_step;

  for (std::uint64_t at = begin; at < end;) {
    const bool straight = !out.empty() && job.begin <= at && at < straight_end;
    const std::span<std::byte> into =
        straight ? out.subspan(held_size(at - job.begin), held_size(straight_end - at))
                 : buffer(held_size(std::min(end - at, step)));
    ONNXMAP_TRY_SET(const std::size_t got, direct ? platform::read_directly(file, at, into)
                                                  : platform::read_at(file.descriptor(), at, into));
    if (at + got < std::min(at + into.size(), job.end)) return changed_since_opening("the file");
    if (!straight) share_out(job, into.first(got), at);
    at += into.size();
  }
  return {};
}

void JobReader::open_file_of(const TensorRuns& part) {
  if (std::exchange(opened_for_, &region_of(part.place)) == &region_of(part.place)) return;
  file_.reset();
  const Origin& origin = input_of(part.tensor).origin();
  const DataFile* data = part.place.file;
  const std::optional<io::KnownFile>& known = data != nullptr ? data->file : origin.file;
  Result<platform::File> file = platform::File::open_for_reading(
      data != nullptr ? platform::path_from(data->path) : origin.path());
  if (!known || !file) return;
  known_ = &*known;
  file_ = *std::move(file);
  if (!is_file_untouched()) file_.reset();
}

bool JobReader::is_file_untouched() const {
  if (!file_) return false;
  const Result<platform::FileStatus> now = platform::regular_file_status(file_->descriptor());
  return now && known_->is_untouched(*now);
}

std::span<std::byte> JobReader::buffer(std::size_t size) {
  if (!buffer_) buffer_ = platform::allocate_for_direct_reads(load_block_size);
  return {buffer_.get(), size};
}

/// One read serves many tensors. The first that cannot be read by itself is the one to name.
const TensorRuns& JobReader::part_at_fault(const Job& job) {
  const std::vector<LoadPlan::Piece>& pieces = job.pieces;
  const auto fails = [&](const LoadPlan::Piece& piece) {
    const auto& [from, first, out] = piece;
    const io::Content& content = content_of(from->place);
    // A distant source has tried often enough, and does not fail by the tensor.
    if (from->place.in_place || content.is_distant()) return true;
    const std::uint64_t begin = from->address_of(first);
    const std::uint64_t end = from->address_of(first + out.size() - 1) + 1;
    return !content.read(begin, buffer(held_size(end - begin)));
  };
  const auto found = pieces.size() > 1 ? std::ranges::find_if(pieces, fails) : pieces.end();
  return *(found != pieces.end() ? *found : pieces.front()).from;
}

}  // namespace onnxmap::detail
