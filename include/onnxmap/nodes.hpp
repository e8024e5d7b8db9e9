#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"

// Finding nodes and drawing them, from the target onnxmap::tools.
namespace onnxmap {

/// A node must fit one glob of each list that has any. See `matches_glob`.
struct NodeFilter {
  /// For its operator, as `Gelu` or as `com.microsoft::Gelu`.
  std::vector<std::string> op{};
  /// For its name, or for its first output if it has no name.
  std::vector<std::string> match{};
};

/// In file order, from subgraphs, functions and training graphs too.
///
///     for (const NodeView& node : find_nodes(model, {.op = {"Conv*"}})) ...
ONNXMAP_API std::vector<NodeView> find_nodes(const Model& model, const NodeFilter& filter = {});
void find_nodes(const Model&& model, const NodeFilter& filter = {}) = delete;

/// The graph in Graphviz's language. Edges carry the types and shapes that the model states, each
/// node lists its initializers, and subgraphs and functions are clusters. Opens no data file. It
/// fails if the stream does, or if it meets damage.
ONNXMAP_API Result<void> write_dot(const Model& model, std::ostream& out,
                                   const NodeFilter& filter = {});

}  // namespace onnxmap
