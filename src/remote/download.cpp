#include <memory>
#include <string>
#include <utility>

#include "base/try.hpp"
#include "onnxmap/remote.hpp"
#include "remote/resource.hpp"

namespace onnxmap {

namespace {

Result<void> fetch_whole(std::string_view text, const UrlOptions& options,
                         remote::WholeReceiver& receiver) {
  ONNXMAP_TRY_SET(const remote::Url url, remote::Url::parse(text));
  ONNXMAP_TRY_SET(std::shared_ptr<remote::Client> client, remote::Client::make(url, options));
  return remote::Resource(std::move(client), url).fetch(receiver);
}

}  // namespace

Result<void> download(std::string_view url, const std::function<Result<void>(Bytes)>& take,
                      const UrlOptions& options) {
  const remote::Sink sink = [&](std::uint64_t /*offset*/, Bytes part) { return take(part); };
  remote::WholeReceiver receiver(sink);
  Result<void> done = fetch_whole(url, options, receiver);
  if (done || receiver.sink_failed) return done;
  return Error(done.error().code(), done.error().reason(), {detail::name_of_url(url)});
}

}  // namespace onnxmap
