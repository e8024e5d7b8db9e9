#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/url.hpp"

// Models on HTTP and HTTPS servers. Link to `onnxmap::remote`.
namespace onnxmap {

struct UrlOptions {
  /// Each is `NAME: VALUE`. They go only to the scheme, host and port of the URL as it was given.
  std::vector<std::string> headers{};
  /// A request that makes no headway for this long has stalled.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);
  /// How often a request is repeated after 429, 5xx or a lost connection. A stall counts as two.
  std::uint32_t retries = 4;
  /// Told of all the bytes received so far, with a total of zero, on each thread that is reading.
  Progress progress{};
  /// Asked on each thread that is reading, ten times a second. True fails that read as `cancelled`.
  std::function<bool()> cancelled{};
  /// A file without a version or without ranges is downloaded to an unnamed temporary one. This
  /// bounds those of one model, in all.
  std::uint64_t max_download_bytes = std::uint64_t{16} << 30U;
};

/// Reads a URL by byte ranges, over several connections that it reuses. Its data files are those
/// below the URL's folder. It gives one version of them, or fails with `changed`.
///
///     Result<std::shared_ptr<ByteSource>> source = url_source("https://example.com/model.onnx");
///     Result<Model> model = source ? Model::open(*source) : source.error();
ONNXMAP_API Result<std::shared_ptr<ByteSource>> url_source(std::string_view url,
                                                           const UrlOptions& options = {});

/// Gives all of a URL's bytes in order, as `StreamReader::push` takes them, and needs no ranges. An
/// error from `take` ends it, and is passed on as it is.
ONNXMAP_API Result<void> download(std::string_view url,
                                  const std::function<Result<void>(Bytes)>& take,
                                  const UrlOptions& options = {});

namespace detail {

/// What errors and reports call a URL: it has no secrets, and its path is decoded.
ONNXMAP_API std::string name_of_url(std::string_view url);
/// Whether both have the same scheme, host and port. False if either is malformed.
ONNXMAP_API bool is_same_origin(std::string_view url, std::string_view other);

}  // namespace detail

}  // namespace onnxmap
