#include "write/session_model.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "platform/guarded_mapping.hpp"
#include "schema/encoder.hpp"
#include "views/walk.hpp"
#include "write/edits.hpp"
#include "write/output.hpp"
#include "write/placement.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

using schema::Encoder;

/// Each input adds to the time of every run, and fusions need the small weights to be constants.
constexpr std::uint64_t least_input_size = std::uint64_t{64} << 10U;

/// An initializer, or a Constant's value.
struct NamedWeight {
  View graph;
  View owner;  ///< The tensor itself, or the node.
  std::string_view name;
};

/// Those of the main graph and its subgraphs, by their tensors. The value of an initializer that
/// is a subgraph's input too may come from outside, so that one is left out.
std::unordered_map<View, NamedWeight> named_weights_of(const Model& model) {
  std::unordered_map<View, NamedWeight> weights;
  detail::for_each_within<GraphView>(model.graph(), [&](const GraphView& graph) {
    std::set<std::string_view> inputs;
    if (View(graph) != View(model.graph())) {
      for (const ValueInfoView input : graph.input()) inputs.insert(input.name());
    }
    for (const TensorView tensor : graph.initializer()) {
      if (inputs.contains(tensor.name())) continue;
      weights.emplace(tensor, NamedWeight{graph, tensor, tensor.name()});
    }
    for (const NodeView node : graph.node()) {
      if (const auto value = node.find_constant_value()) {
        weights.emplace(*value, NamedWeight{graph, node, node.output(0)});
      }
    }
  });
  return weights;
}

/// The values that must not become inputs: those that a caller can override or ask for, and scales,
/// without which a quantized operator is not fused and gives other results.
std::set<std::string_view> names_to_keep_constant(const Model& model) {
  std::set<std::string_view> names;
  const GraphView graph = model.graph();
  for (const ValueInfoView output : graph.output()) names.insert(output.name());
  if (model.ir_version() >= 4) {
    for (const ValueInfoView input : graph.input()) names.insert(input.name());
  }
  detail::for_each_within<NodeView>(graph, [&](const NodeView& node) {
    if (node.op_type() != "DequantizeLinear") return;
    for (const std::string_view input : node.input()) names.insert(input);
  });
  return names;
}

std::string encode_input(std::string_view name, const TensorView& tensor) {
  Encoder shape(MessageType::tensor_shape);
  for (const std::int64_t size : tensor.dims()) {
    shape.add("dim", Encoder(MessageType::dimension).add("dim_value", size).bytes);
  }
  Encoder kind(MessageType::tensor_type);
  kind.add("elem_type", tensor.data_type()).add("shape", shape.bytes);
  const Encoder type = Encoder(MessageType::type).add("tensor_type", kind.bytes);
  return Encoder(MessageType::value_info).add("name", name).add("type", type.bytes).bytes;
}

/// Its location is its name.
std::string encode_initializer(std::string_view name, const TensorView& tensor) {
  Encoder made(MessageType::tensor);
  for (const std::int64_t size : tensor.dims()) made.add("dims", size);
  return made.add("data_type", tensor.data_type())
      .add("name", name)
      .add("external_data", "location", name)
      .add("data_location", DataLocation::external)
      .bytes;
}

/// What it is given must outlive it.
class SessionLayout {
 public:
  SessionLayout(const Model& model, const SessionModelOptions& options)
      : graph_(model.graph()), options_(options), named_(named_weights_of(model)), edits_(model) {
    if (options.makes_inputs) constants_ = names_to_keep_constant(model);
    for (const ValueInfoView input : graph_.input()) inputs_.insert(input.name());
  }

  void place(const Placement& placement) {
    const auto named = named_.find(placement.tensor);
    const bool can_leave =
        named != named_.end() && placement.may_be_external && !placement.needs_decoding;
    if (can_leave && named->second.graph == View(graph_)) {
      take_from_the_main_graph(placement, named->second);
    } else if (can_leave && options_.empties_subgraphs) {
      take_from_a_subgraph(placement, named->second);
    } else if (is_elsewhere(placement)) {
      store_raw(edits_, placement);
    }
  }

  const Edits& edits() const noexcept { return edits_; }
  const std::vector<SessionWeight>& weights() const noexcept { return weights_; }

 private:
  std::string new_name() const {
    return detail::concat("onnxmap-", options_.tag, "-", weights_.size());
  }

  bool becomes_an_input(const Placement& placement, std::string_view name) const {
    const DataType type = as_tensor(placement.tensor).data_type();
    const bool holds_floats = type == DataType::float32 || type == DataType::float16 ||
                              type == DataType::bfloat16 || type == DataType::float64;
    return options_.makes_inputs && holds_floats && placement.data.size >= least_input_size &&
           !constants_.contains(name);
  }

  void take_from_the_main_graph(const Placement& placement, const NamedWeight& weight) {
    const TensorView tensor = as_tensor(placement.tensor);
    if (becomes_an_input(placement, weight.name)) {
      edits_.drop(weight.owner);
      if (inputs_.insert(weight.name).second) {
        edits_.add_plain(graph_, "input", encode_input(weight.name, tensor));
      }
      weights_.push_back({tensor, std::string(weight.name), true});
    } else {
      weights_.push_back({tensor, new_name(), false});
      store_external(edits_, tensor, {weights_.back().name, 0, placement.data.size});
    }
  }

  /// It gets a name that hides no other, and an Identity gives the subgraph the old one.
  void take_from_a_subgraph(const Placement& placement, const NamedWeight& weight) {
    const TensorView tensor = as_tensor(placement.tensor);
    const std::string name = new_name();
    const bool is_input = becomes_an_input(placement, weight.name);
    if (is_input) {
      edits_.add_plain(graph_, "input", encode_input(name, tensor));
    } else {
      edits_.add_plain(graph_, "initializer", encode_initializer(name, tensor));
    }
    weights_.push_back({tensor, name, is_input});

    Encoder identity(MessageType::node);
    identity.add("input", name).add("output", weight.name).add("op_type", "Identity");
    edits_.drop(weight.owner);
    edits_.element(weight.graph, field_named(MessageType::graph, "node"), 0)
        .inserted.emplace_back(Encoder(MessageType::graph).add("node", identity.bytes).bytes);
  }

  GraphView graph_;
  const SessionModelOptions& options_;
  std::unordered_map<View, NamedWeight> named_;
  std::set<std::string_view> constants_;
  std::set<std::string_view> inputs_;

  Edits edits_;
  std::vector<SessionWeight> weights_;
};

}  // namespace

Result<SessionModel> make_session_model(const Model& source, const SessionModelOptions& options) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY(require_sound(source));
  ONNXMAP_TRY_SET(const auto placements, survey_tensors(source, {}, {}));
  SessionLayout layout(source, options);
  for (const Placement& placement : placements) layout.place(placement);

  ONNXMAP_TRY_SET(const Plan plan, splice(layout.edits(), source.view()));
  if (plan.size() <= detail::largest_protobuf) {
    ONNXMAP_TRY_SET(std::vector<std::byte> structure, serialize(layout.edits()));
    return SessionModel{std::move(structure), layout.weights()};
  }
  if (!options.empties_subgraphs) {
    return make_session_model(source, {options.tag, true, options.makes_inputs});
  }
  return Error(ErrorCode::limit_exceeded,
               detail::concat("the model has ", plan.size(),
                              " bytes without the weights that ONNX Runtime can take apart from "
                              "it, and that cannot open one of 2 GiB or more"));
}

}  // namespace onnxmap::write
