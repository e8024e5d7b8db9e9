#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"

namespace onnxmap::remote {

/// What `Content-Range` says. It has a byte at least, and lies inside the file.
struct ContentRange {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::optional<std::uint64_t> file_size{};
};

/// The status and header fields of a reply, as RFC 9110 reads them.
class ONNXMAP_API Reply {
 public:
  /// Takes the next line. An interim reply is forgotten, and trailers are ignored. False once the
  /// lines are more than any server has reason to send.
  bool add_line(std::string_view line);
  bool is_complete() const noexcept { return complete_; }

  /// Zero if the status line made no sense.
  int status() const noexcept { return status_; }
  /// By its name in lower case. Repeats are joined with commas. Empty if it is absent.
  std::string_view field(std::string_view name) const noexcept;

  // Each gives nothing for a field that is absent or malformed.
  std::optional<std::uint64_t> content_length() const noexcept;
  std::optional<ContentRange> content_range() const;
  /// By `Retry-After`, or else by `RateLimit`.
  std::optional<std::chrono::seconds> retry_after() const;
  /// The most that can have passed since the file was written. Nothing for one of this very
  /// second, which is what a server says of all that it makes on request.
  std::optional<std::chrono::seconds> age_of_the_file() const;

  bool is_redirect() const noexcept;
  bool is_compressed() const;
  bool is_html() const;
  /// Stays the same for as long as the file does. Empty if the server gives none.
  std::string validator() const;
  /// Whether any other content will have another validator.
  bool has_strong_validator() const;

 private:
  bool has_strong_tag() const noexcept;
  /// By the server's clock where it shows it, since ours may be off.
  std::time_t time_of_sending() const;

  int status_ = 0;
  bool started_ = false;
  bool complete_ = false;
  std::size_t size_ = 0;
  std::map<std::string, std::string, std::less<>> fields_;
  std::string last_name_;
};

}  // namespace onnxmap::remote
