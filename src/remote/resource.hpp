#pragma once

#include <memory>
#include <span>
#include <utility>

#include "io/fork_safe.hpp"
#include "onnxmap/result.hpp"
#include "remote/client.hpp"
#include "remote/receivers.hpp"
#include "remote/url.hpp"

namespace onnxmap::remote {

/// One file on a server. It remembers where its redirects led, and any thread may fetch from it.
class Resource {
 public:
  Resource(std::shared_ptr<Client> client, Url url) noexcept
      : client_(std::move(client)), url_(std::move(url)) {}

  const std::shared_ptr<Client>& client() const noexcept { return client_; }
  /// As it was given.
  const Url& url() const noexcept { return url_; }

  /// Serves all the receivers, many at once, through redirects and retries. Errors have a reason
  /// alone.
  Result<void> fetch(std::span<Receiver* const> receivers);
  Result<void> fetch(Receiver& receiver);

 private:
  class Batch;

  /// The address that last gave the file. Null until one has.
  std::shared_ptr<const Url> target();
  void set_target(std::shared_ptr<const Url> target);

  std::shared_ptr<Client> client_;
  Url url_;
  io::ForkSafeMutex mutex_;
  std::shared_ptr<const Url> target_;
};

}  // namespace onnxmap::remote
