#include "remote/url.hpp"

#include <curl/curl.h>

#include <memory>
#include <new>

#include "base/text.hpp"
#include "base/try.hpp"
#include "io/location.hpp"
#include "onnxmap/remote.hpp"
#include "remote/ascii.hpp"

namespace onnxmap::remote {

namespace {

using Parsed = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;
using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

template <class Keeps>
std::string percent_encoded(std::string_view text, Keeps keeps) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  for (const char each : text) {
    const auto byte = static_cast<unsigned char>(each);
    if (keeps(each)) {
      encoded += each;
    } else {
      encoded += {'%', digits[byte >> 4U], digits[byte & 15U]};
    }
  }
  return encoded;
}

/// People and servers leave spaces and UTF-8 in addresses, as browsers allow.
bool set_url(const Parsed& url, std::string_view text) {
  const std::string encoded =
      percent_encoded(text, [](char each) { return ' ' < each && each <= '~'; });
  return curl_url_set(url.get(), CURLUPART_URL, encoded.c_str(), CURLU_NON_SUPPORT_SCHEME) ==
         CURLUE_OK;
}

std::string part_of(const Parsed& url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  if (curl_url_get(url.get(), part, &text, flags) != CURLUE_OK) return {};
  return CurlText(text, curl_free).get();
}

/// `reference` is relative to `base`, if there is one.
Result<Url> resolve(std::string_view base, std::string_view reference) {
  const Parsed parsed(curl_url(), curl_url_cleanup);
  if (!parsed) throw std::bad_alloc();
  if ((!base.empty() && !set_url(parsed, base)) || !set_url(parsed, reference)) {
    return Error(ErrorCode::invalid_argument, "the URL is malformed");
  }
  const std::string scheme = lower_case(part_of(parsed, CURLUPART_SCHEME));
  if (!detail::is_http(scheme)) {
    return Error(ErrorCode::invalid_argument, "only http and https URLs can be read");
  }
  Url url{detail::concat(scheme, "://", lower_case(part_of(parsed, CURLUPART_HOST))),
          part_of(parsed, CURLUPART_PATH), part_of(parsed, CURLUPART_QUERY),
          part_of(parsed, CURLUPART_USER)};
  const std::string port = part_of(parsed, CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
  const std::string password = part_of(parsed, CURLUPART_PASSWORD);
  if (!port.empty()) url.origin += ":" + port;
  if (!url.query.empty()) url.query.insert(0, 1, '?');
  if (!url.login.empty() || !password.empty()) url.login += ":" + password;
  return url;
}

}  // namespace

Result<Url> Url::parse(std::string_view text) { return resolve({}, text); }

Result<Url> Url::redirected(std::string_view location) const {
  Result<Url> next = resolve(text(), location);
  if (!next) {
    return Error(ErrorCode::io_error,
                 "the server redirects to an address that is refused: " + next.error().reason());
  }
  if (origin.starts_with("https:") && !next->origin.starts_with("https:")) {
    return Error(ErrorCode::io_error, "the server redirects from HTTPS to HTTP, which is refused");
  }
  next->login.clear();
  return next;
}

Result<Url> Url::beside(std::string_view location) const {
  ONNXMAP_TRY_SET(const std::string below, io::path_below_folder(location));
  Url file = *this;
  file.path = path.substr(0, path.rfind('/') + 1) + percent_encoded(below, [](char each) {
                return is_alphanumeric(each) || is_one_of(each, "/-._~");
              });
  return file;
}

}  // namespace onnxmap::remote

std::string onnxmap::detail::name_of_url(std::string_view url) {
  const std::string shown = without_secrets(url);
  int size = 0;
  const remote::CurlText decoded(curl_easy_unescape(nullptr, shown.c_str(), 0, &size), curl_free);
  return decoded ? std::string(decoded.get(), static_cast<std::size_t>(size)) : shown;
}

bool onnxmap::detail::is_same_origin(std::string_view url, std::string_view other) {
  const Result<remote::Url> one = remote::Url::parse(url);
  const Result<remote::Url> another = remote::Url::parse(other);
  return one && another && one->origin == another->origin;
}
