#include "extract/tensor_filter.hpp"

#include <algorithm>

#include "extract/glob.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/extract.hpp"
#include "parameters/finding.hpp"

namespace onnxmap {

bool matches_glob(std::string_view name, std::string_view glob) {
  // A NUL would end a string early, so one that has any is taken as it is printed.
  const auto terminated = [](std::string_view text) {
    return text.find('\0') == std::string_view::npos ? std::string(text) : escape(text);
  };
  const std::string text = terminated(name);
  const std::string pattern = terminated(glob);
  return text == pattern || detail::fits_glob(text, pattern);
}

extraction::TensorFilter::TensorFilter(std::span<const std::string> patterns)
    : exact_(patterns.begin(), patterns.end()) {
  for (const std::string& pattern : exact_) {
    if (pattern.find_first_of("*?[\\") != std::string::npos) globs_.push_back(pattern);
    may_hold_a_path_ |= pattern.find('[') != std::string::npos;
  }
}

bool extraction::TensorFilter::takes(std::string_view name, const View& tensor) const {
  const auto fits = [&](const std::string& glob) { return matches_glob(name, glob); };
  return takes_all() || exact_.contains(name) || std::ranges::any_of(globs_, fits) ||
         (may_hold_a_path_ && exact_.contains(tensor.field_path())) ||
         of_parameters_.contains(tensor);
}

bool extraction::TensorFilter::takes_parameter(const Parameter& parameter) const {
  const auto fits = [&](const std::string& name) { return takes(name, parameter.tensors.front()); };
  return fits(parameter.name) || std::ranges::any_of(parameter.other_names, fits);
}

void extraction::TensorFilter::take_by_parameter(const View& root) {
  if (exact_.empty()) return;
  std::unordered_set<View> stored;
  for (const Parameter& parameter : detail::find_parameters(root).all) {
    if (!takes_parameter(parameter) ||
        parameter.tensors.front().message_type() != MessageType::tensor)
      continue;
    // A field path means one tensor.
    if (may_hold_a_path_ && exact_.contains(parameter.tensors.front().field_path())) continue;
    detail::for_each_copy(parameter, [&](const Parameter& copy) {
      stored.insert(copy.tensors.begin(), copy.tensors.end());
    });
  }
  of_parameters_ = std::move(stored);
}

}  // namespace onnxmap
