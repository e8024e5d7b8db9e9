#include "write/placement.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <unordered_set>

#include "base/try.hpp"
#include "onnxmap/elements.hpp"
#include "onnxmap/weight_stream.hpp"
#include "open/input.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"
#include "views/walk.hpp"

namespace onnxmap::write {

namespace {

/// Smaller tensors are not worth moving, and shape inference reads many of them.
constexpr std::uint64_t least_external_size = 1024;
/// A larger tensor that is external already stays so, lest the model outgrow protobuf's limit.
constexpr std::uint64_t largest_size_to_bring_back = std::uint64_t{1} << 20U;

bool is_integer_vector(const TensorView& tensor) {
  const DataType type = tensor.data_type();
  const auto long_axes = std::ranges::count_if(tensor.dims(), [](auto dim) { return dim > 1; });
  return (type == DataType::int32 || type == DataType::int64) && long_axes <= 1;
}

template <class T>
bool has_negative_element(const View& tensor) {
  for (const Result<WeightChunk>& chunk : WeightStream(tensor, {.window = std::size_t{1} << 20U})) {
    if (!chunk) return false;
    const Elements<T> elements(chunk->bytes, chunk->bytes.size() / sizeof(T));
    if (std::ranges::any_of(elements, [](T element) { return element < 0; })) return true;
  }
  return false;
}

/// What `onnx` and ONNX Runtime do with a model's tensors.
class OtherReaders {
 public:
  explicit OtherReaders(const Model& model) {
    visit(model.graph(), model.find_opset(""));
    for (const FunctionView function : model.functions()) visit(function, function.find_opset(""));
  }

  /// Whether `onnx` and ONNX Runtime would read it from a data file. They do for initializers
  /// outside functions, and for the values of Constants. They pass over sparse tensors, training
  /// graphs and a function's defaults, and each operator reads its other attributes in its own way.
  bool load_external_data_of(const TensorView& tensor) const { return loaded_.contains(tensor); }

  /// Shape inference cannot read external data. Functions, subgraphs and optimizers can bring any
  /// tensor to any operator, so this goes by what the tensor is, and not by who takes it.
  bool may_infer_shapes_from(const TensorView& tensor, const View& holder) const {
    if (is_integer_vector(tensor)) return true;
    if (!has_early_one_hot_) return false;
    switch (tensor.data_type()) {
      case DataType::int32: return !has_negative_element<std::int32_t>(holder);
      case DataType::int64: return !has_negative_element<std::int64_t>(holder);
      case DataType::float32: return !has_negative_element<float>(holder);
      case DataType::float64: return !has_negative_element<double>(holder);
      default: return false;
    }
  }

 private:
  /// `onnx` goes by the declared type, and would not look in any other, nor in a default.
  static bool is_looked_into(const AttributeView& attribute, detail::PathStep step) {
    if (step.field->name == "attribute_proto") return false;
    if (!attribute.has_g()) return attribute.type() == AttributeType::graphs;
    return attribute.type() == AttributeType::graph && attribute.graphs().empty();
  }

  /// The main graph, or a function.
  void visit(const View& root, const std::optional<OperatorSetIdView>& opset) {
    using enum MessageType;
    const bool is_early = !opset || opset->version() < 11;
    for (detail::Walk walk(root, detail::set_of(graph, node, attribute)); walk.next();) {
      const MessageView& found = walk.message();
      if (const auto each = found.as<NodeView>()) {
        if (const auto value = each->find_constant_value()) loaded_.insert(*value);
        has_early_one_hot_ |= is_early && each->op_type() == "OneHot";
      } else if (const auto setting = found.as<AttributeView>()) {
        if (!is_looked_into(*setting, walk.levels().back().step)) walk.skip();
      } else if (const auto body = found.as<GraphView>(); body && root.message_type() == graph) {
        for (const TensorView initializer : body->initializer()) {
          detail::note_place(initializer);
          loaded_.insert(initializer);
        }
      }
    }
  }

  std::unordered_set<View> loaded_;
  /// Before opset 11, inference reads OneHot's indices, of any shape, and refuses a negative one.
  bool has_early_one_hot_ = false;
};

/// With its data and what can be told of that, but nothing yet of where it may go.
Result<Placement> find_data(const TensorView& tensor, const Supplies& supplies,
                            bool allows_missing_data) {
  Placement placement{tensor, {tensor}};
  if (const auto supply = supplies.find(tensor); supply != supplies.end()) {
    if (const auto* producer = std::get_if<Producer>(&supply->second)) {
      ONNXMAP_TRY_SET(const std::uint64_t size, tensor.byte_size());
      return Placement{tensor, {View(), size, producer}, true};
    }
    placement.data.tensor = std::get<View>(supply->second);
  }
  const TensorView holder = placement.data.tensor.as<TensorView>().value_or(TensorView());
  const Result<detail::Place> place = detail::place_of(holder);
  if (!place) {
    const bool is_external = holder.storage() == Storage::external;
    if ((is_external ? !allows_missing_data : placement.is_supplied()) ||
        detail::is_failed_read(holder, place.error())) {
      return place.error();
    }
    placement.data.size = holder.byte_size().value_or(0);
    return placement;
  }
  // A small data file was read on opening, to see whether it is a Git LFS pointer.
  if (place->file != nullptr &&
      detail::region_of(*place).bytes().size() <= detail::largest_pointer) {
    detail::region_of(*place).release(detail::region_of(*place).bytes());
  }
  placement.data.size = place->layout.size;
  placement.readable = true;
  placement.needs_decoding = place->needs_decoding;
  return placement;
}

void decide_where(Placement& placement, const TensorView& tensor, const OtherReaders& readers) {
  const auto& [holder, size, producer] = placement.data;
  const bool is_outside =
      producer != nullptr ||
      holder.as<TensorView>().value_or(TensorView()).storage() == Storage::external;
  if (!placement.readable) {
    placement.may_be_left_out = is_outside;
    return;
  }
  const bool is_large = size > largest_size_to_bring_back;
  const bool is_loaded = readers.load_external_data_of(tensor);
  placement.needed_in_model =
      size < least_external_size ||
      (!(is_outside && is_large) && readers.may_infer_shapes_from(tensor, holder));
  placement.may_be_external = !placement.needed_in_model && is_loaded;
  placement.may_be_left_out = (is_loaded || is_outside) && (is_large || !placement.needed_in_model);
}

/// Only decoding shows whether a list has as many entries as its shape needs.
Result<void> try_decoding(std::vector<Placement>& placements) {
  std::vector<Placement*> encoded;
  std::vector<View> tensors;
  for (Placement& placement : placements) {
    if (!placement.needs_decoding || placement.is_supplied()) continue;
    encoded.push_back(&placement);
    tensors.push_back(placement.tensor);
  }
  WeightStream weights{std::span<const View>(tensors)};
  for (const Result<WeightChunk>& chunk : weights) {
    if (chunk) continue;
    Placement& failed = *encoded[weights.position()];
    if (detail::is_failed_read(failed.tensor, chunk.error())) return chunk.error();
    failed.readable = failed.may_be_external = failed.may_be_left_out = false;
  }
  return {};
}

}  // namespace

bool belongs_to_the_structure(const TensorView& tensor) {
  const std::uint64_t size = tensor.byte_size().value_or(0);
  return size < least_external_size ||
         (size <= largest_size_to_bring_back && is_integer_vector(tensor));
}

Result<std::vector<Placement>> survey_tensors(const Model& model, const Supplies& supplies,
                                              const SurveyOptions& options) {
  const OtherReaders readers(model);
  std::vector<Placement> placements;
  for (const FoundTensor& found : model.all_tensors()) {
    ONNXMAP_TRY_SET(Placement placement,
                    find_data(found.tensor, supplies, options.allows_missing_data));
    decide_where(placement, found.tensor, readers);
    placements.push_back(placement);
  }
  if (options.decodes) ONNXMAP_TRY(try_decoding(placements));
  if (const std::optional<Error> damage = model.damage()) return *damage;
  return placements;
}

}  // namespace onnxmap::write
