#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/extract.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::extraction {

/// What `--match` takes: a glob for a tensor's name, or its exact field path. With none, all.
class ONNXMAP_API TensorFilter {
 public:
  TensorFilter() = default;
  explicit TensorFilter(std::span<const std::string> patterns);

  bool takes(std::string_view name, const View& tensor) const;

 private:
  std::set<std::string, std::less<>> exact_;
  std::vector<std::string> globs_;
  bool may_hold_a_path_ = false;
};

using Choice = std::function<bool(std::string_view name, const View& tensor)>;

/// As `extract`, with a choice in place of `options.match`. An empty one takes all.
ONNXMAP_API Result<void> extract_chosen(const Document& document,
                                        const std::filesystem::path& output,
                                        const ExtractOptions& options, const Choice& takes);

}  // namespace onnxmap::extraction
