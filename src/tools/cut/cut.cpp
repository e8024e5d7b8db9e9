#include "onnxmap/cut.hpp"

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "cut/inferring.hpp"
#include "cut/part.hpp"
#include "cut/stale_types.hpp"
#include "cut/type_text.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/rewriter.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "schema/encoder.hpp"
#include "views/field_path.hpp"
#include "views/walk.hpp"
#include "write/draft.hpp"

// The part is cut out of the model's draft, and then saved as any draft is.
namespace onnxmap {

namespace {

using cutting::Part;
using cutting::Stale;

/// Edits a model down to a part of it. Errors have a reason alone.
class Cutter {
 public:
  Cutter(const Model& model, const Part& part, const CutOptions& wanted)
      : model_(model), graph_(model.graph()), part_(part), wanted_(wanted), rewriter_(model) {
    ends_.insert(part.inputs.begin(), part.inputs.end());
    ends_.insert(part.outputs.begin(), part.outputs.end());
  }

  Result<std::vector<std::byte>> serialize() {
    ONNXMAP_TRY(parse_given_types());
    ONNXMAP_TRY_SET(stale_, cutting::find_stale_types(graph_, part_, given_));
    ONNXMAP_TRY(forget_sizes_in_subgraphs());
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
  Result<void> parse_given_types() {
    for (const auto& [name, type] : wanted_.types) {
      if (!ends_.contains(name)) {
        return Error(
            ErrorCode::invalid_argument,
            detail::quote(name) + " is given a type, but is no input or output of the part");
      }
      ONNXMAP_TRY_SET(given_[name], cutting::parse_type(type));
    }
    return {};
  }

  Result<void> forget_sizes(const View& within) {
    for (detail::Walk walk(within, detail::set_of(MessageType::dimension)); walk.next();) {
      ONNXMAP_TRY(rewriter_.clear(walk.message(), "dim_value"));
    }
    return {};
  }

  Result<void> forget_sizes_in_subgraphs() {
    for (const auto& [node, stale] : stale_.nodes) ONNXMAP_TRY(forget_sizes(node));
    return {};
  }

  Result<std::string> serialized_type(std::string_view name) {
    if (const auto given = given_.find(name); given != given_.end()) return given->second;
    const std::optional<TypeView> stated = graph_.find_type(name);
    const Stale stale = stale_.of(name);
    if (!stated || stale == Stale::everything) return std::string();
    if (stale == Stale::nothing) {
      std::string type;
      for (const Bytes piece : stated->serialized()) type += detail::as_text(piece);
      return type;
    }
    ONNXMAP_TRY(forget_sizes(*stated));
    ONNXMAP_TRY_SET(const std::uint64_t size, rewriter_.size({.part = *stated}));
    std::string type(detail::held_size(size), '\0');
    ONNXMAP_TRY(rewriter_.write(std::as_writable_bytes(std::span(type)), {.part = *stated}));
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
      if (own != declared.end() && !given_.contains(name) && stale_.of(name) == Stale::nothing) {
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
      return part_.values.contains(each.name()) && !ends_.contains(each.name()) &&
             stale_.of(each.name()) == Stale::nothing;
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
  std::set<std::string_view> ends_;                ///< Its inputs and outputs.
  std::map<std::string_view, std::string> given_;  ///< Serialized types.
  cutting::StaleTypes stale_;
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

/// What `check` objects to in the part, and not in the whole.
Objections new_objections(const Model& part, const Model& whole, const CutOptions& wanted) {
  Objections now = objections_to(part);
  // A type that is given lacks a shape only where the caller wrote that it has any rank.
  std::erase_if(now.untyped,
                [&](std::string_view name) { return wanted.types.contains(std::string(name)); });
  if (now.untyped.empty() && now.others.empty()) return now;
  const Objections before = objections_to(whole);
  std::erase_if(now.untyped, [&](std::string_view name) { return before.untyped.contains(name); });
  std::erase_if(now.others, [&](const auto& each) { return before.others.contains(each.first); });
  return now;
}

/// Errors have a reason alone.
Result<void> require_none(const Objections& objections, bool has_inferred) {
  if (!objections.untyped.empty()) {
    return Error(
        ErrorCode::bad_graph,
        detail::concat(has_inferred ? "shape inference does not find" : "the model does not state",
                       " the type of ", detail::quote_some(objections.untyped),
                       " with its rank, which inputs and outputs need; give it "
                       "(--value-type 'NAME=FLOAT[batch, ?, 384]')",
                       has_inferred ? "" : ", or infer the model's shapes first"));
  }
  if (objections.others.empty()) return {};
  return Error(ErrorCode::bad_graph, detail::concat("the part would not be a valid model (",
                                                    objections.others.begin()->second,
                                                    "); choose other inputs, outputs or types"));
}

Result<Model> open_structure(std::vector<std::byte> bytes, const Model& like) {
  const auto held = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
  return Model::open(Memory{*held, held}, {.limits = detail::input_of(like).options().limits});
}

Result<Model> part_of(const Model& whole, const CutOptions& wanted) {
  ONNXMAP_TRY_SET(const Part part, cutting::find_part(whole, wanted));
  ONNXMAP_TRY_SET(std::vector<std::byte> bytes, Cutter(whole, part, wanted).serialize());
  return open_structure(std::move(bytes), whole);
}

/// Errors have a reason alone.
Result<Model> valid_part_of(const Model& whole, const CutOptions& wanted,
                            const cutting::Infer& infer) {
  ONNXMAP_TRY_SET(Model part, part_of(whole, wanted));
  Objections objections = new_objections(part, whole, wanted);
  if (infer && !objections.untyped.empty()) {
    // The whole gives the inputs their types. Those that were given then lead to the outputs'.
    ONNXMAP_TRY_SET(const Model typed, open_structure(infer(whole), whole));
    ONNXMAP_TRY_SET(part, part_of(typed, wanted));
    ONNXMAP_TRY_SET(part, open_structure(infer(part), whole));
    objections = new_objections(part, whole, wanted);
  }
  ONNXMAP_TRY(require_none(objections, infer != nullptr));
  return part;
}

/// `whole` is what new weights are matched with.
Result<void> save_part(write::EditedDraft draft, const Model& whole,
                       const std::filesystem::path& output, const CutOptions& wanted,
                       const RepackOptions& options, const cutting::Infer& infer) {
  const Result<Model> part = valid_part_of(draft.structure, wanted, infer);
  if (!part) {
    return detail::in_file(part.error(), detail::input_of(draft.source).origin().given_path);
  }
  draft.structure = *part;
  return write::save_draft(draft, output, options, &whole);
}

}  // namespace

Result<void> cutting::cut_draft(const write::EditedDraft& draft,
                                const std::filesystem::path& output, const CutOptions& part,
                                const RepackOptions& options, const Infer& infer) {
  return save_part(draft, draft.structure, output, part, options, infer);
}

Result<void> cutting::cut_model(const Model& model, const std::filesystem::path& output,
                                const CutOptions& part, const RepackOptions& options,
                                const Infer& infer) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(write::Draft draft, write::make_draft(model, ""));
  Result<Model> structure = open_structure(std::move(draft.structure), model);
  if (!structure) return structure.error();
  return save_part({*std::move(structure), {draft.weights.begin(), draft.weights.end()}, model},
                   model, output, part, options, infer);
}

Result<void> cut(const Model& model, const std::filesystem::path& output, const CutOptions& part,
                 const RepackOptions& options) {
  return cutting::cut_model(model, output, part, options, {});
}

}  // namespace onnxmap
