#pragma once

#include <curl/curl.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/fork_safe.hpp"
#include "onnxmap/remote.hpp"
#include "onnxmap/result.hpp"
#include "remote/url.hpp"

namespace onnxmap::remote {

/// Open connections, for one thread at a time.
using Connections = std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)>;

/// What a model and its data files share: credentials, trust and connections.
class Client {
 public:
  /// The credentials are for the origin of `url`.
  static Result<std::shared_ptr<Client>> make(const Url& url, const UrlOptions& options);
  Client(const Url& url, const UrlOptions& options);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Whether the environment names one, for any server.
  static bool may_use_a_proxy();

  const UrlOptions& options() const noexcept { return options_; }
  /// Sets up a request for `url`. The client must outlive it.
  void prepare(CURL* request, const Url& url) const;

  /// Those that were used last, or new ones.
  Connections borrow();
  void give_back(Connections connections);

  void count_received(std::uint64_t bytes) noexcept { received_ += bytes; }
  /// Tells the caller of progress, and fails if the caller has had enough.
  Result<void> report() const;

 private:
  using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

  static void append(HeaderList& list, const std::string& line);

  UrlOptions options_;
  std::string origin_;
  std::string login_;
  HeaderList own_headers_{nullptr, curl_slist_free_all};
  HeaderList all_headers_{nullptr, curl_slist_free_all};
  std::string ca_file_;
  std::string ca_folder_;
  std::atomic<std::uint64_t> received_ = 0;

  io::ForkSafeMutex mutex_;
  /// Using a parent's would mix up its replies, and even closing one would end its TLS session.
  io::PerProcess<std::vector<Connections>> idle_;
};

}  // namespace onnxmap::remote
