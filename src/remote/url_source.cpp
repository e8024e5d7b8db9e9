#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "io/content.hpp"
#include "io/fork_safe.hpp"
#include "onnxmap/remote.hpp"
#include "remote/exchange.hpp"
#include "remote/resource.hpp"
#include "remote/versions/remote_file.hpp"

namespace onnxmap::remote {

namespace {

/// A longer range is shared among connections.
constexpr std::size_t longest_request = std::size_t{4} << 20U;
/// All of a file that holds one small tensor.
constexpr std::size_t data_file_opening_read = std::size_t{16} << 10U;
/// Each tensor of a missing file asks for it again, and should not wait for the same answer.
constexpr std::chrono::seconds failure_lifetime{2};

class ServedFile final : public RemoteFile {
 public:
  static Result<std::shared_ptr<RemoteFile>> open(std::shared_ptr<Client> client, const Url& url,
                                                  std::size_t first_read) {
    const auto file = std::make_shared<ServedFile>(std::move(client), url);
    OpeningReceiver opening(first_read);
    ONNXMAP_TRY(file->resource_.fetch(opening));
    file->facts_ = {.name = detail::name_of_url(url.text()),
                    .identity = opening.version.validator,
                    .size = opening.version.size,
                    .age = opening.age,
                    .has_version = opening.version.is_strong,
                    .gives_ranges = opening.gives_ranges,
                    .is_thread_safe = true,
                    .is_distant = true};
    file->version_ = std::move(opening.version);
    file->start_ = std::move(opening.bytes);
    return std::shared_ptr<RemoteFile>(file);
  }

  ServedFile(std::shared_ptr<Client> client, const Url& url) : resource_(std::move(client), url) {}

  const Facts& facts() const noexcept override { return facts_; }

  Result<void> require_same_version() override {
    OpeningReceiver again(1);
    ONNXMAP_TRY(resource_.fetch(again));
    return require_version(version_, again.version);
  }

  Result<std::uint64_t> download(const Sink& sink) override {
    WholeReceiver whole(sink, version_);
    ONNXMAP_TRY(resource_.fetch(whole));
    return whole.size();
  }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    std::deque<RangeReceiver> pieces;
    std::vector<Receiver*> receivers;
    std::uint64_t total = 0;
    for (auto [offset, into] : requests) {
      total += into.size();
      while (!into.empty()) {
        std::size_t count = std::min(into.size(), longest_request);
        if (offset < start_.size()) {
          count = std::min(count, start_.size() - static_cast<std::size_t>(offset));
          std::copy_n(start_.data() + offset, count, into.data());
        } else {
          receivers.push_back(
              &pieces.emplace_back(version_, ReadRequest{offset, into.first(count)}));
        }
        offset += count;
        into = into.subspan(count);
      }
    }
    ONNXMAP_TRY(resource_.fetch(receivers));
    return total;
  }

  Result<std::shared_ptr<RemoteFile>> open_data_file(std::string_view location) override {
    const std::scoped_lock lock(opening_);
    auto& failures = failures_.get();
    const auto failed = failures.find(location);
    if (failed != failures.end() && Clock::now() < failed->second.expiry) {
      return failed->second.error;
    }
    Result<std::shared_ptr<RemoteFile>> file = open_beside(location);
    if (!file && file.error().code() != ErrorCode::cancelled) {
      failures.insert_or_assign(std::string(location),
                                Failure{file.error(), Clock::now() + failure_lifetime});
    }
    return file;
  }

 private:
  struct Failure {
    Error error;
    Clock::time_point expiry;
  };

  /// It keeps the model's query, which may be a token or a revision for the whole folder. If the
  /// server refuses that, as it does a signature for the model alone, it asks again without.
  Result<std::shared_ptr<RemoteFile>> open_beside(std::string_view location) const {
    ONNXMAP_TRY_SET(Url url, resource_.url().beside(location));
    auto file = open(resource_.client(), url, data_file_opening_read);
    if (file || url.query.empty() || file.error().code() != ErrorCode::permission_denied) {
      return file;
    }
    url.query.clear();
    auto unsigned_file = open(resource_.client(), url, data_file_opening_read);
    return unsigned_file ? unsigned_file : file;
  }

  Resource resource_;
  Facts facts_;
  Version version_;
  /// The first bytes, which came with the size.
  std::vector<std::byte> start_;
  io::ForkSafeMutex opening_;
  io::PerProcess<std::map<std::string, Failure, std::less<>>> failures_;
};

Result<std::shared_ptr<ByteSource>> open_url(std::string_view text, const UrlOptions& options) {
  ONNXMAP_TRY_SET(const Url url, Url::parse(text));
  ONNXMAP_TRY_SET(std::shared_ptr<Client> client, Client::make(url, options));
  ONNXMAP_TRY_SET(std::shared_ptr<RemoteFile> file,
                  ServedFile::open(std::move(client), url, io::distant_opening_read));
  return one_version_of(std::move(file), options.max_download_bytes);
}

Result<void> fetch_whole(std::string_view text, const UrlOptions& options,
                         WholeReceiver& receiver) {
  ONNXMAP_TRY_SET(const Url url, Url::parse(text));
  ONNXMAP_TRY_SET(std::shared_ptr<Client> client, Client::make(url, options));
  return Resource(std::move(client), url).fetch(receiver);
}

}  // namespace

}  // namespace onnxmap::remote

namespace onnxmap {

Result<std::shared_ptr<ByteSource>> url_source(std::string_view url, const UrlOptions& options) {
  Result<std::shared_ptr<ByteSource>> source = remote::open_url(url, options);
  return source ? source : detail::in_file(source.error(), detail::name_of_url(url));
}

Result<void> download(std::string_view url, const std::function<Result<void>(Bytes)>& take,
                      const UrlOptions& options) {
  const remote::Sink sink = [&](std::uint64_t /*offset*/, Bytes part) { return take(part); };
  remote::WholeReceiver receiver(sink);
  Result<void> done = remote::fetch_whole(url, options, receiver);
  if (done || receiver.sink_failed) return done;
  return detail::in_file(done.error(), detail::name_of_url(url));
}

}  // namespace onnxmap
