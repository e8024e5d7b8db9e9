#include "remote/resource.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <list>
#include <mutex>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "base/try.hpp"
#include "remote/exchange.hpp"

namespace onnxmap::remote {

namespace {

constexpr std::size_t most_at_once = 32;
constexpr unsigned most_redirects = 10;
constexpr std::chrono::milliseconds first_pause{250};
/// As long as a window of the Hugging Face Hub's limits.
constexpr std::chrono::seconds longest_pause{300};
constexpr std::chrono::milliseconds between_reports{100};

}  // namespace

/// The requests of one call.
class Resource::Batch {
 public:
  Batch(Resource& resource, CURLM* connections, std::span<Receiver* const> receivers)
      : resource_(resource), client_(*resource.client_), connections_(connections) {
    for (Receiver* receiver : receivers) waiting_.push_back({receiver});
  }

  Result<void> run() {
    for (Clock::time_point next_report = Clock::now(); !waiting_.empty() || !running_.empty();) {
      if (Clock::now() >= next_report) {
        ONNXMAP_TRY(client_.report());
        next_report = Clock::now() + between_reports;
      }
      while (can_start()) start_next();
      int unfinished = 0;
      if (const CURLMcode code = curl_multi_perform(connections_, &unfinished); code != CURLM_OK) {
        return Error(ErrorCode::io_error, curl_multi_strerror(code));
      }
      ONNXMAP_TRY(settle_the_ended());
      ONNXMAP_TRY(settle_the_stalled());
      if (!can_start() && (!waiting_.empty() || !running_.empty())) {
        curl_multi_poll(connections_, nullptr, 0, between_reports.count() / 2, nullptr);
      }
    }
    return {};
  }

 private:
  struct Request {
    Receiver* receiver;
    /// Null for wherever the file was last found.
    std::shared_ptr<const Url> url{};
    /// Counted from the given URL. Nothing if the request began at a remembered address.
    std::optional<unsigned> redirects{};
    std::uint64_t setbacks = 0;
    std::uint64_t tries = 0;
  };

  struct Running {
    Running(Request started, Client& client, CURLM* connections)
        : request(std::move(started)),
          exchange(client, connections, *request.url, *request.receiver) {}

    Request request;
    Exchange exchange;
  };

  bool can_start() const {
    return !waiting_.empty() && running_.size() < at_once_ && Clock::now() >= paused_until_;
  }

  void start_next() {
    Request request = std::move(waiting_.front());
    waiting_.pop_front();
    if (!request.url) request.url = resource_.target();
    if (!request.url) start_over(request);
    running_.emplace_back(std::move(request), client_, connections_);
  }

  void start_over(Request& request) const {
    request.url = std::make_shared<const Url>(resource_.url_);
    request.redirects = 0;
  }

  Result<void> settle_the_ended() {
    int left = 0;
    while (const CURLMsg* const message = curl_multi_info_read(connections_, &left)) {
      const auto ended = std::ranges::find(running_, message->easy_handle, [](const Running& each) {
        return each.exchange.handle();
      });
      ONNXMAP_TRY(settle(*ended, ended->exchange.outcome(message->data.result)));
      running_.erase(ended);
    }
    return {};
  }

  Result<void> settle_the_stalled() {
    for (auto each = running_.begin(); each != running_.end();) {
      if (!each->exchange.has_stalled()) {
        ++each;
        continue;
      }
      const Error stall(ErrorCode::io_error,
                        detail::concat("the server stalled, and the request timed out after ",
                                       client_.options().timeout.count(), " ms"));
      ONNXMAP_TRY(settle(*each, {Outcome::Kind::stalled, stall}));
      each = running_.erase(each);
    }
    return {};
  }

  /// Queues the request again if there is more to try.
  Result<void> settle(const Running& ended, const Outcome& outcome) {
    using enum Outcome::Kind;
    Request request = ended.request;
    const Reply& reply = ended.exchange.reply();
    const bool was_remembered = !request.redirects && request.url->text() != resource_.url_.text();
    if (!outcome.error) {
      if (outcome.kind == redirected) return follow(request, reply.field("location"));
      resource_.set_target(request.url);
      if (request.receiver->go_on_to_the_rest()) waiting_.push_front({request.receiver});
      return {};
    }
    if (was_remembered && (outcome.kind == refused || outcome.kind == unreachable)) {
      start_over(request);
      waiting_.push_front(std::move(request));
      return {};
    }
    // A server that never answered is more likely mistyped than restarting.
    const bool may_pass = outcome.kind == troubled || outcome.kind == stalled ||
                          (outcome.kind == unreachable && resource_.target());
    if (!may_pass) return explained(*outcome.error, request);
    request.setbacks += outcome.kind == stalled ? 2 : 1;
    return retry(request, *outcome.error, reply);
  }

  Result<void> follow(Request request, std::string_view location) {
    if (request.redirects == most_redirects) {
      return Error(ErrorCode::io_error,
                   detail::concat("too many redirects: more than ", most_redirects));
    }
    ONNXMAP_TRY_SET(Url next, request.url->redirected(location));
    if (!request.redirects && request.url->text() != resource_.url_.text()) {
      // An address that has expired may lead to a login page, so ask where the file is now.
      start_over(request);
    } else {
      request.url = std::make_shared<const Url>(std::move(next));
      request.redirects = request.redirects.value_or(0) + 1;
    }
    waiting_.push_front(std::move(request));
    return {};
  }

  /// All requests pause, and fewer go at once, since the server may be overloaded. It starts from
  /// the given URL, since an address that has expired may fail in any way.
  Result<void> retry(Request request, const Error& error, const Reply& reply) {
    ++request.tries;
    if (request.setbacks > client_.options().retries) {
      return explained(error, request, detail::concat("; gave up after try ", request.tries));
    }
    const std::chrono::seconds asked = reply.retry_after().value_or(std::chrono::seconds());
    if (asked > longest_pause) {
      return explained(error, request,
                       detail::concat("; it asks to retry after ", asked.count(), " seconds"));
    }
    const auto backoff = first_pause * (1 << std::min<std::uint64_t>(request.tries - 1, 6));
    paused_until_ =
        std::max(paused_until_, Clock::now() + std::max<Clock::duration>(asked, backoff));
    at_once_ = std::max<std::size_t>(at_once_ / 2, 2);
    start_over(request);
    waiting_.push_front(std::move(request));
    return {};
  }

  Error explained(const Error& error, const Request& request, std::string_view more = "") const {
    const std::string& origin = request.url->origin;
    const std::string where = origin == resource_.url_.origin
                                  ? ""
                                  : detail::concat("after a redirect to ", escape(origin), ", ");
    if (where.empty() && more.empty()) return error;
    return {error.code(), detail::concat(where, error.reason(), more)};
  }

  Resource& resource_;
  Client& client_;
  CURLM* connections_;
  std::deque<Request> waiting_;
  std::list<Running> running_;
  std::size_t at_once_ = most_at_once;
  Clock::time_point paused_until_{};
};

Result<void> Resource::fetch(std::span<Receiver* const> receivers) {
  if (receivers.empty()) return {};
  Connections connections = client_->borrow();
  Result<void> done = Batch(*this, connections.get(), receivers).run();
  client_->give_back(std::move(connections));
  return done;
}

Result<void> Resource::fetch(Receiver& receiver) {
  Receiver* const only = &receiver;
  return fetch({&only, 1});
}

std::shared_ptr<const Url> Resource::target() {
  const std::scoped_lock lock(mutex_);
  return target_;
}

void Resource::set_target(std::shared_ptr<const Url> target) {
  const std::scoped_lock lock(mutex_);
  target_.swap(target);
}

}  // namespace onnxmap::remote
