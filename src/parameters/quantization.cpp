#include "parameters/quantization.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "schema/element_types.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::detail {

namespace {

/// Which axis a list of scales goes along.
enum class Channels : std::uint8_t { none, first, last, outputs_of_gemm, gates };

/// Where an operator takes a quantized input.
struct QuantizedInput {
  std::string_view op;
  std::size_t codes;
  std::size_t scales;
  std::size_t zero_points;
  Channels channels = Channels::none;
};

constexpr auto quantized_inputs = std::to_array<QuantizedInput>({
    {"QLinearMatMul", 0, 1, 2},
    {"QLinearMatMul", 3, 4, 5, Channels::last},
    {"QLinearConv", 0, 1, 2},
    {"QLinearConv", 3, 4, 5, Channels::first},
    {"QGemm", 0, 1, 2},
    {"QGemm", 3, 4, 5, Channels::outputs_of_gemm},
    {"QLinearAdd", 0, 1, 2},
    {"QLinearAdd", 3, 4, 5},
    {"QLinearMul", 0, 1, 2},
    {"QLinearMul", 3, 4, 5},
    {"QLinearWhere", 1, 2, 3},
    {"QLinearWhere", 4, 5, 6},
    {"DynamicQuantizeMatMul", 1, 2, 3, Channels::last},
    {"MatMulIntegerToFloat", 1, 3, 5, Channels::last},
    {"QAttention", 1, 4, 7, Channels::last},
    {"QEmbedLayerNormalization", 2, 8, 13},
    {"QEmbedLayerNormalization", 3, 9, 14},
    {"QEmbedLayerNormalization", 4, 10, 15},
    {"QEmbedLayerNormalization", 5, 11, 16},
    {"QEmbedLayerNormalization", 6, 12, 17},
    {"DynamicQuantizeLSTM", 1, 8, 9, Channels::gates},
    {"DynamicQuantizeLSTM", 2, 10, 11, Channels::gates},
});

/// MatMulBnb4's two types, FP4 and NF4.
constexpr std::array<std::array<float, 16>, 2> bnb4_tables{{
    {0.0F, 1.0F / 192, 2.0F / 3, 1.0F, 1.0F / 3, 0.5F, 1.0F / 6, 0.25F, -0.0F, -1.0F / 192,
     -2.0F / 3, -1.0F, -1.0F / 3, -0.5F, -1.0F / 6, -0.25F},
    {-1.0F, -0.6961928009986877F, -0.5250730514526367F, -0.39491748809814453F,
     -0.28444138169288635F, -0.18477343022823334F, -0.09105003625154495F, 0.0F,
     0.07958029955625534F, 0.16093020141124725F, 0.24611230194568634F, 0.33791524171829224F,
     0.44070982933044434F, 0.5626170039176941F, 0.7229568362236023F, 1.0F},
}};

/// No real dimension or block is longer, and sums and small multiples of these cannot overflow.
constexpr std::int64_t longest_axis = std::int64_t{1} << 48U;

bool is_a_length(std::int64_t length) { return length > 0 && length <= longest_axis; }
std::int64_t blocks_in(std::int64_t length, std::int64_t block) {
  return (length + block - 1) / block;
}

bool is_floating(DataType type) {
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  return spec != nullptr && spec->kind == schema::ElementKind::floating;
}

/// For a row-major array, whose axes of length 1 repeat.
std::vector<std::uint64_t> strides_of(const Dims& dims) {
  std::vector<std::uint64_t> strides(dims.size());
  std::uint64_t stride = 1;
  for (std::size_t axis = dims.size(); axis-- != 0;) {
    strides[axis] = dims[axis] == 1 ? 0 : stride;
    stride *= static_cast<std::uint64_t>(dims[axis]);
  }
  return strides;
}

/// Works out the rule that one reader applies.
class RuleFinder {
 public:
  RuleFinder(const Use& use, const Weights& weights, const Uses& uses)
      : use_(use), node_(use.node()), weights_(weights), uses_(uses) {}

  enum class Outcome : std::uint8_t { not_asked, unknown, found };

  Outcome find() {
    const std::optional<bool> fits = apply_operator();
    if (!fits) return Outcome::not_asked;
    return *fits && is_sound_ && gives_floats() ? Outcome::found : Outcome::unknown;
  }

  QuantizedWeight take() && { return std::move(found_); }

 private:
  Quantization& rule() { return found_.rule; }
  std::size_t rank() const { return found_.rule.dims.size(); }
  const Weight& weight() const { return weights_[use_.weight]; }
  std::int64_t attribute(std::string_view name, std::int64_t fallback = 0) const {
    return integer_attribute(node_, name, fallback);
  }

  bool gives_floats() const {
    return is_floating(found_.rule.type) && bit_width(found_.rule.type) >= 16;
  }

  /// Nothing if the reader does not dequantize this input.
  std::optional<bool> apply_operator() {
    const std::string_view op = operator_of(node_);
    const std::size_t at = use_.input;
    if (op == "DequantizeLinear" && at == 0) return dequantize_linear();
    if ((op == "MatMulInteger" || op == "ConvInteger") && at < 2) return integer_operator();
    if (op == "MatMulNBits" && at == 1) return use_.is_direct() && matmul_n_bits();
    if (op == "MatMulBnb4" && at == 1) return use_.is_direct() && matmul_bnb4();
    if (op == "GatherBlockQuantized" && at == 0) return use_.is_direct() && gather_blocks();
    if ((op == "QLinearConv" && at == 8) || (op == "QGemm" && at == 6)) return integer_bias();
    if (op == "QLinearConcat" && at % 3 == 2) return listed({op, at, at + 1, at + 2});
    for (const QuantizedInput& input : quantized_inputs) {
      if (input.op == op && input.codes == at) return listed(input);
    }
    return std::nullopt;
  }

  /// Null if the input is omitted. One that is no plain weight spoils the rule.
  const Weight* part(std::string_view value, bool is_gathered = false) {
    if (value.empty()) return nullptr;
    const Route* route = uses_.route_to(value);
    const Weight* found = route != nullptr ? &weights_[route->weight] : nullptr;
    is_sound_ &= found != nullptr && route->weight != use_.weight && !route->is_moved &&
                 !route->is_converted && route->gather.exists() == is_gathered &&
                 is_plain(*found) && !schema::is_complex(found->type);
    if (!is_sound_) return nullptr;
    if (is_gathered) is_sound_ = takes_the_same_rows(route->gather);
    found_.parts.push_back(route->weight);
    return found;
  }

  static bool is_plain(const Weight& weight) {
    constexpr std::size_t most_axes = 64;
    const View& first = weight.parts.front();
    const auto tensor = first.as<TensorView>();
    if (!tensor) return first.message_type() == MessageType::attribute;
    return !tensor->has_segment() && tensor->dims_size() <= most_axes && tensor->element_count();
  }

  static bool holds(const Weight& part, const Dims& dims) {
    const std::optional<std::uint64_t> count = product_of(dims);
    return count && count == product_of(part.dims());
  }

  bool takes_the_same_rows(const View& other) const {
    const NodeView ours = use_.gather.as<NodeView>().value_or(NodeView());
    const NodeView theirs = other.as<NodeView>().value_or(NodeView());
    return ours.input(1) == theirs.input(1) && integer_attribute(theirs, "axis", 0) == 0;
  }

  bool lay_codes(Dims dims, unsigned packed_bits = 0) {
    if (!is_plain(weight()) || !product_of(dims)) return false;
    if (std::ranges::any_of(dims, [](std::int64_t dim) { return dim > longest_axis; }))
      return false;
    rule().codes = {weight().parts.front(), strides_of(dims), packed_bits};
    rule().blocks.assign(dims.size(), 1);
    rule().dims = std::move(dims);
    return true;
  }

  /// `grid` has the number of blocks along each axis. Either part may be a single number.
  bool lay_scales(const Weight* scales, const Weight* zero_points, const Dims& grid) {
    if (scales == nullptr || !is_floating(scales->type)) return false;
    rule().type = scales->type;
    const auto lay = [&](const Weight& part, Grid& over) {
      const bool is_single = holds(part, {});
      over = {part.parts.front(), strides_of(is_single ? Dims(rank(), 1) : grid)};
      return is_single || holds(part, grid);
    };
    return lay(*scales, rule().scales) &&
           (zero_points == nullptr || lay(*zero_points, rule().zero_points));
  }

  /// Zero points in bytes, of which each row starts a new one.
  bool lay_packed_zero_points(const Weight& zero_points, Dims grid, std::int64_t bits) {
    const std::int64_t row_bytes = blocks_in(grid.back() * bits, 8);
    grid.back() = row_bytes * 8 / bits;
    rule().zero_points = {zero_points.parts.front(), strides_of(grid), static_cast<unsigned>(bits)};
    if (rule().scales.strides.back() == 0) rule().zero_points.strides.back() = 0;
    grid.back() = row_bytes;
    return zero_points.type == DataType::uint8 && holds(zero_points, grid);
  }

  std::optional<std::size_t> axis_from(std::int64_t axis) const {
    const auto found =
        static_cast<std::size_t>(axis < 0 ? axis + std::ssize(found_.rule.dims) : axis);
    return found < rank() ? std::optional(found) : std::nullopt;
  }

  /// One scale for each index along the axis, or without an axis one for all.
  Dims grid_along(std::optional<std::size_t> axis) const {
    Dims grid(rank(), 1);
    if (axis) grid[*axis] = found_.rule.dims[*axis];
    return grid;
  }

  Dims grid_of_blocks(std::size_t axis, std::int64_t block) {
    Dims grid = rule().dims;
    grid[axis] = blocks_in(grid[axis], block);
    rule().blocks[axis] = static_cast<std::uint64_t>(block);
    return grid;
  }

  /// An axis of what the reader gets says nothing of the weight's, if that was rearranged.
  Dims grid_of_channels(std::int64_t axis) const {
    return grid_along(use_.keeps_the_shape() ? axis_from(axis) : std::nullopt);
  }

  bool listed(const QuantizedInput& input) {
    const Weight* scales = part(node_.input(input.scales));
    const Weight* zero_points = part(node_.input(input.zero_points));
    if (!lay_codes(weight().dims())) return false;
    const bool is_first = input.channels == Channels::first ||
                          (input.channels == Channels::outputs_of_gemm && attribute("transB") != 0);
    Dims grid =
        input.channels == Channels::none ? Dims(rank(), 1) : grid_of_channels(is_first ? 0 : -1);
    if (input.channels == Channels::gates) {
      if (rank() != 3 || scales == nullptr || !use_.is_direct()) return false;
      grid = {rule().dims[0], 1, scales->dims().size() == 2 ? rule().dims[2] : 1};
      found_.is_transposed = true;
    }
    return lay_scales(scales, zero_points, grid);
  }

  /// The weight's axis that DequantizeLinear's is, once a Gather has put its indices' axes first.
  std::optional<std::size_t> axis_after_gather(const Weight& scales, bool are_gathered) const {
    const NodeView gather = use_.gather.as<NodeView>().value_or(NodeView());
    if (use_.is_moved || integer_attribute(gather, "axis", 0) != 0) return std::nullopt;
    const Dims own = scales.dims();
    if (are_gathered && own.size() == 1) return axis_from(0);
    std::int64_t axis = attribute("axis", 1);
    if (axis >= 0 && rank() == 2 && (are_gathered || own == Dims{found_.rule.dims[1]})) return 1;
    if (axis >= 0) {
      const std::optional<TypeView> indices = use_.graph().find_type(gather.input(1));
      if (!indices || !indices->tensor_type().has_shape()) return std::nullopt;
      axis -= std::ssize(indices->tensor_type().shape().dim()) + std::ssize(found_.rule.dims) - 1;
    }
    const std::optional<std::size_t> found = axis < 0 ? axis_from(axis) : std::nullopt;
    return found != 0 ? found : std::nullopt;
  }

  bool dequantize_linear() {
    const Route* route = uses_.route_to(node_.input(1));
    const bool are_gathered = use_.gather.exists() && route != nullptr && route->gather.exists();
    const Weight* scales = part(node_.input(1), are_gathered);
    const Weight* zero_points = part(node_.input(2), are_gathered);
    if (scales == nullptr || !lay_codes(weight().dims())) return false;

    std::optional<std::size_t> axis;
    if (use_.keeps_the_shape()) axis = axis_from(attribute("axis", 1));
    if (use_.gather.exists()) axis = axis_after_gather(*scales, are_gathered);
    Dims grid = grid_along(axis);
    if (const std::int64_t block = attribute("block_size"); block != 0 && !holds(*scales, {})) {
      if (!axis || !is_a_length(block)) return false;
      grid = grid_of_blocks(*axis, block);
      if (scales->dims() != grid) return false;
    }
    if (!lay_scales(scales, zero_points, grid)) return false;
    if (const std::int64_t type = attribute("output_dtype"); type != 0) {
      rule().type = static_cast<DataType>(type);
    }
    found_.is_transposed = rank() == 2 && is_transposed_back();
    return true;
  }

  bool is_transposed_back() const {
    if (!node_.output(0).ends_with("_DQ_Q4_output")) return false;
    const std::optional<NodeView> next = reader_of(node_, "Transpose");
    return next && next->output(0).ends_with("_DQ_Q4_output_transposed");
  }

  /// The one node that reads the output, if it is that operator.
  std::optional<NodeView> reader_of(const NodeView& node, std::string_view op) const {
    const GraphView graph = use_.graph();
    if (graph.find_producer(node.output(0)) != node) return std::nullopt;
    const std::vector<NodeView> readers = graph.find_consumers(node.output(0));
    if (readers.size() != 1 || operator_of(readers[0]) != op) return std::nullopt;
    return readers[0];
  }

  /// These take no scale. Their result is cast, and multiplied by the product of both inputs'.
  std::string_view scale_applied_later() const {
    const std::optional<NodeView> cast = reader_of(node_, "Cast");
    const std::optional<NodeView> scaling = cast ? reader_of(*cast, "Mul") : std::nullopt;
    if (!cast || !scaling) return {};
    const std::optional<NodeView> product =
        use_.graph().find_producer(scaling->input(scaling->input(0) == cast->output(0) ? 1 : 0));
    if (!product || operator_of(*product) != "Mul") return {};
    const bool is_first = uses_.route_to(product->input(0)) != nullptr;
    const bool is_second = uses_.route_to(product->input(1)) != nullptr;
    if (is_first != is_second) return product->input(is_first ? 0 : 1);
    // Both are constants, so only ONNX Runtime's names tell which is the weight's.
    const std::string_view name = weight().known_as;
    const std::string wanted = std::string(name.substr(0, name.rfind("_quantized"))) + "_scale";
    return product->input(0) == wanted ? product->input(0)
                                       : (product->input(1) == wanted ? product->input(1) : "");
  }

  bool integer_operator() {
    const Weight* scales = part(scale_applied_later());
    const Weight* zero_points = part(node_.input(use_.input + 2));
    if (scales == nullptr || !lay_codes(weight().dims())) return false;
    const bool has_columns =
        node_.op_type() == "MatMulInteger" && use_.input == 1 && scales->dims().size() <= 1;
    return lay_scales(scales, zero_points, has_columns ? grid_of_channels(-1) : Dims(rank(), 1));
  }

  /// Its scale is the product of the input's and the matrix's.
  bool integer_bias() {
    const Weight* scales = part(node_.input(4));
    const Weight* factor = part(node_.input(1));
    if (factor == nullptr || !holds(*factor, {}) || !lay_codes(weight().dims())) return false;
    rule().factor = factor->parts.front();
    return node_.attribute_or<float>("alpha", 1).value_or(0) == 1 &&
           lay_scales(scales, nullptr, grid_of_channels(-1));
  }

  static bool is_a_packed_width(std::int64_t bits) { return bits == 2 || bits == 4 || bits == 8; }

  /// The N rows of K codes that MatMulNBits and MatMulBnb4 hold in bytes.
  bool lay_packed_matrix(std::int64_t bits, std::int64_t block) {
    const Dims dims{attribute("N"), attribute("K")};
    found_.is_transposed = true;
    return weight().type == DataType::uint8 && is_a_packed_width(bits) && is_a_length(block) &&
           std::ranges::all_of(dims, is_a_length) && lay_codes(dims, static_cast<unsigned>(bits));
  }

  bool matmul_n_bits() {
    const std::int64_t bits = attribute("bits", 4);
    const std::int64_t block = attribute("block_size");
    const Weight* scales = part(node_.input(2));
    const Weight* zero_points = part(node_.input(3));
    const Weight* groups = part(node_.input(4));
    if (!lay_packed_matrix(bits, block) || block % 8 != 0 || attribute("weight_prepacked") != 0) {
      return false;
    }
    const Dims grid = grid_of_blocks(1, block);
    rule().codes.strides = {static_cast<std::uint64_t>(grid[1] * block), 1};
    rule().default_zero_point = static_cast<float>(1U << (bits - 1));
    if (groups != nullptr) {
      rule().groups = groups->parts.front();
      if (groups->type != DataType::int32 ||
          product_of(groups->dims()) < product_of(Dims{rule().dims[1]})) {
        return false;
      }
    }
    const bool are_packed = zero_points != nullptr && !is_floating(zero_points->type);
    const Dims stored = weight().dims();
    if (stored.size() > 1 && stored[0] != grid[0]) return false;
    return holds(weight(), {grid[0], grid[1], block * bits / 8}) &&
           lay_scales(scales, are_packed ? nullptr : zero_points, grid) &&
           (!are_packed || lay_packed_zero_points(*zero_points, grid, bits));
  }

  bool matmul_bnb4() {
    const std::int64_t block = attribute("block_size");
    const auto table = static_cast<std::uint64_t>(attribute("quant_type"));
    const Weight* scales = part(node_.input(2));
    if (!lay_packed_matrix(4, block) || table >= bnb4_tables.size() || scales == nullptr ||
        attribute("transB", 1) != 1) {
      return false;
    }
    const std::int64_t count = rule().dims[0] * rule().dims[1];
    rule().table = &bnb4_tables[static_cast<std::size_t>(table)];
    rule().type = scales->type;
    rule().scales = {scales->parts.front(), {0, 1}};
    rule().blocks[1] = static_cast<std::uint64_t>(block);
    return count <= longest_axis && holds(weight(), {blocks_in(count, 2)}) &&
           holds(*scales, {blocks_in(count, block)});
  }

  bool gather_blocks() {
    const Weight* scales = part(node_.input(2));
    const Weight* zero_points = part(node_.input(3));
    const bool is_packed = weight().type == DataType::uint8;
    const std::int64_t bits = is_packed ? attribute("bits", 4) : 8;
    Dims dims = weight().dims();
    if (scales == nullptr || dims.empty() || !is_a_packed_width(bits) ||
        !is_a_length(dims.back())) {
      return false;
    }
    dims.back() *= 8 / bits;
    if (!lay_codes(dims, is_packed ? static_cast<unsigned>(bits) : 0)) return false;
    const std::optional<std::size_t> axis = axis_from(attribute("quantize_axis", 1));
    if (!axis) return false;
    const std::int64_t stated = attribute("block_size", 128);
    const std::int64_t block = stated != 0 ? stated : dims[*axis];
    if (!is_a_length(block)) return false;
    const Dims grid = grid_of_blocks(*axis, block);
    const Dims own = scales->dims();
    const auto broadcasts = [](std::int64_t a, std::int64_t b) { return a == b || a == 1; };
    if (!std::ranges::equal(own, grid, broadcasts)) return false;
    if (!is_packed) return lay_scales(scales, zero_points, own);
    rule().default_zero_point = static_cast<float>(1U << (bits - 1));
    return lay_scales(scales, nullptr, own) &&
           (zero_points == nullptr || lay_packed_zero_points(*zero_points, own, bits));
  }

  const Use& use_;
  NodeView node_;
  const Weights& weights_;
  const Uses& uses_;
  QuantizedWeight found_;
  bool is_sound_ = true;
};

}  // namespace

bool can_be_codes(DataType type) {
  const unsigned bits = bit_width(type);
  return bits != 0 && bits <= (is_floating(type) ? 8U : 32U) && type != DataType::boolean;
}

std::optional<QuantizedWeight> find_quantization(std::size_t weight, const Weights& weights,
                                                 const Uses& uses) {
  if (!can_be_codes(weights[weight].type)) return std::nullopt;
  std::optional<QuantizedWeight> agreed;
  for (const Use& use : uses.of(weight)) {
    if (use.is_converted) continue;
    RuleFinder finder(use, weights, uses);
    const RuleFinder::Outcome outcome = finder.find();
    if (outcome == RuleFinder::Outcome::not_asked) continue;
    if (outcome == RuleFinder::Outcome::unknown) return std::nullopt;
    QuantizedWeight found = std::move(finder).take();
    if (agreed && agreed->rule != found.rule) return std::nullopt;
    agreed = std::move(found);
  }
  return agreed;
}

bool is_scale_or_zero_point(const Use& use) {
  const std::string_view op = operator_of(use.node());
  if (op == "QuantizeLinear" || op == "DequantizeLinear") return use.input != 0;
  // The others have many forms, but ONNX Runtime's quantizers name these inputs alike in all.
  return (op.starts_with("QLinear") || op == "QGemm") &&
         (use.name.ends_with("_scale") || use.name.ends_with("_zero_point"));
}

}  // namespace onnxmap::detail
