#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/model_view.hpp"
#include "views/walk.hpp"

namespace onnxmap::html {

/// Deeper levels are not told apart.
inline constexpr std::size_t deepest_module = 16;

inline void split_into(std::vector<std::string_view>& parts, std::string_view text,
                       char separator) {
  while (!text.empty() && parts.size() < deepest_module) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
}

/// All but the last part of `a.b.weight`, or of `/a/b.0/MatMul`.
inline std::vector<std::string_view> enclosing_names(std::string_view name) {
  const std::size_t last = name.rfind(name.find('/') != std::string_view::npos ? '/' : '.');
  std::vector<std::string_view> scopes;
  if (last != std::string_view::npos) split_into(scopes, name.substr(0, last), '/');
  std::vector<std::string_view> parts;
  for (std::size_t i = 0; i < scopes.size(); ++i) {
    // PyTorch repeats a list's name in its element's, as in `/convs.0/convs.0.1/`.
    const std::string_view next = i + 1 < scopes.size() ? scopes[i + 1] : "";
    const bool is_repeated =
        next.starts_with(scopes[i]) && next.substr(scopes[i].size()).starts_with('.');
    if (!is_repeated) split_into(parts, scopes[i], '.');
  }
  return parts;
}

/// The tree of modules that a model's tensors belong to, as far as its names tell. The model must
/// outlive it.
class Modules {
 public:
  /// Each comes after its parent. The first is the whole model.
  struct Module {
    std::size_t parent = 0;
    std::string_view name{};
  };

  explicit Modules(const ModelView& model) {
    // They are read again for each input of the node.
    constexpr std::size_t longest = 1024;
    detail::for_each_within<NodeView>(model, [this](const NodeView& node) {
      for (const std::string_view input : node.input()) {
        if (input.empty()) continue;
        readers_.try_emplace(
            input, Reader{node.name().substr(0, longest), node.op_type().substr(0, longest),
                          node.output(0).substr(0, longest)});
      }
    });
  }

  /// `encoder.layer.0.weight` names its module. A name such as `onnx::MatMul_7` does not, so that
  /// of the node which reads it is asked, and failing that the node's operator stands in.
  std::size_t module_of(std::string_view tensor) {
    std::size_t position = 0;
    for (const std::string_view name : path_of(tensor)) {
      const auto [child, is_new] = children_.try_emplace({position, name}, modules_.size());
      if (is_new) modules_.push_back({position, name});
      position = child->second;
    }
    return position;
  }

  std::span<const Module> all() const noexcept { return modules_; }

 private:
  using Path = std::vector<std::string_view>;

  /// What is kept of the first node that reads a value.
  struct Reader {
    std::string_view name;
    std::string_view op_type;
    std::string_view output;
  };

  Path path_of(std::string_view tensor) const {
    Path own = enclosing_names(tensor);
    // A name that starts with `/` is that of a node which an exporter has folded away.
    if (!own.empty() && !tensor.starts_with('/')) return own;

    // A weight may pass a nameless Cast, Transpose or DequantizeLinear on its way.
    constexpr int most_steps = 3;
    const auto first = readers_.find(tensor);
    auto reader = first;
    for (int step = 0; step < most_steps && reader != readers_.end(); ++step) {
      if (Path path = enclosing_names(reader->second.name); !path.empty()) return path;
      reader = readers_.find(reader->second.output);
    }
    if (!own.empty() || first == readers_.end()) return own;
    const Reader& nearest = first->second;
    return nearest.name.empty() ? Path{nearest.op_type} : Path{nearest.op_type, nearest.name};
  }

  std::map<std::string_view, Reader> readers_;
  std::vector<Module> modules_{Module()};
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> children_;
};

}  // namespace onnxmap::html
