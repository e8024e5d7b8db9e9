#include "onnxmap/cut.hpp"

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/error_kinds.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "cut/part.hpp"
#include "cut/type_text.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/rewriter.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "schema/encoder.hpp"
#include "views/field_path.hpp"
#include "write/draft.hpp"

// The part is cut out of the model's draft, and then saved as any draft is.
namespace onnxmap {

namespace {

using cutting::Part;

/// Edits a model down to a part of it. Errors have a reason alone.
class Cutter {
 public:
  Cutter(const Model& model, const Part& part, const CutOptions& wanted)
      : model_(model), graph_(model.graph()), part_(part), wanted_(wanted), rewriter_(model) {
    ends_.insert(part.inputs.begin(), part.inputs.end());
    ends_.insert(part.outputs.begin(), part.outputs.end());
  }

  Result<std::vector<std::byte>> serialize() {
    ONNXMAP_TRY(require_types_are_of_ends());
    ONNXMAP_TRY(declare("input", graph_.input(), part_.inputs));
    ONNXMAP_TRY(declare("output", graph_.output(), part_.outputs));
    ONNXMAP_TRY(drop_the_rest());
    ONNXMAP_TRY(rename_what_inputs_replace());
    ONNXMAP_TRY_SET(const std::uint64_t size, rewriter_.size());
    std::vector<std::byte> bytes(detail::held_size(size));
    ONNXMAP_TRY(rewriter_.write(bytes));
    return bytes;
  }

 private:
  Result<void> require_types_are_of_ends() const {
    for (const auto& [name, type] : wanted_.types) {
      if (ends_.contains(name)) continue;
      return Error(ErrorCode::invalid_argument,
                   detail::quote(name) + " is given a type, but is no input or output of the part");
    }
    return {};
  }

  Result<std::string> serialized_type(std::string_view name) const {
    const auto given = wanted_.types.find(std::string(name));
    if (given != wanted_.types.end()) return cutting::parse_type(given->second);
    std::string type;
    for (const Bytes piece : graph_.find_type(name).value_or(TypeView()).serialized()) {
      type += detail::as_text(piece);
    }
    return type;
  }

  /// One that the model declares already keeps its description.
  Result<void> declare(std::string_view field, const List<ValueInfoView>& before,
                       const std::vector<std::string_view>& names) {
    std::map<std::string_view, View> declared;
    for (const ValueInfoView each : before) declared.emplace(each.name(), each);
    ONNXMAP_TRY(rewriter_.clear(graph_, field));
    for (const std::string_view name : names) {
      const auto own = declared.find(name);
      if (own != declared.end() && !wanted_.types.contains(std::string(name))) {
        ONNXMAP_TRY(rewriter_.append(graph_, field, own->second));
      } else {
        ONNXMAP_TRY_SET(const std::string type, serialized_type(name));
        schema::Encoder info(MessageType::value_info);
        ONNXMAP_TRY(
            rewriter_.append(graph_, field, info.add("name", name).add("type", type).bytes));
      }
    }
    return {};
  }

  template <class Message, class Keeps>
  Result<void> keep_if(const List<Message>& list, Keeps keeps) {
    for (const Message each : list) {
      if (!keeps(each)) ONNXMAP_TRY(rewriter_.drop(each));
    }
    return {};
  }

  Result<void> drop_the_rest() {
    ONNXMAP_TRY(
        keep_if(graph_.node(), [&](const View& each) { return part_.nodes.contains(each); }));
    ONNXMAP_TRY(keep_if(model_.functions(),
                        [&](const View& each) { return part_.functions.contains(each); }));
    ONNXMAP_TRY(keep_if(graph_.initializer(), [&](const TensorView& each) {
      return part_.initializers.contains(each.name());
    }));
    ONNXMAP_TRY(keep_if(graph_.sparse_initializer(), [&](const SparseTensorView& each) {
      return part_.initializers.contains(each.values().name());
    }));
    ONNXMAP_TRY(keep_if(graph_.value_info(), [&](const ValueInfoView& each) {
      return part_.values.contains(each.name()) && !ends_.contains(each.name());
    }));
    ONNXMAP_TRY(keep_if(graph_.quantization_annotation(), [&](const TensorAnnotationView& each) {
      return part_.values.contains(each.tensor_name());
    }));
    return rewriter_.clear(model_.view(), "training_info");
  }

  /// A node may be needed for one of its outputs, while another has become an input.
  Result<void> rename_what_inputs_replace() {
    for (const std::string_view name : part_.inputs) {
      const std::optional<NodeView> node = graph_.find_producer(name);
      if (!node || !part_.nodes.contains(*node)) continue;
      std::string unused = detail::concat(name, ".unused");
      while (part_.values.contains(unused)) unused += '_';
      for (std::size_t i = 0; i < node->output_size(); ++i) {
        if (node->output(i) == name) ONNXMAP_TRY(rewriter_.replace(*node, "output", i, unused));
      }
    }
    return {};
  }

  const Model& model_;
  GraphView graph_;
  const Part& part_;
  const CutOptions& wanted_;
  Rewriter rewriter_;
  std::set<std::string_view> ends_;  ///< Its inputs and outputs.
};

struct Objections {
  /// The inputs and outputs whose types are not whole.
  std::set<std::string_view> untyped;
  /// The first of each other kind.
  std::map<FindingCode, std::string> others;
};

Objections objections_to(const Model& model) {
  Objections found;
  const auto note = [&](const Finding& finding) {
    if (finding.severity != Severity::error) return;
    if (finding.code != FindingCode::incomplete_type) {
      found.others.try_emplace(finding.code, finding.message);
      return;
    }
    std::string_view text = finding.field_path;
    const detail::FieldPath path = detail::follow_path(model.view(), text);
    const View end = path.size() > 1 ? path[1].second : View();  // As in `graph.input[0]`.
    found.untyped.insert(end.as<ValueInfoView>().value_or(ValueInfoView()).name());
  };
  for_each_finding(model, note, {.data_files = false});
  return found;
}

/// Fails if `check` objects to the part in a way that it does not to the whole. Errors have a
/// reason alone.
Result<void> require_still_valid(const Model& part, const Model& whole, const CutOptions& wanted) {
  Objections now = objections_to(part);
  // A type that is given lacks a shape only where the caller wrote that it has any rank.
  std::erase_if(now.untyped,
                [&](std::string_view name) { return wanted.types.contains(std::string(name)); });
  if (now.untyped.empty() && now.others.empty()) return {};

  const Objections before = objections_to(whole);
  std::erase_if(now.untyped, [&](std::string_view name) { return before.untyped.contains(name); });
  if (!now.untyped.empty()) {
    return Error(
        ErrorCode::bad_graph,
        detail::concat("the model does not state the type of ", detail::quote_some(now.untyped),
                       " with its rank, which inputs and outputs need; give it "
                       "(--value-type 'NAME=FLOAT[batch, ?, 384]'), or infer the model's "
                       "shapes first"));
  }
  for (const auto& [code, message] : now.others) {
    if (before.others.contains(code)) continue;
    return Error(ErrorCode::bad_graph,
                 detail::concat("the part would not be a valid model (", message,
                                "); choose other inputs, outputs or types"));
  }
  return {};
}

Result<Model> open_structure(const std::vector<std::byte>& bytes, const Model& source) {
  return Model::open(Memory{bytes}, {.limits = detail::input_of(source).options().limits});
}

Result<std::vector<std::byte>> cut_structure(const write::Draft& draft, const Model& source,
                                             const CutOptions& wanted) {
  ONNXMAP_TRY_SET(const Model whole, open_structure(draft.structure, source));
  ONNXMAP_TRY_SET(const Part part, cutting::find_part(whole, wanted));
  ONNXMAP_TRY_SET(std::vector<std::byte> bytes, Cutter(whole, part, wanted).serialize());
  ONNXMAP_TRY_SET(const Model result, open_structure(bytes, source));
  ONNXMAP_TRY(require_still_valid(result, whole, wanted));
  return bytes;
}

}  // namespace

Result<void> cut(const Model& model, const std::filesystem::path& output, const CutOptions& part,
                 const RepackOptions& options) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(write::Draft draft, write::make_draft(model, ""));
  const Result<std::vector<std::byte>> bytes = cut_structure(draft, model, part);
  if (!bytes) return detail::in_file(bytes.error(), detail::input_of(model).origin().given_path);
  draft.structure = std::vector<std::byte>();
  ONNXMAP_TRY_SET(const Model structure, open_structure(*bytes, model));
  return write::save_draft(structure, {draft.weights.begin(), draft.weights.end()}, model, output,
                           options, &model);
}

}  // namespace onnxmap
