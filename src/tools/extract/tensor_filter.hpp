#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/extract.hpp"
#include "onnxmap/parameters.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::extraction {

/// What `--match` takes: a glob for a tensor's name, or its exact field path. With none, all.
class ONNXMAP_API TensorFilter {
 public:
  TensorFilter() = default;
  explicit TensorFilter(std::span<const std::string> patterns);

  bool takes_all() const noexcept { return exact_.empty(); }
  bool takes(std::string_view name, const View& tensor) const;
  /// Whether it takes any of the parameter's names.
  bool takes_parameter(const Parameter& parameter) const;
  /// From now on it also takes whatever is stored for such a parameter.
  void take_by_parameter(const View& root);

 private:
  std::unordered_set<View> of_parameters_;
  std::set<std::string, std::less<>> exact_;
  std::vector<std::string> globs_;
  bool may_hold_a_path_ = false;
};

using Choice = std::function<bool(std::string_view name, const View& tensor)>;

/// As `extract`, with a choice for when `options.match` is empty.
ONNXMAP_API Result<void> extract_chosen(const Document& document,
                                        const std::filesystem::path& output,
                                        const ExtractOptions& options, const Choice& takes);

}  // namespace onnxmap::extraction
