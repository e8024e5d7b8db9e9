#include "base/secrets.hpp"

#include <algorithm>
#include <cstddef>

namespace onnxmap::detail {

namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Just past the next scheme and its slashes, of which a path may keep only one.
std::size_t host_after_scheme(std::string_view text) noexcept {
  for (std::size_t at = text.find(":/"); at != nowhere; at = text.find(":/", at + 1)) {
    const bool is_drive = at < 2 || text[at - 2] == '/';
    if (!is_drive) return std::min(text.find_first_not_of('/', at + 1), text.size());
  }
  return nowhere;
}

/// Of the `USER:PASSWORD@` that the text starts with, or zero.
std::size_t login_size(std::string_view text) noexcept {
  const std::string_view authority = text.substr(0, text.find_first_of("/?#"));
  if (const std::size_t at = authority.rfind('@'); at != nowhere) return at + 1;
  // What cannot be a port is a password that holds a delimiter.
  const std::size_t colon = authority.find(':');
  if (colon == nowhere || authority.starts_with('[') || authority.ends_with(':') ||
      authority.find_first_not_of("0123456789", colon + 1) == nowhere) {
    return 0;
  }
  const std::size_t at = text.find('@');
  return at < text.find('=', text.find('?')) ? at + 1 : 0;
}

/// Without a scheme, `name@2/model.onnx` is more likely a folder.
std::string_view after_bare_login(std::string_view text) noexcept {
  const std::size_t size = login_size(text);
  const std::size_t colon = text.substr(0, size).find(':');
  return colon != nowhere && colon > 1 ? text.substr(size) : text;
}

/// The same for each name in a path, since a folder may have been put before the URL.
std::string without_bare_logins(std::string_view path) {
  std::string kept;
  for (std::size_t slash = 0; (slash = path.find('/')) != nowhere; path.remove_prefix(slash + 1)) {
    kept.append(after_bare_login(path.substr(0, slash + 1)));
  }
  return kept.append(path);
}

}  // namespace

std::string url_without_secrets(std::string_view url) {
  if (host_after_scheme(url) > url.find_first_of("?#")) url = after_bare_login(url);
  std::string kept;
  for (std::size_t end = url.find_first_of("?#");;) {
    const std::size_t host = host_after_scheme(url.substr(0, end));
    if (host == nowhere) return kept.append(url.substr(0, end));
    kept.append(url.substr(0, host));
    const std::size_t passed = host + login_size(url.substr(host));
    url.remove_prefix(passed);
    end = end < passed ? url.find_first_of("?#") : end - passed;
  }
}

std::string fit_to_show(std::string_view name) {
  if (host_after_scheme(name.substr(0, name.find('?'))) != nowhere) {
    return url_without_secrets(name);
  }
  const std::size_t mark = name.find('?');
  const std::string_view before = name.substr(0, mark);
  // It follows a host or a file's extension, or it sets a value.
  const bool has_query =
      mark != nowhere &&
      (before.find('.', 2) != nowhere || name.find('=', mark) < name.find_first_of("/\\", mark));
  return has_query ? without_bare_logins(before).append("?...") : without_bare_logins(name);
}

}  // namespace onnxmap::detail
