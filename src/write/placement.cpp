#include "write/placement.hpp"

#include <set>
#include <span>
#include <string_view>
#include <unordered_set>

#include "onnxmap/weight_stream.hpp"
#include "tensor/place.hpp"

namespace onnxmap::write {

namespace {

/// Finds the tensors whose external data `onnx` and ONNX Runtime would load. They pass over sparse
/// tensors, training graphs, and a function's defaults and initializers.
class ReaderReach {
 public:
  explicit ReaderReach(const Model& model) {
    visit(model.graph(), false);
    for (const FunctionView function : model.functions()) visit(function.node(), true);
  }

  bool covers(const FoundTensor& found) const {
    return visited_.contains(found.tensor) && !read_by_inference_.contains(found.name);
  }

 private:
  void visit(const GraphView& graph, bool in_function) {
    if (!in_function) {
      for (const TensorView tensor : graph.initializer()) visited_.insert(tensor);
    }
    visit(graph.node(), in_function);
  }

  void visit(const List<NodeView>& nodes, bool in_function) {
    for (const NodeView node : nodes) {
      // Other inputs that inference reads have a value or two an axis, and so are small.
      const std::string_view op = node.op_type();
      if (op == "Split" || op == "SplitToSequence") read_by_inference(node.input(1));
      if (op == "OneHot") read_by_inference(node.input(0));
      for (const AttributeView attribute : node.attribute()) visit(attribute, in_function);
    }
  }

  void visit(const AttributeView& attribute, bool in_function) {
    if (attribute.has_t()) visited_.insert(attribute.t());
    for (const TensorView tensor : attribute.tensors()) visited_.insert(tensor);
    if (attribute.type() == AttributeType::graph) visit(attribute.g(), in_function);
    if (attribute.type() == AttributeType::graphs) {
      for (const GraphView graph : attribute.graphs()) visit(graph, in_function);
    }
  }

  void read_by_inference(std::string_view name) {
    if (!name.empty()) read_by_inference_.insert(name);
  }

  std::unordered_set<View> visited_;
  std::set<std::string_view> read_by_inference_;
};

/// Only decoding shows whether a list has as many entries as its shape needs.
void try_decoding(std::vector<Placement>& placements) {
  std::vector<Placement*> encoded;
  std::vector<View> tensors;
  for (Placement& placement : placements) {
    if (!placement.readable || placement.in_place) continue;
    encoded.push_back(&placement);
    tensors.push_back(placement.tensor);
  }
  WeightStream weights{std::span<const View>(tensors)};
  for (const Result<WeightChunk>& chunk : weights) {
    if (chunk) continue;
    Placement& failed = *encoded[weights.position()];
    failed.readable = failed.may_be_external = false;
  }
}

}  // namespace

Result<std::vector<Placement>> survey_tensors(const Model& model, bool decodes) {
  const ReaderReach reach(model);
  std::vector<Placement> placements;
  for (const FoundTensor& found : model.all_tensors()) {
    Placement& placement = placements.emplace_back(Placement{found.tensor});
    const Result<detail::Place> place = detail::place_of(found.tensor);
    if (!place && found.tensor.storage() == Storage::external) return place.error();
    if (!place) continue;
    // Opening a small data file has looked at its start.
    if (place->file != nullptr && place->region->bytes().size() <= least_external_size) {
      place->region->release(place->region->bytes());
    }
    placement.size = place->layout.size;
    placement.readable = true;
    placement.in_place = place->in_place;
    placement.may_be_external = placement.size >= least_external_size && reach.covers(found);
  }
  if (decodes) try_decoding(placements);
  if (const std::optional<Error> damage = model.damage()) return *damage;
  return placements;
}

}  // namespace onnxmap::write
