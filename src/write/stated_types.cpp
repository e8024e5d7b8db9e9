#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "open/input.hpp"
#include "tensor/shape.hpp"
#include "views/walk.hpp"
#include "write/changes.hpp"

namespace onnxmap::write {

namespace {

using SymbolSizes = std::map<std::string, std::int64_t>;

struct Contradiction {
  std::string_view name;
  std::string how;  ///< Without the name, which a tool may have changed.
};

/// What the statement has that the tensor does not, or nothing if they agree.
std::optional<std::string> disagreement(const TypeView& type, const TensorView& tensor,
                                        const SymbolSizes& sizes) {
  if (!type.has_tensor_type()) return std::nullopt;
  const auto stated = type.tensor_type();
  if (stated.elem_type() != DataType::undefined && stated.elem_type() != tensor.data_type()) {
    return "the type " + detail::type_text(stated.elem_type());
  }
  if (!stated.has_shape()) return std::nullopt;
  if (stated.shape().dim_size() != tensor.dims_size()) {
    return detail::concat("the rank ", stated.shape().dim_size());
  }
  std::size_t axis = 0;
  for (const auto dim : stated.shape().dim()) {
    const auto fixed = dim.has_dim_param() ? sizes.find(std::string(dim.dim_param())) : sizes.end();
    const bool is_fixed = fixed != sizes.end();
    const std::int64_t size = is_fixed ? fixed->second : dim.dim_value();
    // Some exporters write -1 for a size that is not known.
    if ((is_fixed || dim.has_dim_value()) && size >= 0 && size != tensor.dims(axis)) {
      return detail::concat("the size ", size, " for axis ", axis);
    }
    ++axis;
  }
  return std::nullopt;
}

void add_contradictions(const GraphView& graph, const SymbolSizes& sizes,
                        std::vector<Contradiction>& found) {
  std::map<std::string_view, View> weights;
  for (const TensorView tensor : graph.initializer())
    weights.insert_or_assign(tensor.name(), tensor);
  for (const NodeView node : graph.node()) {
    if (const auto value = node.find_constant_value())
      weights.insert_or_assign(node.output(0), *value);
  }
  for (const List<ValueInfoView>& infos : {graph.input(), graph.value_info(), graph.output()}) {
    for (const ValueInfoView info : infos) {
      const auto weight = weights.find(info.name());
      if (weight == weights.end()) continue;
      const TensorView tensor = weight->second.as<TensorView>().value_or(TensorView());
      if (const auto stated = disagreement(info.type(), tensor, sizes)) {
        found.push_back({info.name(), detail::concat(" is ", detail::type_and_shape(tensor),
                                                     ", but the graph states ", *stated)});
      }
    }
  }
}

std::vector<Contradiction> contradictions_in(const View& root, const SymbolSizes& sizes) {
  std::vector<Contradiction> found;
  detail::for_each_within<GraphView>(
      root, [&](const GraphView& graph) { add_contradictions(graph, sizes, found); });
  return found;
}

}  // namespace

Result<void> require_no_new_contradiction(const Model& model, const Document& source,
                                          const SymbolSizes& sizes) {
  if (sizes.empty() && detail::is_part_of(model.view(), source)) return {};
  const std::vector<Contradiction> now = contradictions_in(model.view(), sizes);
  if (now.empty()) return {};

  const std::vector<Contradiction> before = contradictions_in(source.view(), {});
  std::set<std::string_view> old;
  for (const Contradiction& each : before) old.insert(each.how);
  for (const Contradiction& each : now) {
    if (old.contains(each.how)) continue;
    return Error(ErrorCode::type_mismatch,
                 detail::concat("the weight ", detail::quote(each.name), each.how,
                                "; give a weight that fits, or change what the graph states"));
  }
  return {};
}

}  // namespace onnxmap::write
