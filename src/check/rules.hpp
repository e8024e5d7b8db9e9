#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "check/reporter.hpp"
#include "check/scope.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/version.hpp"
#include "open/data_files.hpp"

// The rules, one file for each kind of message.
namespace onnxmap::checking {

struct Context {
  Reporter report;
  CheckOptions options;
  std::int64_t ir_version = newest_ir_version;
  /// By data file: how many bytes of sparse indices were read from it.
  std::map<const io::Content*, std::uint64_t> index_bytes_read{};
  /// By location: what came of looking for each file.
  std::map<std::string_view, Result<detail::FoundFile>> data_files{};
};

/// The attributes that a function declares, and the calls that its body makes.
struct FunctionBody;

/// A list of nodes that is being checked.
struct OpenNodes {
  List<NodeView> nodes;
  std::optional<NameTable> outputs{};  ///< Gathered once some input is undefined.
};

/// What the nodes of one main graph or function share with all their subgraphs.
struct Body {
  Scope scope{};
  std::optional<NameTable> imports{};  ///< Unknown for a graph without a model.
  FunctionBody* function = nullptr;
  std::vector<OpenNodes> open_nodes{};
  bool nested = false;  ///< Inside a subgraph.
};

enum class GraphRole : std::uint8_t { main, subgraph, training };

void check_text(Context& context, const View& root);

void check_model(Context& context, const ModelView& model);
/// Gives the domains.
NameTable check_imports(Context& context, const List<OperatorSetIdView>& imports);

void check_functions(Context& context, const ModelView& model);
void check_function(Context& context, const FunctionView& function);
void note_call(FunctionBody& function, const NodeView& node);
void check_reference(Context& context, Body& body, const AttributeView& attribute);

/// Leaves the graph's values in scope, for the caller to end.
void enter_graph(Context& context, Body& body, const GraphView& graph, GraphRole role);
void check_nodes(Context& context, Body& body, const List<NodeView>& nodes);
void check_attribute(Context& context, Body& body, const AttributeView& attribute);

/// Whether the type is known. `undefined` is not reported.
bool check_data_type(Context& context, DataType type, const Site& site);
void check_type(Context& context, const TypeView& type);
void check_interface_type(Context& context, const ValueInfoView& value);

/// Whether its data can be read.
bool check_tensor(Context& context, const TensorView& tensor);
bool check_external_data(Context& context, const TensorView& tensor);
void check_engine_file(Context& context, const NodeView& node);
void check_sparse_tensor(Context& context, const SparseTensorView& sparse);

/// The tensors and containers at or below a message that is no graph.
void check_values(Context& context, const View& root);

}  // namespace onnxmap::checking
