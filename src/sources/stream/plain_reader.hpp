#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "onnxmap/stream.hpp"
#include "stream/parser.hpp"

namespace onnxmap::stream {

/// Feeds plain bytes to a parser. If that refuses them, it reads a little further, to tell another
/// kind of file or a run of zeros from damage, as opening a file does.
class PlainReader {
 public:
  PlainReader(StreamHandler& handler, const detail::Origin& origin, const StreamOptions& options);

  Result<void> push(Bytes in);
  /// Fails unless the bytes so far are a whole message of the type wanted, and delivers that.
  Result<void> finish();
  std::uint64_t footprint() const noexcept { return parser_.footprint(); }

 private:
  Error diagnose(const Error& refusal) const;

  Parser parser_;
  MessageType type_;
  std::string name_;
  std::vector<std::byte> start_;
  std::optional<Error> refusal_;
  /// The first bytes that the parser left.
  std::vector<std::byte> sequel_;
};

}  // namespace onnxmap::stream
