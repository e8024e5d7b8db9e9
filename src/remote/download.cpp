#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "onnxmap/remote.hpp"
#include "remote/data_file_url.hpp"
#include "remote/resource.hpp"

namespace onnxmap {

namespace {

Result<void> fetch_whole(std::string_view text, const UrlOptions& options,
                         remote::WholeReceiver& receiver) {
  ONNXMAP_TRY_SET(const remote::Url url, remote::Url::parse(text));
  ONNXMAP_TRY_SET(std::shared_ptr<remote::Client> client, remote::Client::make(url, options));
  return remote::Resource(std::move(client), url).fetch(receiver);
}

Result<Memory> download_to_memory(const std::shared_ptr<remote::Client>& client,
                                  const remote::Url& url, std::uint64_t most_bytes) {
  const auto bytes = std::make_shared<std::vector<std::byte>>();
  const std::function keep = [&](Bytes part) -> Result<void> {
    if (part.size() > most_bytes - bytes->size()) {
      return Error(ErrorCode::limit_exceeded,
                   "the data files of a streamed URL are held in memory, and these pass the limit "
                   "on structure (--max-structure-bytes); download the files first");
    }
    bytes->insert(bytes->end(), part.begin(), part.end());
    return {};
  };
  remote::WholeReceiver receiver(keep);
  ONNXMAP_TRY(remote::Resource(client, url).fetch(receiver));
  return Memory{*bytes, bytes};
}

}  // namespace

Result<void> download(std::string_view url, const std::function<Result<void>(Bytes)>& take,
                      const UrlOptions& options) {
  remote::WholeReceiver receiver(take);
  Result<void> done = fetch_whole(url, options, receiver);
  if (done || receiver.sink_failed) return done;
  return Error(done.error().code(), done.error().reason(), {detail::name_of_url(url)});
}

Resolver detail::downloading_resolver(std::string_view url, const UrlOptions& options,
                                      std::uint64_t most_bytes) {
  return [text = std::string(url), options, left = most_bytes,
          client = std::shared_ptr<remote::Client>()](
             std::string_view location) mutable -> Result<Memory> {
    ONNXMAP_TRY_SET(const remote::Url model, remote::Url::parse(text));
    if (!client) {
      ONNXMAP_TRY_SET(client, remote::Client::make(model, options));
    }
    Result<Memory> file = with_data_file_url(model, location, [&](const remote::Url& each) {
      return download_to_memory(client, each, left);
    });
    if (file) left -= file->bytes.size();
    return file;
  };
}

}  // namespace onnxmap
