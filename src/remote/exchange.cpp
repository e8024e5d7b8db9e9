#include "remote/exchange.hpp"

#include <new>
#include <span>
#include <string>

#include "base/text.hpp"

namespace onnxmap::remote {

namespace {

using Kind = Outcome::Kind;

/// An unwanted body is read this far, which keeps its connection.
constexpr std::uint64_t longest_ignored_body = std::uint64_t{64} << 10U;
/// So that a trickle counts as a stall.
constexpr std::uint64_t least_headway = 1024;

bool carries_the_file(int status) noexcept {
  return status == 200 || status == 206 || status == 416;
}

Outcome outcome_of_proxy(long status) {
  const auto answer = [&](Kind kind, ErrorCode code, std::string_view meaning) {
    return Outcome{kind, Error(code, detail::concat("the proxy answered ", status, meaning))};
  };
  if (status == 407) {
    return answer(Kind::failed, ErrorCode::permission_denied,
                  ": it needs valid credentials, as in https_proxy=http://USER:PASSWORD@HOST:PORT");
  }
  if (status / 100 == 5) {
    return answer(Kind::unreachable, ErrorCode::io_error, ": it cannot reach the server");
  }
  return answer(Kind::failed, status == 403 ? ErrorCode::permission_denied : ErrorCode::io_error,
                ": it does not let this server be reached");
}

long number_about(CURL* request, CURLINFO what) noexcept {
  long number = 0;
  curl_easy_getinfo(request, what, &number);
  return number;
}

/// In our own words: the server's may hold anything, a secret included.
Outcome outcome_of_status(int status) {
  const auto answer = [&](Kind kind, ErrorCode code, std::string_view meaning) {
    return Outcome{kind, Error(code, detail::concat("the server answered ", status, meaning))};
  };
  constexpr ErrorCode denied = ErrorCode::permission_denied;
  switch (status) {
    case 401: return answer(Kind::refused, denied, " Unauthorized: it needs valid credentials");
    case 403:
      return answer(Kind::refused, denied,
                    " Forbidden: the credentials or the signature give no access, or have expired");
    case 404: return answer(Kind::refused, ErrorCode::not_found, " Not Found");
    case 407: return outcome_of_proxy(status);
    case 408: return answer(Kind::troubled, ErrorCode::io_error, " Request Timeout");
    case 410: return answer(Kind::refused, ErrorCode::not_found, " Gone");
    case 429: return answer(Kind::troubled, ErrorCode::io_error, " Too Many Requests");
    default: break;
  }
  if (status / 100 == 5) {
    return answer(Kind::troubled, ErrorCode::io_error, ", a failure of its own");
  }
  return answer(Kind::refused, ErrorCode::io_error, ", and not with the file");
}

/// libcurl's longer messages may quote the URL, so these are its fixed ones.
Outcome outcome_of_code(CURLcode code, CURL* request) {
  const long tunnel = number_about(request, CURLINFO_HTTP_CONNECTCODE);
  if (tunnel >= 300) return outcome_of_proxy(tunnel);
  const auto failure = [&](Kind kind, std::string_view cause, std::string_view cure = "") {
    return Outcome{kind, Error(ErrorCode::io_error,
                               detail::concat(cause, " (", curl_easy_strerror(code), ")", cure))};
  };
  switch (code) {
    case CURLE_COULDNT_RESOLVE_PROXY: return failure(Kind::unreachable, "cannot reach the proxy");
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
      return failure(Kind::unreachable, Client::may_use_a_proxy()
                                            ? "cannot reach the server, or the proxy for it"
                                            : "cannot reach the server");
    case CURLE_SSL_CONNECT_ERROR: return failure(Kind::troubled, "the TLS handshake failed");
    case CURLE_GOT_NOTHING:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_SEND_FAIL_REWIND: return failure(Kind::troubled, "the connection was lost");
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return failure(Kind::failed,
                     number_about(request, CURLINFO_PROXY_SSL_VERIFYRESULT) != 0
                         ? "cannot verify the proxy's certificate"
                         : "cannot verify the server's certificate",
                     "; CURL_CA_BUNDLE can name a file of authorities to trust");
    default: return failure(Kind::failed, "the request failed");
  }
}

}  // namespace

Exchange::Exchange(Client& client, CURLM* connections, const Url& url, Receiver& receiver)
    : client_(&client),
      connections_(connections),
      receiver_(&receiver),
      handle_(curl_easy_init(), curl_easy_cleanup) {
  CURL* const request = handle_.get();
  if (request == nullptr) throw std::bad_alloc();
  client.prepare(request, url);
  if (const std::string range = receiver.range(); !range.empty()) {
    curl_easy_setopt(request, CURLOPT_RANGE, range.c_str());
  }
  curl_easy_setopt(request, CURLOPT_BUFFERSIZE, 256L << 10U);
  curl_easy_setopt(request, CURLOPT_HEADERFUNCTION, &callback<&Exchange::take_line>);
  curl_easy_setopt(request, CURLOPT_HEADERDATA, this);
  curl_easy_setopt(request, CURLOPT_WRITEFUNCTION, &callback<&Exchange::take_body>);
  curl_easy_setopt(request, CURLOPT_WRITEDATA, this);
  if (curl_multi_add_handle(connections, request) != CURLM_OK) throw std::bad_alloc();
}

Exchange::~Exchange() { curl_multi_remove_handle(connections_, handle_.get()); }

template <bool (Exchange::*Take)(std::string_view)>
std::size_t Exchange::callback(char* data, std::size_t size, std::size_t count,
                               void* self) noexcept {
  Exchange& exchange = *static_cast<Exchange*>(self);
  try {
    if ((exchange.*Take)({data, size * count})) return size * count;
  } catch (...) {
    exchange.thrown_ = std::current_exception();
  }
  return 0;
}

bool Exchange::take_line(std::string_view line) {
  const bool was_complete = reply_.is_complete();
  if (!reply_.add_line(line)) {
    error_ = Error(ErrorCode::limit_exceeded, "the server's headers are too long");
  } else if (!was_complete && reply_.is_complete() && carries_the_file(reply_.status())) {
    const Result<bool> wanted = receiver_->begin(reply_);
    if (!wanted) error_ = wanted.error();
    wants_body_ = wanted.value_or(false);
    last_headway_ = Clock::now();
  }
  return !error_;
}

bool Exchange::take_body(std::string_view part) {
  const std::uint64_t before = body_size_;
  body_size_ += part.size();
  if (!wants_body_) return body_size_ <= longest_ignored_body;
  client_->count_received(part.size());
  const Result<void> taken = receiver_->take(std::as_bytes(std::span(part)));
  if (!taken) error_ = taken.error();
  if (before / least_headway != body_size_ / least_headway) last_headway_ = Clock::now();
  return !error_;
}

bool Exchange::has_stalled() const noexcept {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - last_headway_) >
         client_->options().timeout;
}

Outcome Exchange::outcome(CURLcode code) const {
  if (thrown_) std::rethrow_exception(thrown_);
  if (error_) {
    const bool is_login_page = error_->code() == ErrorCode::permission_denied && body_size_ == 0;
    return {is_login_page ? Kind::refused : Kind::failed, error_};
  }
  if (reply_.is_complete() && !wants_body_) {
    if (carries_the_file(reply_.status())) return {};
    if (reply_.is_redirect() && !reply_.field("location").empty()) return {Kind::redirected};
    return outcome_of_status(reply_.status());
  }
  if (code == CURLE_OK && wants_body_ && receiver_->has_all()) return {};
  return outcome_of_code(code != CURLE_OK ? code : CURLE_PARTIAL_FILE, handle_.get());
}

}  // namespace onnxmap::remote
