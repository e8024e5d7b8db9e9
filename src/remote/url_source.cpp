#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "base/try.hpp"
#include "io/content.hpp"
#include "io/per_process.hpp"
#include "onnxmap/remote.hpp"
#include "remote/data_file_url.hpp"
#include "remote/exchange.hpp"
#include "remote/resource.hpp"

namespace onnxmap::remote {

namespace {

/// A longer range is shared among connections.
constexpr std::size_t longest_request = std::size_t{4} << 20U;
/// All of a file that holds one small tensor.
constexpr std::size_t data_file_opening_read = std::size_t{16} << 10U;
/// Each tensor of a missing file asks for it again, and should not wait for the same answer.
constexpr std::chrono::seconds failure_lifetime{2};

class UrlSource final : public ByteSource {
 public:
  static Result<std::shared_ptr<ByteSource>> open(std::shared_ptr<Client> client, const Url& url,
                                                  std::size_t first_read) {
    const auto source = std::make_shared<UrlSource>(std::move(client), url);
    OpeningReceiver opening(first_read);
    ONNXMAP_TRY(source->resource_.fetch(opening));
    source->version_ = std::move(opening.version);
    source->start_ = std::move(opening.bytes);
    return std::shared_ptr<ByteSource>(source);
  }

  UrlSource(std::shared_ptr<Client> client, const Url& url) : resource_(std::move(client), url) {}

  std::uint64_t size() const override { return version_.size; }
  std::string name() const override { return detail::name_of_url(resource_.url().text()); }
  /// It never differs: each reply is held against it instead.
  std::string identity() const override { return version_.validator; }
  bool is_thread_safe() const override { return true; }
  bool is_distant() const override { return true; }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    std::deque<RangeReceiver> pieces;
    std::vector<Receiver*> receivers;
    std::uint64_t total = 0;
    for (auto [offset, into] : requests) {
      if (offset > size() || into.size() > size() - offset) {
        return Error(ErrorCode::invalid_argument, "the range reaches past the end of the file");
      }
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

  Result<std::shared_ptr<ByteSource>> open_data_file(std::string_view location) override {
    const std::scoped_lock lock(opening_);
    auto& failures = failures_.get();
    const auto failed = failures.find(location);
    if (failed != failures.end() && Clock::now() < failed->second.expiry) {
      return failed->second.error;
    }
    auto file = with_data_file_url(resource_.url(), location, [&](const Url& url) {
      return open(resource_.client(), url, data_file_opening_read);
    });
    if (const Result<void> same = file ? require_same_version() : Result<void>(); !same)
      file = same.error();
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

  /// A data file that is opened after its model was replaced may be the new model's.
  Result<void> require_same_version() {
    if (size() == 0) return {};
    std::byte first{};
    RangeReceiver again(version_, {0, {&first, 1}});
    return resource_.fetch(again);
  }

  Resource resource_;
  Version version_;
  /// The first bytes, which came with the size.
  std::vector<std::byte> start_;
  io::ForkSafeMutex opening_;
  io::PerProcess<std::map<std::string, Failure, std::less<>>> failures_;
};

Result<std::shared_ptr<ByteSource>> open_url(std::string_view text, const UrlOptions& options) {
  ONNXMAP_TRY_SET(const Url url, Url::parse(text));
  ONNXMAP_TRY_SET(std::shared_ptr<Client> client, Client::make(url, options));
  return UrlSource::open(std::move(client), url, io::distant_opening_read);
}

}  // namespace

}  // namespace onnxmap::remote

namespace onnxmap {

Result<std::shared_ptr<ByteSource>> url_source(std::string_view url, const UrlOptions& options) {
  Result<std::shared_ptr<ByteSource>> source = remote::open_url(url, options);
  if (source) return source;
  return Error(source.error().code(), source.error().reason(), {detail::name_of_url(url)});
}

}  // namespace onnxmap
