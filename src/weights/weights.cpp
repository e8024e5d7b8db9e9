#include "weights/weights.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "views/constants.hpp"
#include "views/name_table.hpp"
#include "views/plain_values.hpp"

namespace onnxmap::detail {

namespace {

using Levels = std::span<const Walk::Level>;

std::string text_of(PathStep step) {
  std::string text;
  extend_path(text, step);
  return text;
}

/// How a site tells a message from the others in its parent.
std::string step_to(const Walk::Level& level) {
  const MessageView& message = level.view;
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
  return text_of(level.step);
}

/// A long site gives way to its FNV-1a hash, or one long name could be copied for every tensor.
std::string shortened(std::string site) {
  constexpr std::size_t longest = 256;
  if (site.size() <= longest) return site;
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char each : site) hash = (hash ^ static_cast<unsigned char>(each)) * 0x100000001B3;
  return concat("#", hash);
}

bool passes_through(Levels levels, MessageType type) {
  return std::ranges::any_of(
      levels, [&](const Walk::Level& each) { return each.view.message_type() == type; });
}

/// Under the names that they have, which may repeat or be empty.
class Gatherer {
 public:
  Gatherer(const View& root, const WeightSearch& search)
      : walk_(root, search.lists), with_sites_(search.with_sites) {}

  Weights gather() && {
    while (walk_.next_holder()) {
      if (const auto tensor = walk_.message().as<TensorView>()) add_tensor(*tensor);
      if (const auto attribute = walk_.message().as<AttributeView>()) add_attribute(*attribute);
    }
    return std::move(all_);
  }

 private:
  void add_tensor(const TensorView& tensor) {
    Levels levels = walk_.levels();
    const auto parent = [&] { return levels.size() > 1 ? View(levels.end()[-2].view) : View(); };
    const bool is_sparse = parent().message_type() == MessageType::sparse_tensor;
    if (is_sparse && levels.back().step.field->name != "values") return;
    if (is_sparse) levels = levels.first(levels.size() - 1);
    const View part = levels.back().view;

    if (!is_sparse && tensor.has_segment()) {
      const auto [first, is_first] =
          segmented_.try_emplace({walk_.name(), parent().offset()}, all_.size());
      if (!is_first) return all_[first->second].parts.push_back(part);
    }
    add(tensor.data_type(), levels);
    const Levels around = levels.first(levels.size() - 1);
    if (walk_.is_at_a_constant()) return place_as_value(around.first(around.size() - 2));
    if (parent().message_type() == MessageType::graph) return place_as_value(around);
    if (with_sites_) all_.back().site = concat(site_of(around), "/", text_of(levels.back().step));
  }

  void add_attribute(const AttributeView& attribute) {
    const Levels levels = walk_.levels();
    add(plain_type_of(attribute), levels);
    if (walk_.is_at_a_constant()) return place_as_value(levels.first(levels.size() - 2));
    if (with_sites_) {
      all_.back().site =
          concat(site_of(levels.first(levels.size() - 1)), "/", attribute.name(), "/floats");
    }
  }

  void add(DataType type, Levels levels) {
    all_.push_back({.known_as = walk_.name(),
                    .type = type,
                    .parts = {levels.back().view},
                    .rank = {levels.size(), 0, false}});
  }

  /// By its name in a graph or function, so that an initializer and a Constant are alike.
  void place_as_value(Levels around) {
    Weight& value = all_.back();
    if (with_sites_) value.site = concat(site_of(around), "/=", value.known_as);
    value.is_a_graphs_value = !passes_through(around, MessageType::function);
    value.is_for_inference = value.is_a_graphs_value && !around.empty() &&
                             value.parts.front().message_type() != MessageType::sparse_tensor &&
                             !passes_through(around, MessageType::training_info);
    if (value.is_for_inference) {
      value.rank = {around.size(), around.back().view.offset(), walk_.is_at_a_constant()};
    }
    if (around.size() < 2) return;
    const auto attribute = around[around.size() - 2].view.as<AttributeView>();
    if (attribute) value.branch = attribute->name();
  }

  /// Of the innermost.
  std::string site_of(Levels around) {
    std::size_t known = 0;
    while (known < std::min(around.size(), sites_.size()) &&
           sites_[known].first == around[known].view) {
      ++known;
    }
    if (known < around.size()) sites_.resize(known);
    for (; known < around.size(); ++known) {
      std::string site =
          known == 0 ? "" : concat(sites_.back().second, "/", step_to(around[known]));
      sites_.emplace_back(around[known].view, shortened(std::move(site)));
    }
    return around.empty() ? "" : sites_[around.size() - 1].second;
  }

  WeightWalk walk_;
  bool with_sites_;
  Weights all_;
  /// Of the messages around an earlier stop.
  std::vector<std::pair<View, std::string>> sites_;
  /// By name, and by the offset of the message that holds the chunks.
  std::map<std::pair<std::string_view, std::uint64_t>, std::size_t> segmented_;
};

/// Of tensors that share a site, the last is the one that counts, and keeps it.
void make_sites_unique(Weights& tensors) {
  std::map<std::string, std::size_t> uses;
  for (std::size_t i = tensors.size(); i-- != 0;) {
    std::string& site = tensors[i].site;
    if (const std::size_t later = uses[site]++; later != 0) site += concat("#", later);
  }
}

bool takes_the_name(const Weight& later, const Weight& earlier) {
  const auto precedence = [](const Weight& weight) {
    const auto [depth, graph, is_constant] = weight.rank;
    return std::tuple(!weight.is_for_inference, depth, graph, !is_constant);
  };
  return precedence(later) <= precedence(earlier);
}

/// Leaves each name with one weight, and calls the others by their field paths.
void make_names_unique(Weights& weights) {
  NameTable names;
  std::vector<Weight*> holders;
  for (Weight& weight : weights) {
    const auto [number, is_new] = names.insert(weight.known_as);
    if (is_new) {
      holders.push_back(&weight);
      continue;
    }
    Weight*& holder = holders[number];
    weight.has_namesake = holder->has_namesake = !weight.known_as.empty();
    Weight* loser = takes_the_name(weight, *holder) ? std::exchange(holder, &weight) : &weight;
    loser->keeps_its_name = false;
  }
  for (Weight& weight : weights) {
    if (weight.keeps_its_name && !weight.known_as.empty()) continue;
    weight.path = weight.parts.front().field_path();
  }
}

}  // namespace

bool WeightWalk::next_holder() {
  while (next()) {
    const std::optional<std::string_view> output = constant_output(*this);
    is_at_a_constant_ = output.has_value();
    name_ = output.value_or("");
    if (output) return true;
    if (const auto tensor = message().as<TensorView>()) {
      name_ = tensor->name();
      return true;
    }
    if (lists_ == OperatorLists::leave) continue;
    const AttributeView attribute = message().as<AttributeView>().value_or(AttributeView());
    if (plain_type_of(attribute) == DataType::float32 && !attribute.floats().empty()) return true;
  }
  return false;
}

std::vector<std::int64_t> Weight::dims() const {
  const View& first = parts.front();
  if (const auto attribute = first.as<AttributeView>()) return plain_dims_of(*attribute);
  const auto sparse = first.as<SparseTensorView>();
  const auto dims = sparse ? sparse->dims() : first.as<TensorView>().value_or(TensorView()).dims();
  return {dims.begin(), dims.end()};
}

Weights find_weights(const View& root, const WeightSearch& search) {
  Weights weights = Gatherer(root, search).gather();
  if (search.with_sites) make_sites_unique(weights);
  make_names_unique(weights);
  return weights;
}

std::optional<std::string_view> engine_file_of(const NodeView& node) {
  if (node.op_type() != "EPContext" || node.domain() != "com.microsoft") return std::nullopt;
  const auto is_off = [&](std::string_view name) {
    const std::optional<AttributeView> setting = node.find_attribute(name);
    return setting && setting->i() == 0;
  };
  const std::optional<AttributeView> context = node.find_attribute("ep_cache_context");
  if (!is_off("embed_mode") || is_off("main_context") || !context || context->s().empty()) {
    return std::nullopt;
  }
  return context->s();
}

std::uint64_t constant_list_size(const NodeView& node) noexcept {
  if (!is_constant(node)) return 0;
  std::uint64_t size = 0;
  for (const AttributeView value : node.attribute())
    size += value.floats_size() + value.ints_size();
  return size;
}

}  // namespace onnxmap::detail
