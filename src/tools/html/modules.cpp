#include "html/modules.hpp"

#include <algorithm>

#include "views/walk.hpp"

namespace onnxmap::html {

namespace {

/// Deeper levels are not told apart.
constexpr std::size_t deepest_module = 16;

void split_into(std::vector<std::string_view>& parts, std::string_view text, char separator) {
  while (!text.empty() && parts.size() < deepest_module) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
}

/// All but the last part of `a.b.weight`, or of `/a/b.0/MatMul`.
std::vector<std::string_view> enclosing_names(std::string_view name) {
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

}  // namespace

Modules::Modules(const ModelView& model) {
  // They are read again for each input of the node.
  constexpr std::size_t longest = 1024;
  detail::for_each_within<NodeView>(model, [this](const NodeView& node) {
    for (const std::string_view input : node.input()) {
      if (input.empty()) continue;
      readers_.try_emplace(input,
                           Reader{node.name().substr(0, longest), node.op_type().substr(0, longest),
                                  node.output(0).substr(0, longest)});
    }
  });
}

Modules::Path Modules::path_of(std::string_view tensor) const {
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

std::size_t Modules::module_of(std::string_view tensor) {
  std::size_t position = 0;
  for (const std::string_view name : path_of(tensor)) {
    const auto [child, is_new] = children_.try_emplace({position, name}, modules_.size());
    if (is_new) modules_.push_back({position, name});
    position = child->second;
  }
  return position;
}

}  // namespace onnxmap::html
