#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "onnxmap/nodes.hpp"
#include "overview/node_walk.hpp"
#include "overview/small_tensors.hpp"

namespace onnxmap::report {

using AttributeItem = std::variant<std::int64_t, float, std::string>;

struct AttributeRow {
  /// A longer list is for `dump` to show.
  static constexpr std::size_t most_items = 64;

  std::string name{};
  AttributeType type{};
  /// The length, if the value is a list.
  std::optional<std::uint64_t> size{};
  /// The number or string, or the first of a list of them.
  std::vector<AttributeItem> items{};
  /// Stands in for any other value: `FLOAT[2, 3]` for a tensor, `@alpha` for a reference.
  std::string description{};
  /// Of a small tensor.
  std::vector<overview::SmallElement> elements{};
};

/// What is kept of a node. Nothing is escaped yet.
struct NodeRow {
  std::string path{};
  std::uint64_t offset = 0;
  /// How many nodes it lies inside.
  std::uint64_t depth = 0;
  /// The attribute, function or training graph that it belongs to. Empty in the main graph.
  std::string scope{};
  std::string name{};
  std::string op_type{};
  std::string domain{};
  std::string overload{};
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  std::vector<AttributeRow> attributes{};
  /// One that the filter turns down is still held, to name the subgraphs of those inside it.
  bool is_wanted = true;
};

class NodePrinter {
 public:
  virtual ~NodePrinter() = default;
  virtual void print(const NodeRow& row) = 0;
  virtual void close() = 0;
};

using ElementReader = std::function<std::vector<overview::SmallElement>(const TensorView& tensor)>;

/// Puts each node before those inside it. It holds rows only until their outermost node or function
/// closes, then hands them to the printer.
class NodeListing final : public overview::NodeSink {
 public:
  NodeListing(NodePrinter& printer, const NodeFilter& filter, ElementReader elements_of)
      : printer_(printer), filter_(filter), elements_of_(std::move(elements_of)) {}

  void add_node(const NodeView& node, std::string_view path) override;
  void add_function(const FunctionView& function, std::string_view path) override;

 private:
  void flush();

  NodePrinter& printer_;
  const NodeFilter& filter_;
  ElementReader elements_of_;
  std::vector<NodeRow> held_;
};

}  // namespace onnxmap::report
