#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxmap/function.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/node.hpp"
#include "schema/domains.hpp"
#include "schema/tensor_type.hpp"
#include "views/access.hpp"
#include "views/name_table.hpp"
#include "views/subgraphs.hpp"

// The `find_` calls. Each says which names an element goes by, as `names(element, report)`.
namespace onnxmap {

namespace {

using detail::NameTable;
using detail::Topic;

/// Null where scanning is as cheap, or memory ran out.
template <class T, class Names>
const NameTable* index_for(const List<T>& list, Topic topic, Names names) noexcept {
  constexpr std::size_t few = 16;
  const detail::ListSite site = detail::Access::site(list);
  const bool small = !detail::is_large(site.parent);
  // A few nodes may still have any number of names between them.
  if (small || list.empty() || (topic == Topic::names && list.size() <= few)) return nullptr;

  const detail::Source& source = *site.parent.source;
  const detail::MemoKey key(site.parent, topic, site.field);
  if (const auto* known = source.memo().find<NameTable>(key)) return known;
  const auto build = [&] {
    NameTable index(list.size());
    std::size_t position = 0;
    for (const T element : list) {
      names(element, [&](std::string_view name) { index.add(name, position); });
      ++position;
    }
    index.seal();
    return index;
  };
  const NameTable* built = nullptr;
  const auto keep = [&] { built = source.memo().find_or_build<NameTable>(key, build); };
  source.payloads().run_alone(std::cref(keep));
  return built;
}

template <class T, class Names>
bool goes_by(const T& element, std::string_view wanted, Names names) {
  bool matches = false;
  names(element, [&](std::string_view name) { matches = matches || name == wanted; });
  return matches;
}

template <class T, class Names>
std::optional<T> find_last(const List<T>& list, Topic topic, std::string_view wanted,
                           Names names) noexcept {
  std::optional<std::size_t> found;
  if (const NameTable* index = index_for(list, topic, names)) {
    index->visit(wanted, [&](std::size_t position) {
      found = position;
      return false;
    });
  } else {
    std::size_t position = 0;
    for (const T element : list) {
      if (goes_by(element, wanted, names)) found = position;
      ++position;
    }
  }
  if (!found) return std::nullopt;
  return list[*found];
}

/// In order, and each once.
template <class T, class Names>
std::vector<T> find_all(const List<T>& list, Topic topic, std::string_view wanted, Names names) {
  std::vector<T> found;
  const NameTable* index = index_for(list, topic, names);
  if (index == nullptr) {
    for (const T each : list) {
      if (goes_by(each, wanted, names)) found.push_back(each);
    }
    return found;
  }
  std::optional<std::size_t> previous;
  index->visit(wanted, [&](std::size_t position) {
    if (position != previous) found.push_back(list[position]);
    previous = position;
    return true;
  });
  std::ranges::reverse(found);
  return found;
}

constexpr auto own_name = [](const auto& element, auto report) { report(element.name()); };

std::optional<OperatorSetIdView> find_import(const List<OperatorSetIdView>& imports,
                                             std::string_view domain) noexcept {
  return find_last(imports, Topic::names, schema::custom_domain(domain),
                   [](const OperatorSetIdView& each, auto report) {
                     report(schema::custom_domain(each.domain()));
                   });
}

/// Writers leave empty types where inference gave up.
bool states_a_type(const TypeView& type) noexcept {
  if (type.has_tensor_type()) return type.tensor_type().elem_type() != DataType::undefined;
  return type.has_sequence_type() || type.has_map_type() || type.has_optional_type() ||
         type.has_sparse_tensor_type() || type.has_opaque_type();
}

/// It is made once, and kept with the tensor's document. Nothing if memory ran out.
std::optional<TypeView> type_of(const TensorView& elements,
                                const List<std::int64_t>& dims) noexcept {
  if (!elements.exists()) return std::nullopt;
  using Encoded = std::shared_ptr<const detail::Source>;
  const detail::Extent& tensor = detail::Access::extent(elements);
  const Encoded* type = tensor.source->memo().find_or_build<Encoded>({tensor, Topic::type}, [&] {
    const std::vector<schema::Dimension> shape(dims.begin(), dims.end());
    return tensor.source->source_for(schema::encode_tensor_type(elements.data_type(), shape),
                                     MessageType::type);
  });
  return type != nullptr ? std::optional(TypeView((*type)->root())) : std::nullopt;
}

constexpr auto names_read = [](const NodeView& node, auto report) {
  detail::for_each_name_read(node, report);
};

}  // namespace

std::optional<AttributeView> NodeView::find_attribute(std::string_view name) const noexcept {
  return find_last(attribute(), Topic::names, name, own_name);
}

GraphView ModelView::find_graph() const noexcept {
  const auto found = get<GraphView>("graph");
  if (found.exists()) extent().source->remember_main_graph(found);
  return found;
}

std::optional<OperatorSetIdView> ModelView::find_opset(std::string_view domain) const noexcept {
  return find_import(opset_import(), domain);
}

std::optional<OperatorSetIdView> FunctionView::find_opset(std::string_view domain) const noexcept {
  return find_import(opset_import(), domain);
}

std::optional<TensorView> GraphView::find_initializer(std::string_view name) const noexcept {
  return find_last(initializer(), Topic::names, name, own_name);
}

std::optional<SparseTensorView> GraphView::find_sparse_initializer(
    std::string_view name) const noexcept {
  return find_last(sparse_initializer(), Topic::names, name,
                   [](const SparseTensorView& each, auto report) { report(each.values().name()); });
}

std::optional<NodeView> GraphView::find_producer(std::string_view value) const noexcept {
  if (value.empty()) return std::nullopt;  // An omitted optional is no value.
  return find_last(node(), Topic::producers, value, [](const NodeView& each, auto report) {
    for (const std::string_view name : each.output()) report(name);
  });
}

std::vector<NodeView> GraphView::find_consumers(std::string_view value) const {
  if (value.empty()) return {};
  return find_all(node(), Topic::consumers, value, names_read);
}

std::vector<TensorView> detail::initializers_named(const GraphView& graph, std::string_view name) {
  return find_all(graph.initializer(), Topic::names, name, own_name);
}

std::optional<TypeView> GraphView::find_type(std::string_view value) const noexcept {
  for (const List<ValueInfoView>& list : {input(), output(), value_info()}) {
    const std::optional<ValueInfoView> info = find_last(list, Topic::names, value, own_name);
    if (info && states_a_type(info->type())) return info->type();
  }
  if (const auto dense = find_initializer(value)) return type_of(*dense, dense->dims());
  const std::optional<SparseTensorView> sparse = find_sparse_initializer(value);
  return sparse ? type_of(sparse->values(), sparse->dims()) : std::nullopt;
}

std::vector<ValueInfoView> GraphView::required_inputs() const {
  std::vector<ValueInfoView> required;
  for (const ValueInfoView each : input()) {
    if (!find_initializer(each.name()) && !find_sparse_initializer(each.name())) {
      required.push_back(each);
    }
  }
  return required;
}

}  // namespace onnxmap
