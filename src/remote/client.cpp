#include "remote/client.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <new>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "io/interruption.hpp"
#include "onnxmap/version.hpp"
#include "remote/ascii.hpp"

namespace onnxmap::remote {

namespace {

/// As libcurl takes it. An error shows none of the header, since any part may be the secret.
Result<std::string> header_line(std::string_view header) {
  const std::size_t colon = header.find(':');
  const std::string_view name = header.substr(0, colon);
  const auto is_in_a_name = [](char each) {
    return is_alphanumeric(each) || is_one_of(each, "!#$%&'*+-.^_`|~");
  };
  if (colon == std::string_view::npos || name.empty() || !std::ranges::all_of(name, is_in_a_name)) {
    return Error(ErrorCode::invalid_argument, "a header must have the form 'NAME: VALUE'");
  }
  const std::string_view value = trimmed(header.substr(colon + 1));
  if (value.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos) {
    return Error(ErrorCode::invalid_argument, "a header cannot hold a line break or a NUL");
  }
  if (const std::string lower = lower_case(name); lower == "range" || lower == "accept-encoding") {
    return Error(ErrorCode::invalid_argument,
                 "the headers Range and Accept-Encoding cannot be set");
  }
  return value.empty() ? detail::concat(name, ";") : detail::concat(name, ": ", value);
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// A libcurl inside a wheel knows only where its builder's system kept these. Naming one file also
/// lets it parse the certificates once for many connections.
std::string system_ca_file() {
  for (const char* path :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
        "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    // On Windows, that would be a folder that anyone can make.
    if (!std::filesystem::path(path).is_absolute()) break;
    if (std::error_code unknown; std::filesystem::is_regular_file(path, unknown)) return path;
  }
  return {};
}

}  // namespace

Result<std::shared_ptr<Client>> Client::make(const Url& url, const UrlOptions& options) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) return Error(ErrorCode::io_error, "libcurl cannot start");
  if (options.timeout.count() <= 0) {
    return Error(ErrorCode::invalid_argument, "the timeout must be more than zero");
  }
  auto client = std::make_shared<Client>(url, options);
  for (const std::string& header : options.headers) {
    ONNXMAP_TRY_SET(const std::string line, header_line(header));
    append(client->all_headers_, line);
  }
  return client;
}

Client::Client(const Url& url, const UrlOptions& options)
    : options_(options),
      origin_(url.origin),
      login_(url.login),
      ca_file_(variable("CURL_CA_BUNDLE")) {
  // Without it, a server may choose any encoding.
  for (HeaderList* list : {&own_headers_, &all_headers_})
    append(*list, "Accept-Encoding: identity");
  // The `curl` command reads these variables, in this order. The library leaves that to its caller.
  if (!ca_file_.empty()) return;
  ca_file_ = variable("SSL_CERT_FILE");
  ca_folder_ = variable("SSL_CERT_DIR");
  if (ca_file_.empty()) ca_file_ = system_ca_file();
}

void Client::append(HeaderList& list, const std::string& line) {
  curl_slist* const longer = curl_slist_append(list.get(), line.c_str());
  if (longer == nullptr) throw std::bad_alloc();
  if (!list) list.reset(longer);
}

void Client::prepare(CURL* request, const Url& url) const {
  const bool is_trusted = url.origin == origin_;
  const std::string address = is_trusted && !login_.empty()
                                  ? url.text().insert(url.origin.find("//") + 2, login_ + "@")
                                  : url.text();
  curl_easy_setopt(request, CURLOPT_URL, address.c_str());
  curl_easy_setopt(request, CURLOPT_HTTPHEADER, (is_trusted ? all_headers_ : own_headers_).get());
  curl_easy_setopt(request, CURLOPT_USERAGENT, detail::concat("onnxmap/", version()).c_str());
  // Stores limit the speed of each connection, and HTTP/2 would put all requests on one.
  curl_easy_setopt(request, CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  curl_easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(request, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  if (ca_file_.empty() && ca_folder_.empty()) return;
  for (const auto& [file, folder] : {std::pair(CURLOPT_CAINFO, CURLOPT_CAPATH),
                                     std::pair(CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH)}) {
    if (!ca_file_.empty()) curl_easy_setopt(request, file, ca_file_.c_str());
    curl_easy_setopt(request, folder, ca_folder_.empty() ? nullptr : ca_folder_.c_str());
  }
}

bool Client::may_use_a_proxy() {
  constexpr std::array names{"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"};
  return std::ranges::any_of(names, [](const char* name) { return !variable(name).empty(); });
}

Connections Client::borrow() {
  {
    const std::scoped_lock lock(mutex_);
    if (std::vector<Connections>& idle = idle_.get(); !idle.empty()) {
      Connections last = std::move(idle.back());
      idle.pop_back();
      return last;
    }
  }
  Connections made(curl_multi_init(), curl_multi_cleanup);
  if (!made) throw std::bad_alloc();
  // By default it closes most of them as soon as few are in use.
  curl_multi_setopt(made.get(), CURLMOPT_MAXCONNECTS, 64L);
  return made;
}

void Client::give_back(Connections connections) {
  const std::scoped_lock lock(mutex_);
  idle_.get().push_back(std::move(connections));
}

Result<void> Client::report() const {
  if (options_.progress) options_.progress(received_, 0);
  if (!options_.cancelled || !options_.cancelled()) return io::Interruption::check();
  return Error(ErrorCode::cancelled, "reading was cancelled");
}

}  // namespace onnxmap::remote
