#include "diff/matching.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "onnxmap/model_view.hpp"
#include "print/wording.hpp"
#include "schema/domains.hpp"
#include "views/access.hpp"

namespace onnxmap::diffing {

namespace {

/// An empty key matches nothing.
using Key = std::string (*)(const View& element);

NodeView node_of(const View& view) { return view.as<NodeView>().value_or(NodeView()); }

std::string key_from(std::string_view op, const List<std::string_view>& names) {
  std::string key(op);
  for (const std::string_view name : names) key.append(1, '\0').append(name);
  return key;
}

/// From the surest sign that two nodes are the same to the weakest. An edit to a graph seldom
/// changes a node's outputs, name and inputs all at once.
constexpr Key node_keys[] = {
    [](const View& view) {
      const NodeView node = node_of(view);
      return key_from(node.op_type(), node.output()) + '.';
    },
    [](const View& view) {
      const NodeView node = node_of(view);
      return std::string(node.name().empty() ? "" : node.op_type()).append(node.name());
    },
    [](const View& view) {
      const NodeView node = node_of(view);
      return node.input().empty() ? std::string() : key_from(node.op_type(), node.input());
    },
    [](const View& view) { return key_from("", node_of(view).output()); },
};
constexpr Key label_keys[] = {[](const View& view) { return label_of(view) + '.'; }};

std::string key_of(const View& element, Key key) {
  detail::note_place(element);
  return key(element);
}

class Matcher {
 public:
  Matcher(std::span<const View> before, std::span<const View> after)
      : before_(before), after_(after), partners_(before.size(), unmatched), taken_(after.size()) {}

  /// Most of two similar lists is settled this way, with no table.
  void match_ends(Key key) {
    const std::size_t shorter = std::min(before_.size(), after_.size());
    std::size_t done = 0;
    for (; done < shorter && key_of(before_[done], key) == key_of(after_[done], key); ++done)
      pair(done, done);
    for (std::size_t i = before_.size(), j = after_.size();
         done < shorter && key_of(before_[--i], key) == key_of(after_[--j], key); ++done) {
      pair(i, j);
    }
  }

  /// Elements that share a key pair up in order.
  void match_rest(Key key) {
    std::multimap<std::string, std::size_t> free;
    for (std::size_t j = 0; j < after_.size(); ++j) {
      if (!taken_[j]) free.emplace(key_of(after_[j], key), j);
    }
    free.erase("");
    for (std::size_t i = 0; i < before_.size() && !free.empty(); ++i) {
      if (partners_[i] != unmatched) continue;
      const std::string wanted = key_of(before_[i], key);
      const auto found = free.lower_bound(wanted);
      if (found == free.end() || found->first != wanted) continue;
      pair(i, found->second);
      free.erase(found);
    }
  }

  void pair(std::size_t i, std::size_t j) {
    partners_[i] = j;
    taken_[j] = true;
  }

  std::vector<std::size_t> partners() && { return std::move(partners_); }

 private:
  std::span<const View> before_;
  std::span<const View> after_;
  std::vector<std::size_t> partners_;
  std::vector<bool> taken_;
};

}  // namespace

bool is_named_list(Field list) {
  using enum MessageType;
  switch (list.message_type().value_or(model)) {
    case tensor:
    case sparse_tensor: return list.owner() == graph;
    case node:
    case attribute:
    case value_info:
    case function:
    case string_string_entry:
    case operator_set_id:
    case tensor_annotation:
    case device_configuration: return true;
    default: return false;
  }
}

bool order_matters(Field list) {
  return list.name() == "node" || list.name() == "input" || list.name() == "output";
}

std::string label_of(const View& element) {
  if (const auto node = element.as<NodeView>()) {
    return std::string(node->name().empty() ? node->output(0) : node->name());
  }
  if (const auto function = element.as<FunctionView>()) {
    return printing::operator_text(function->domain(), function->name(), function->overload());
  }
  if (const auto opset = element.as<OperatorSetIdView>()) {
    return std::string(schema::named_domain(opset->domain()));
  }
  if (const auto sparse = element.as<SparseTensorView>()) return label_of(sparse->values());
  for (const std::string_view name : {"name", "key", "tensor_name"}) {
    if (const std::optional<Field> field = find_field(element.message_type(), name)) {
      return std::string(MessageView(element).get<std::string_view>(*field));
    }
  }
  return {};
}

std::vector<std::size_t> match(Field list, std::span<const View> before,
                               std::span<const View> after) {
  Matcher matcher(before, after);
  if (is_named_list(list)) {
    std::span<const Key> keys = label_keys;
    if (list.message_type() == MessageType::node) keys = node_keys;
    matcher.match_ends(keys.front());
    for (const Key key : keys) matcher.match_rest(key);
  } else {
    for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) matcher.pair(i, i);
  }
  return std::move(matcher).partners();
}

}  // namespace onnxmap::diffing
