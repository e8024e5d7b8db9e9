#include "views/whole_tensors.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <unordered_set>
#include <utility>

#include "base/text.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "views/plain_values.hpp"
#include "views/tensor_walk.hpp"
#include "views/weight_names.hpp"

namespace onnxmap::detail {

namespace {

using Enclosures = std::span<const TensorWalk::Level>;

std::string last_step_of(const View& message) {
  const std::string path = message.field_path();
  return path.substr(path.rfind('.') + 1);
}

/// How a site tells a message from the others in its parent.
std::string step_to(const MessageView& message) {
  if (const auto function = message.as<FunctionView>()) {
    return concat(function->domain(), "::", function->name(), ":", function->overload());
  }
  if (const auto node = message.as<NodeView>()) {
    for (const std::string_view output : node->output()) {
      if (!output.empty()) return concat(node->op_type(), ":", output);
    }
    return std::string(node->op_type());
  }
  if (const auto attribute = message.as<AttributeView>()) return std::string(attribute->name());
  return last_step_of(message);
}

/// A long site gives way to its FNV-1a hash, or one long name could be copied for every tensor.
std::string shortened(std::string site) {
  constexpr std::size_t longest = 256;
  if (site.size() <= longest) return site;
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char each : site) hash = (hash ^ static_cast<unsigned char>(each)) * 0x100000001B3;
  return concat("#", hash);
}

/// Under the names that they have, which may repeat or be empty.
class Gatherer {
 public:
  Gatherer(const View& root, OperatorLists lists)
      : walk_(root, TensorWalk::Stops::tensors_and_attributes), lists_(lists) {}

  std::vector<WholeTensor> gather() && {
    for (View found = walk_.next(); found.exists(); found = walk_.next()) {
      if (const auto tensor = found.as<TensorView>()) add_tensor(*tensor);
      if (const auto attribute = found.as<AttributeView>()) add_attribute(*attribute);
    }
    return std::move(all_);
  }

 private:
  void add_tensor(const TensorView& tensor) {
    Enclosures around = walk_.enclosures();
    const std::optional<SparseTensorView> sparse =
        around.empty() ? std::nullopt : around.back().view.as<SparseTensorView>();
    if (sparse && sparse->values() != tensor) return;
    if (sparse) around = around.first(around.size() - 1);
    const View part = sparse ? View(*sparse) : View(tensor);
    const View parent = around.empty() ? View() : View(around.back().view);
    const std::optional<std::string_view> output = walk_.constant_output(tensor);
    const std::string_view name = output.value_or(tensor.name());

    if (!sparse && tensor.has_segment()) {
      const auto [first, is_first] = segmented_.try_emplace({name, parent.offset()}, all_.size());
      if (!is_first) return all_[first->second].parts.push_back(part);
    }
    const List<std::int64_t> dims = sparse ? sparse->dims() : tensor.dims();
    all_.push_back(
        {std::string(name), name, tensor.data_type(), {dims.begin(), dims.end()}, {part}});
    if (output) return place_as_value(around.first(around.size() - 2));
    if (parent.message_type() == MessageType::graph) return place_as_value(around);
    all_.back().site = concat(site_of(around), "/", last_step_of(part));
  }

  void add_attribute(const AttributeView& attribute) {
    const std::optional<std::string_view> output = walk_.constant_output(attribute);
    const DataType type = plain_type_of(attribute);
    const bool is_list = type == DataType::float32 && !attribute.floats().empty();
    if (!output && (!is_list || lists_ == OperatorLists::leave)) return;
    const std::string_view name = output.value_or("");
    all_.push_back({std::string(name), name, type, plain_dims_of(attribute), {attribute}});
    const Enclosures around = walk_.enclosures();
    if (output) return place_as_value(around.first(around.size() - 1));
    all_.back().site = concat(site_of(around), "/", attribute.name(), "/floats");
  }

  /// By its name in a graph or function, so that an initializer and a Constant are alike.
  void place_as_value(Enclosures around) {
    WholeTensor& value = all_.back();
    value.site = concat(site_of(around), "/=", value.known_as);
    value.is_a_graphs_value = std::ranges::none_of(around, [](const TensorWalk::Level& level) {
      return level.view.message_type() == MessageType::function;
    });
    if (around.size() < 2) return;
    const auto attribute = around[around.size() - 2].view.as<AttributeView>();
    if (attribute) value.branch = attribute->name();
  }

  /// Of the innermost.
  std::string site_of(Enclosures around) {
    std::size_t known = 0;
    while (known < std::min(around.size(), sites_.size()) &&
           sites_[known].first == around[known].view) {
      ++known;
    }
    if (known < around.size()) sites_.resize(known);
    for (; known < around.size(); ++known) {
      const MessageView& message = around[known].view;
      std::string site = known == 0 ? "" : concat(sites_.back().second, "/", step_to(message));
      sites_.emplace_back(message, shortened(std::move(site)));
    }
    return around.empty() ? "" : sites_[around.size() - 1].second;
  }

  TensorWalk walk_;
  OperatorLists lists_;
  std::vector<WholeTensor> all_;
  /// Of the messages around an earlier stop.
  std::vector<std::pair<View, std::string>> sites_;
  /// By name, and by the offset of the message that holds the chunks.
  std::map<std::pair<std::string_view, std::uint64_t>, std::size_t> segmented_;
};

/// Of tensors that share a site, the last is the one that counts, and keeps it.
void make_sites_unique(std::vector<WholeTensor>& tensors) {
  std::map<std::string, std::size_t> uses;
  for (std::size_t i = tensors.size(); i-- != 0;) {
    std::string& site = tensors[i].site;
    if (const std::size_t later = uses[site]++; later != 0) site += concat("#", later);
  }
}

/// The tensors that `name_weights` gives their names to.
std::unordered_set<View> named_weights(const View& root) {
  const std::optional<ModelView> model = root.as<ModelView>();
  const GraphView graph = model ? model->graph() : root.as<GraphView>().value_or(GraphView());
  std::unordered_set<View> named;
  for (const Weight& weight : name_weights(graph).named) {
    named.insert(weight.holder);
  }
  return named;
}

/// Leaves each name with one tensor, and calls the others by their field paths. A name that no
/// weight has goes to the outermost and last of the rest.
void make_names_unique(const View& root, std::vector<WholeTensor>& tensors) {
  const std::unordered_set<View> weights = named_weights(root);
  const auto distance = [&](const WholeTensor& tensor) -> std::ptrdiff_t {
    if (weights.contains(tensor.parts.back())) return -1;
    return std::ranges::count(tensor.parts.front().field_path(), '.');
  };
  const auto use_path = [](WholeTensor& tensor) {
    tensor.name = tensor.parts.front().field_path();
  };
  std::map<std::string, WholeTensor*> holders;
  for (WholeTensor& tensor : tensors) {
    if (tensor.name.empty()) {
      use_path(tensor);
    } else if (const auto [holder, is_first] = holders.try_emplace(tensor.name, &tensor);
               !is_first) {
      tensor.has_namesake = holder->second->has_namesake = true;
      const bool takes_over = distance(tensor) <= distance(*holder->second);
      use_path(takes_over ? *std::exchange(holder->second, &tensor) : tensor);
    }
  }
}

}  // namespace

std::vector<WholeTensor> whole_tensors(const View& root, OperatorLists lists) {
  std::vector<WholeTensor> tensors = Gatherer(root, lists).gather();
  make_sites_unique(tensors);
  make_names_unique(root, tensors);
  return tensors;
}

}  // namespace onnxmap::detail
