#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "overview/node_walk.hpp"
#include "overview/small_tensors.hpp"
#include "report/reports.hpp"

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

/// The attribute, function or training graph that a node belongs to. Empty in the main graph.
struct NodeScope {
  std::string text() const { return (name ? *name : "") + steps; }

  /// The model's own text, which may be long, and so is shared.
  std::shared_ptr<const std::string> name{};
  std::string steps{};
};

/// What is kept of a node. Nothing is escaped yet.
struct NodeRow {
  std::string path{};
  std::uint64_t offset = 0;
  /// How many nodes it lies inside.
  std::uint64_t depth = 0;
  NodeScope scope{};
  std::string name{};
  std::string op_type{};
  std::string domain{};
  std::string overload{};
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  std::vector<AttributeRow> attributes{};
};

class NodePrinter {
 public:
  virtual ~NodePrinter() = default;
  virtual void print(const NodeRow& row) = 0;
  virtual void close() = 0;
};

/// Gives the scope of the nodes that lie directly inside one node or function.
class ScopeNamer {
 public:
  ScopeNamer(const NodeView& node, std::string_view path);
  ScopeNamer(const FunctionView& function, std::string_view path);

  NodeScope scope_of(std::string_view child_path);

 private:
  View owner_;
  std::size_t path_size_;
  /// The attribute that `name_` is of.
  std::optional<std::size_t> attribute_;
  std::shared_ptr<const std::string> name_;
};

using ElementReader = std::function<std::vector<overview::SmallElement>(const TensorView& tensor)>;

/// Prints each node as it opens, which only a walk over a whole model can tell of.
class NodeListing final : public overview::NodeSink {
 public:
  NodeListing(NodePrinter& printer, const NodeOptions& options)
      : printer_(printer), options_(options) {}

  void open_node(const NodeView& node, std::string_view path) override;
  void open_function(const FunctionView& function, std::string_view path) override;
  void add_node(const NodeView& /*node*/, std::string_view /*path*/) override { open_.pop_back(); }
  void add_function(const FunctionView& /*function*/, std::string_view /*path*/) override {
    open_.pop_back();
  }

 private:
  NodePrinter& printer_;
  const NodeOptions& options_;
  std::vector<ScopeNamer> open_;
};

/// The same lines from a stream. It holds rows until their outermost node or function closes.
class DelayedNodeListing final : public overview::NodeSink {
 public:
  DelayedNodeListing(NodePrinter& printer, const NodeOptions& options, ElementReader elements_of)
      : printer_(printer), options_(options), elements_of_(std::move(elements_of)) {}

  void add_node(const NodeView& node, std::string_view path) override;
  void add_function(const FunctionView& function, std::string_view path) override;

  bool holds_rows() const noexcept { return !held_.empty(); }
  /// About how much memory a node's row would take.
  static std::uint64_t cost_of(const NodeView& node, std::string_view path);

 private:
  void flush();

  NodePrinter& printer_;
  const NodeOptions& options_;
  ElementReader elements_of_;
  std::vector<NodeRow> held_;
};

}  // namespace onnxmap::report
