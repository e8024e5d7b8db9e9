#include "digest/fingerprint.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string_view>
#include <thread>
#include <utility>

#include "base/error_kinds.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "digest/hasher.hpp"
#include "io/fork_safe.hpp"
#include "io/known_file.hpp"
#include "onnxmap/all_tensors.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "platform/process.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"

namespace onnxmap::detail {

namespace {

constexpr std::uint64_t largest_unsampled = std::uint64_t{64} << 10U;
/// The place of a source whose bytes were read. A later reader may find it distant, and with a
/// version.
constexpr std::string_view read_from_a_source = "read";

/// Offsets and lengths.
using Payloads = std::set<std::pair<std::uint64_t, std::uint64_t>>;

/// By location. The empty one is the document's own file, and has only its large `raw_data`.
std::map<std::string_view, Payloads> payloads_of(const View& part) {
  const Source& source = *Access::extent(part).source;
  std::map<std::string_view, Payloads> files;
  const Origin& origin = input_of(part).origin();
  const bool has_own_file = (origin.is_file || origin.file) && part == View(source.root());
  if (has_own_file) files[""];
  for (const FoundTensor& found : AllTensors(part)) {
    const Range raw = raw_data_range(found.tensor);
    if (has_own_file && raw.length > largest_unsampled) files[""].emplace(raw.offset, raw.length);
    if (found.tensor.storage() != Storage::external) continue;
    if (const Result<ExternalData> data = found.tensor.external()) {
      files[data->location].emplace(data->offset, data->length);
    }
  }
  return files;
}

std::uint64_t total_of(const Payloads& payloads) noexcept {
  constexpr std::uint64_t far_too_much = std::numeric_limits<std::uint64_t>::max() / 4;
  std::uint64_t total = 0;
  for (const auto& each : payloads) total = std::min(total + each.second, far_too_much);
  return total;
}

Result<std::string> digest_of(std::string_view text, std::size_t digits, Bytes more = {}) {
  Hasher hasher;
  hasher.update(std::as_bytes(std::span(text)));
  hasher.update(more);
  ONNXMAP_TRY_SET(const std::string digest, hasher.finish());
  return digest.substr(0, digits);
}

/// Of the files that this process has read, so that a worker reads a copy for its first task
/// alone. By stamp and payloads.
struct KnownDigests {
  static constexpr std::size_t most = 1U << 14U;

  io::ForkSafeMutex mutex;
  io::PerProcess<std::map<std::string, std::string>> by_key;
};

/// One of a document's files, open for a look.
class MarkedFile {
 public:
  static Result<MarkedFile> open(const OpenInput& input, std::string_view location,
                                 const Payloads& payloads) {
    MarkedFile file(input, location, payloads);
    if (location.empty()) return file;
    ONNXMAP_TRY_SET(file.data_, peek_at_data_file(input, location));
    return file;
  }

  bool is_complete() const {
    return std::ranges::all_of(*payloads_, [&](const auto& range) {
      return range.first + range.second <= bytes().size();
    });
  }

  /// Whether a store's version stands for the bytes, which would take too long to read.
  bool is_vouched_for() const noexcept { return bytes().is_distant() && has_identity(); }
  bool has_identity() const noexcept { return !bytes().identity().empty(); }

  /// All but the content, which takes reading. The stamp may yet be shared with other content.
  Result<FileMark> mark() const {
    FileMark mark{std::string(location_), {}, {}, {}, {}};
    if (known() == nullptr) {
      if (!is_vouched_for()) mark.place = read_from_a_source;
      return mark;
    }
    const platform::FileStatus& status = known()->status();
    const platform::FileId folder =
        platform::status_at(input_->origin().data_folder(input_->options().external))
            .value_or(platform::FileStatus())
            .id;
    const std::string place =
        concat(platform::machine_name(), " ", folder.device, " ", folder.inode);
    const std::string file = concat(status.id.inode, " ", status.id.born, " ", status.size);
    ONNXMAP_TRY_SET(mark.place, digest_of(place, short_digest));
    ONNXMAP_TRY_SET(mark.file, digest_of(file, short_digest));
    ONNXMAP_TRY_SET(mark.stamp,
                    digest_of(concat(place, " ", file, " ", status.changed), short_digest));
    return mark;
  }

  /// Whether the stamp means the bytes that will be read from here on, and no others. A file that
  /// was opened as soon as it was written may have changed again within that tick of the clock.
  bool settle_the_stamp() const {
    if (known() == nullptr) return false;
    const platform::Moment stamp = known()->status().changed;
    if (platform::surely_before(stamp, known()->opened_at())) return true;
    constexpr platform::Moment longest_wait = platform::one_second / 20;
    if (!platform::surely_before(stamp, platform::file_clock_now() + longest_wait)) return false;
    while (!platform::surely_before(stamp, platform::file_clock_now())) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (!bytes().is_in_memory()) return true;
    const auto path = data_ ? platform::path_from(data_->path) : input_->origin().path();
    return known()->reopen(path, &bytes()).has_value();
  }

  /// `stamp` is settled, or empty.
  Result<std::string> whole_content(const std::string& stamp) const {
    if (stamp.empty()) return content(true);
    std::string ranges = concat(stamp, data_ ? "" : " all");
    for (const auto& [offset, length] : *payloads_) ranges += concat(" ", offset, " ", length);
    ONNXMAP_TRY_SET(const std::string key, digest_of(ranges, long_digest));
    static auto& known = *new KnownDigests();
    std::unique_lock lock(known.mutex);
    if (known.by_key.get().contains(key)) return known.by_key.get().at(key);
    lock.unlock();
    ONNXMAP_TRY_SET(std::string digest, content(true));
    lock.lock();
    if (known.by_key.get().size() == KnownDigests::most) known.by_key.get().clear();
    known.by_key.get().emplace(key, digest);
    return digest;
  }

  /// To check what release 1.1 stored.
  Result<std::string> sampled_content() const {
    bytes().region().begin(io::Pattern::skipping);
    Result<std::string> digest = content(false);
    bytes().region().end(io::Pattern::skipping);
    return digest;
  }

  /// By the store's word, and by the structure.
  Result<std::string> vouched_content() const {
    return digest_of(concat(bytes().size(), " ", bytes().identity()), long_digest,
                     data_ ? Bytes() : input_->region().bytes());
  }

 private:
  static constexpr std::size_t short_digest = 12;
  static constexpr std::size_t long_digest = 32;

  struct Reader {
    void read(std::uint64_t offset, std::uint64_t length) {
      if (!outcome) return;
      outcome = file.visit(offset, length, [&](Bytes part) {
        hasher.update(part);
        return Result<void>();
      });
    }

    /// Both ends, and evenly between them.
    void sample(std::uint64_t offset, std::uint64_t length) {
      constexpr std::uint64_t samples = 4;
      constexpr std::uint64_t size = 4096;
      for (std::uint64_t i = 0; i < samples; ++i) {
        read(offset + (length - size) * i / (samples - 1), size);
      }
    }

    const io::Content& file;
    Hasher hasher{};
    Result<void> outcome{};
  };

  MarkedFile(const OpenInput& input, std::string_view location, const Payloads& payloads) noexcept
      : input_(&input), location_(location), payloads_(&payloads) {}

  Result<std::string> content(bool whole) const {
    // Up to this total, stored digests count a byte once for each tensor that overlaps it.
    constexpr std::uint64_t most_with_repeats = std::uint64_t{256} << 20U;
    const bool reads_once = whole && total_of(*payloads_) > most_with_repeats;
    Reader reader{bytes()};
    std::uint64_t end = 0;
    for (const auto& [offset, length] : *payloads_) {
      if (!data_ && offset > end) reader.read(end, offset - end);
      const std::uint64_t start = reads_once ? std::max(offset, end) : offset;
      end = std::max(start, offset + length);
      whole || length <= largest_unsampled ? reader.read(start, end - start)
                                           : reader.sample(offset, length);
    }
    if (!data_) reader.read(end, bytes().size() - end);
    if (!reader.outcome) return in_file(reader.outcome.error(), input_->origin().given_path);
    ONNXMAP_TRY_SET(const std::string digest, reader.hasher.finish());
    return digest.substr(0, long_digest);
  }

  const io::Content& bytes() const noexcept { return data_ ? data_->content : input_->content(); }
  /// Null unless it is a local file.
  const io::KnownFile* known() const noexcept {
    const auto& file = data_ ? data_->file : input_->origin().file;
    return file ? &*file : nullptr;
  }

  const OpenInput* input_;
  std::string_view location_;
  const Payloads* payloads_;
  std::shared_ptr<const DataFile> data_;
};

bool is_at_most(const OpenInput& input, const std::map<std::string_view, Payloads>& files,
                std::uint64_t limit) {
  std::uint64_t total = 0;
  for (const auto& [location, payloads] : files) {
    total += location.empty() ? input.content().size() : total_of(payloads);
    if (total > limit) return false;
  }
  return true;
}

/// Reading a tensor from a file that is not there will say so. But after a failure that may pass,
/// it would be read unchecked.
Result<void> require_absent(const Error& refusal, const OpenInput& input) {
  using enum ErrorCode;
  const ErrorCode code = refusal.code();
  if (code == changed) return changed_since_opening("the file", {input.origin().given_path});
  if (code != io_error && code != truncated && code != cancelled && code != out_of_memory &&
      code != limit_exceeded) {
    return {};
  }
  return in_file(refusal, input.origin().given_path);
}

Result<bool> fits(const MarkedFile& file, const FileMark& expected, bool whole) {
  ONNXMAP_TRY_SET(const FileMark found, file.mark());
  if (!found.stamp.empty() && found.stamp == expected.stamp) return true;
  if (expected.content.empty() || !file.is_complete()) return false;
  if (file.has_identity() && expected.place.empty()) {
    ONNXMAP_TRY_SET(const std::string vouched, file.vouched_content());
    if (vouched == expected.content) return true;
    if (file.is_vouched_for()) return false;
  }
  // A sample vouches for a copy elsewhere, but not for one that has taken the file's very place.
  if (!whole && found.place == expected.place && found.file != expected.file) return false;
  ONNXMAP_TRY_SET(const std::string content,
                  whole ? file.whole_content(file.settle_the_stamp() ? found.stamp : "")
                        : file.sampled_content());
  return content == expected.content;
}

}  // namespace

Result<Fingerprint> fingerprint_of(const View& part, std::optional<std::uint64_t> read_up_to) {
  const OpenInput& input = input_of(part);
  const auto files = payloads_of(part);
  const bool reads_all = !read_up_to || is_at_most(input, files, *read_up_to);
  Fingerprint fingerprint;
  for (const auto& [location, payloads] : files) {
    const Result<MarkedFile> file = MarkedFile::open(input, location, payloads);
    if (!file) ONNXMAP_TRY(require_absent(file.error(), input));
    if (!file || !file->is_complete()) continue;
    ONNXMAP_TRY_SET(FileMark mark, file->mark());
    if (!file->settle_the_stamp()) mark.stamp.clear();
    if (reads_all || mark.stamp.empty()) {
      ONNXMAP_TRY_SET(mark.content, file->is_vouched_for() ? file->vouched_content()
                                                           : file->whole_content(mark.stamp));
    }
    fingerprint.files.push_back(std::move(mark));
  }
  return fingerprint;
}

Result<void> require_fingerprint(const View& part, const Fingerprint& expected) {
  const OpenInput& input = input_of(part);
  auto files = payloads_of(part);
  for (const FileMark& mark : expected.files) {
    const Result<MarkedFile> file = MarkedFile::open(input, mark.location, files[mark.location]);
    if (!file) {
      ONNXMAP_TRY(require_absent(file.error(), input));
      continue;
    }
    ONNXMAP_TRY_SET(const bool same, fits(*file, mark, expected.whole));
    if (same) continue;
    return changed_since_opening(
        mark.location.empty() ? "the file" : concat("the data file ", quote(mark.location)),
        {input.origin().given_path});
  }
  return {};
}

}  // namespace onnxmap::detail
