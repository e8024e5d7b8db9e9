// What the command and Python link to in a build without libcurl.
#include "onnxmap/remote.hpp"

namespace onnxmap {

namespace {

Error not_built(std::string_view url) {
  return {ErrorCode::unsupported,
          "this onnxmap was built without support for URLs; download the file first",
          {without_secrets(url)}};
}

}  // namespace

Result<std::shared_ptr<ByteSource>> url_source(std::string_view url,
                                               const UrlOptions& /*options*/) {
  return not_built(url);
}

Result<void> download(std::string_view url, const std::function<Result<void>(Bytes)>& /*take*/,
                      const UrlOptions& /*options*/) {
  return not_built(url);
}

std::string detail::name_of_url(std::string_view url) { return without_secrets(url); }

bool detail::is_same_origin(std::string_view /*url*/, std::string_view /*other*/) { return false; }

}  // namespace onnxmap
