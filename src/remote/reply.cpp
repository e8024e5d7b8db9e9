#include "remote/reply.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "base/decimal.hpp"
#include "base/text.hpp"
#include "remote/ascii.hpp"

namespace onnxmap::remote {

namespace {

constexpr std::size_t longest_head = std::size_t{256} << 10U;

using detail::decimal;

/// Takes what comes before the separator, and the separator, off `text`.
std::string_view take_until(std::string_view& text, char separator) noexcept {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

int status_in(std::string_view line) noexcept {
  if (!take_until(line, ' ').starts_with("HTTP/")) return 0;
  const std::string_view code = take_until(line, ' ');
  return code.size() == 3 ? static_cast<int>(decimal(code).value_or(0)) : 0;
}

/// `RateLimit` lists quotas, such as `"api";r=0;t=55`: what remains, and the seconds until more.
std::optional<std::chrono::seconds> wait_for_quota(std::string_view quotas) {
  std::optional<std::chrono::seconds> longest;
  while (!quotas.empty()) {
    bool is_used_up = false;
    std::optional<std::chrono::seconds> wait;
    for (std::string_view quota = take_until(quotas, ','); !quota.empty();) {
      const std::string_view parameter = trimmed(take_until(quota, ';'));
      is_used_up = is_used_up || parameter == "r=0";
      const auto number = parameter.starts_with("t=") ? decimal(parameter.substr(2)) : std::nullopt;
      if (number) wait = std::chrono::seconds(*number);
    }
    if (is_used_up) longest = std::max(longest, wait);
  }
  return longest;
}

/// Stores repeat whatever label a file was uploaded with, such as `aws-chunked` or `utf-8`.
bool changes_the_bytes(std::string_view coding) noexcept {
  constexpr std::array<std::string_view, 14> known{
      "aes128gcm", "br",   "bzip2", "compress", "dcb",    "dcz", "deflate",
      "exi",       "gzip", "lz4",   "lzma",     "snappy", "xz",  "zstd"};
  if (coding.starts_with("x-")) coding.remove_prefix(2);
  return std::ranges::find(known, coding) != known.end();
}

}  // namespace

bool Reply::add_line(std::string_view line) {
  size_ += line.size();
  if (size_ > longest_head) return false;
  if (complete_) return true;
  std::string_view text = trimmed(line);
  if (!started_) {
    started_ = true;
    status_ = status_in(text);
    fields_.clear();
    last_name_.clear();
  } else if (is_one_of(line.empty() ? '\n' : line.front(), " \t")) {
    if (!text.empty()) fields_[last_name_].append(" ").append(text);
  } else if (text.empty()) {
    complete_ = started_ = status_ / 100 != 1;
  } else {
    last_name_ = lower_case(trimmed(take_until(text, ':')));
    std::string& value = fields_[last_name_];
    text = trimmed(text);
    if (value != text) value.append(value.empty() ? "" : ", ").append(text);
  }
  return true;
}

std::string_view Reply::field(std::string_view name) const noexcept {
  const auto found = fields_.find(name);
  return found != fields_.end() ? trimmed(found->second) : std::string_view();
}

std::optional<std::uint64_t> Reply::content_length() const noexcept {
  if (!field("transfer-encoding").empty()) return std::nullopt;
  return decimal(field("content-length"));
}

std::optional<ContentRange> Reply::content_range() const {
  std::string_view text = field("content-range");
  if (lower_case(take_until(text, ' ')) != "bytes") return std::nullopt;
  const std::optional<std::uint64_t> first = decimal(take_until(text, '-'));
  const std::optional<std::uint64_t> last = decimal(take_until(text, '/'));
  const std::optional<std::uint64_t> size = decimal(text);
  if (!first || !last || *last < *first) return std::nullopt;
  if (size ? *size <= *last : text != "*") return std::nullopt;
  return ContentRange{*first, *last - *first + 1, size};
}

std::optional<std::chrono::seconds> Reply::retry_after() const {
  const std::string text(field("retry-after"));
  if (const std::optional<std::uint64_t> delay = decimal(text)) return std::chrono::seconds(*delay);
  const std::time_t then = curl_getdate(text.c_str(), nullptr);
  if (then < 0) return wait_for_quota(field("ratelimit"));
  return std::chrono::seconds(std::max<std::time_t>(then - time_of_sending(), 0));
}

std::time_t Reply::time_of_sending() const {
  const std::time_t sent = curl_getdate(std::string(field("date")).c_str(), nullptr);
  return sent >= 0 ? sent : std::time(nullptr);
}

std::optional<std::chrono::seconds> Reply::age_of_the_file() const {
  // A file that was written in this second may be written again under the same date.
  const std::time_t modified = curl_getdate(std::string(field("last-modified")).c_str(), nullptr);
  const std::time_t sent = time_of_sending();
  if (modified < 0 || modified >= sent) return std::nullopt;
  constexpr std::uint64_t longest_in_a_cache = std::uint64_t{1} << 31U;
  const std::uint64_t cached = std::min(decimal(field("age")).value_or(0), longest_in_a_cache);
  return std::chrono::seconds(sent - modified + 1) + std::chrono::seconds(cached);
}

bool Reply::is_redirect() const noexcept {
  return status_ == 301 || status_ == 302 || status_ == 303 || status_ == 307 || status_ == 308;
}

bool Reply::is_compressed() const {
  const std::string content = lower_case(field("content-encoding"));
  for (std::string_view codings = content; !codings.empty();) {
    if (changes_the_bytes(trimmed(take_until(codings, ',')))) return true;
  }
  const std::string transfer = lower_case(field("transfer-encoding"));
  return !transfer.empty() && transfer != "chunked";
}

bool Reply::is_html() const {
  const std::string type = lower_case(field("content-type"));
  return type.starts_with("text/html") || type.starts_with("application/xhtml");
}

bool Reply::has_strong_tag() const noexcept {
  // A weak tag may outlast a change of the bytes.
  return !field("etag").empty() && !field("etag").starts_with("W/");
}

std::string Reply::validator() const {
  return detail::concat(field("etag"), has_strong_tag() ? "" : field("last-modified"));
}

bool Reply::has_strong_validator() const { return has_strong_tag() || age_of_the_file(); }

}  // namespace onnxmap::remote
