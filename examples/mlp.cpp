// A loader and runtime for small perceptrons. It builds its own graph from the views, and runs it
// on weights that stay in the mapped file. Numbers come from standard input, a sample at a time.
//
//   seq 16 | mlp sample.onnx
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iostream>
#include <numeric>
#include <onnxmap/onnxmap.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "must.hpp"

namespace {

using Row = std::vector<float>;
using Layer = std::function<Row(Row)>;
using Constants = std::unordered_map<std::string_view, onnxmap::TensorView>;

void require(bool holds, const onnxmap::NodeView& node, std::string_view problem) {
  if (!holds) fail(node.field_path() + ": " + onnxmap::escape(problem));
}

onnxmap::TensorView operand(const onnxmap::NodeView& node, std::size_t i, const Constants& known) {
  const auto found = known.find(node.input(i));
  require(found != known.end(), node, "only the first input may be computed");
  return found->second;
}

/// `alpha` times the row times a matrix, which `Elements` reads in place at any alignment.
Layer product(const onnxmap::NodeView& node, const onnxmap::TensorView& matrix) {
  require(matrix.dims_size() == 2 && must(node.attribute_or<std::int64_t>("transA", 0)) == 0, node,
          "only a row times a matrix is supported");
  const bool transposed = must(node.attribute_or<std::int64_t>("transB", 0)) != 0;
  const float alpha = must(node.attribute_or<float>("alpha", 1));
  const onnxmap::Elements<float> weights = must(matrix.elements<float>());
  const auto inputs = static_cast<std::size_t>(matrix.dims(transposed ? 1 : 0));
  const auto outputs = static_cast<std::size_t>(matrix.dims(transposed ? 0 : 1));
  return [=](const Row& in) {
    require(in.size() == inputs && !weights.empty(), node, "the shapes disagree");
    Row out(outputs);
    for (std::size_t o = 0; o < outputs; ++o) {
      for (std::size_t i = 0; i < inputs; ++i) {
        out[o] += alpha * in[i] * weights[transposed ? o * inputs + i : i * outputs + o];
      }
    }
    return out;
  };
}

/// Combines the row with a scalar, or with another row.
Layer combine(const onnxmap::NodeView& node, const onnxmap::TensorView& other,
              const std::function<float(float, float)>& with) {
  return [=, values = must(other.elements<float>())](Row row) {
    require(values.size() == 1 || values.size() == row.size(), node, "the shapes disagree");
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = with(row[i], values[i % values.size()]);
    return row;
  };
}

Layer rectifier(float slope) {
  return [slope](Row row) {
    for (float& value : row) value = value < 0 ? slope * value : value;
    return row;
  };
}

Row softmax(Row row) {
  const float largest = std::ranges::max(row);
  for (float& value : row) value = std::exp(value - largest);
  const float sum = std::accumulate(row.begin(), row.end(), 0.0F);
  for (float& value : row) value /= sum;
  return row;
}

void add_layers(const onnxmap::NodeView& node, const Constants& known, std::vector<Layer>& layers) {
  const std::string_view op = node.op_type();
  if (op == "Gemm" || op == "MatMul") {
    layers.push_back(product(node, operand(node, 1, known)));
    if (node.input(2).empty()) return;
    const float beta = must(node.attribute_or<float>("beta", 1));
    layers.push_back(
        combine(node, operand(node, 2, known), [beta](float a, float b) { return a + beta * b; }));
  } else if (op == "Add") {
    layers.push_back(combine(node, operand(node, 1, known), std::plus()));
  } else if (op == "Div") {
    layers.push_back(combine(node, operand(node, 1, known), std::divides()));
  } else if (op == "Relu" || op == "LeakyRelu") {
    layers.push_back(rectifier(op == "Relu" ? 0 : must(node.attribute_or<float>("alpha", 0.01F))));
  } else {
    require(op == "Softmax", node, std::string(op) + " is not supported");
    require(must(node.attribute_or<std::int64_t>("axis", 1)) % 2 != 0, node, "wrong axis");
    layers.emplace_back(softmax);
  }
}

/// The layers borrow from the model.
std::vector<Layer> load(const onnxmap::GraphView& graph, std::string_view value) {
  Constants known;
  for (const onnxmap::TensorView tensor : graph.initializer()) known[tensor.name()] = tensor;
  std::vector<Layer> layers;
  for (const onnxmap::NodeView node : graph.node()) {
    if (node.op_type() == "Constant") {
      known[node.output(0)] = must(node.attribute_or<onnxmap::TensorView>("value", {}));
      continue;
    }
    require(node.input(0) == value, node, "only a chain of layers is supported");
    add_layers(node, known, layers);
    value = node.output(0);
  }
  if (value != graph.output(0).name()) fail("the last layer must give the first output");
  return layers;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) fail("usage: mlp MODEL <NUMBERS");
  const onnxmap::Model model = must(onnxmap::Model::open(argv[1]));
  const std::vector<onnxmap::ValueInfoView> inputs = model.graph().required_inputs();
  if (inputs.size() != 1) fail("the model must have one input");
  const std::int64_t width = inputs[0].type().tensor_type().shape().dim(1).dim_value();
  const std::vector<Layer> layers = load(model.graph(), inputs[0].name());

  Row row;
  for (float number = 0; std::cin >> number;) {
    row.push_back(number);
    if (std::ssize(row) != width) continue;
    for (const Layer& layer : layers) row = layer(std::move(row));
    for (const float value : row) std::cout << value << ' ';
    std::cout << '\n';
    row.clear();
  }
  if (!row.empty() || !std::cin.eof()) fail("give " + std::to_string(width) + " numbers a sample");
}
