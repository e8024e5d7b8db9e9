#include "cli/verb.hpp"

#include <utility>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "platform/path.hpp"

namespace onnxmap::cli {

void Arguments::set(const Parameter& parameter, std::vector<std::string> values) {
  if (parameter.kind == ValueKind::file) files_.insert(files_.end(), values.begin(), values.end());
  values_[parameter.name] = std::move(values);
}

std::vector<std::string> Arguments::all(const Parameter& parameter) const {
  const auto found = values_.find(parameter.name);
  if (found == values_.end()) return {};
  return found->second;
}

std::string Arguments::text(const Parameter& parameter) const {
  return has(parameter) ? all(parameter).back() : std::string();
}

std::filesystem::path Arguments::path(const Parameter& parameter) const {
  return platform::path_from(text(parameter));
}

std::optional<std::uint64_t> Arguments::number(const Parameter& parameter) const {
  return detail::parse_size(text(parameter));
}

Result<std::vector<std::pair<std::string, std::string>>> Arguments::pairs(
    const Parameter& parameter, bool at_last) const {
  std::vector<std::pair<std::string, std::string>> found;
  for (const std::string& entry : all(parameter)) {
    const std::size_t equals = at_last ? entry.rfind('=') : entry.find('=');
    if (equals == std::string::npos) {
      return Error(ErrorCode::invalid_argument,
                   detail::concat(detail::quote(entry), " is not ", parameter.value_name));
    }
    found.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return found;
}

}  // namespace onnxmap::cli
