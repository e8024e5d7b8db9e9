#include "parameters/finding.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "base/try.hpp"
#include "parameters/naming.hpp"
#include "parameters/quantization.hpp"
#include "parameters/reading.hpp"
#include "schema/element_types.hpp"
#include "tensor/shape.hpp"
#include "views/access.hpp"
#include "views/name_table.hpp"
#include "views/plain_values.hpp"
#include "views/walk.hpp"

namespace onnxmap::detail {

namespace {

constexpr std::string_view transposed_mark = "_Transposed";

/// Takes off what ONNX Runtime's quantizers add: `_quantized`, `_Bnb4`, `_Q4`, `_Q4G32`, `_DQ_Q4`.
std::string_view before_quantizing(std::string_view name) {
  const std::size_t last = name.rfind('_');
  if (last == std::string_view::npos || last == 0) return name;
  const std::string_view suffix = name.substr(last + 1);
  const std::string_view stem = name.substr(0, last);
  if (suffix == "quantized" || suffix == "Bnb4") return stem;
  if (!is_numbered(suffix.substr(0, suffix.find('G')), "Q")) return name;
  return stem.ends_with("_DQ") ? stem.substr(0, stem.size() - 3) : stem;
}

bool was_a_gemm(const Use& use) {
  if (!is_right_matrix(use)) return false;
  const std::string_view name = use.node().name();
  const std::size_t start = name.starts_with("node_linear") ? 0 : name.find("Gemm");
  return name.find("_MatMul", start) != std::string_view::npos;
}

bool is_looked_up(const Use& use) {
  const std::string_view op = operator_of(use.node());
  return use.input == 0 && use.keeps_the_shape() &&
         (op == "Gather" || op == "GatherBlockQuantized");
}

class Finder {
 public:
  Finder(const ModelView& model, const Weights& weights)
      : model_(model), weights_(weights), uses_(model.graph(), weights) {}

  FoundParameters find() && {
    gather_candidates();
    FoundParameters found;
    if (model_.exists() && !name_as_torch_export(model_, candidates_, found.unread)) {
      name_as_torchscript(model_, candidates_);
    }
    join_copies();
    give_up_contested_names();
    found.all.reserve(candidates_.size());
    for (Candidate& candidate : candidates_) found.all.push_back(std::move(candidate.parameter));
    return found;
  }

 private:
  void gather_candidates() {
    std::vector<bool> is_part(weights_.size());
    candidates_.reserve(weights_.size());
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      Candidate& candidate = candidates_.emplace_back(as_stored(i));
      if (std::optional<QuantizedWeight> found = find_quantization(i, weights_, uses_)) {
        for (const std::size_t part : found->parts) is_part[part] = true;
        undo_quantizing(candidate, *std::move(found));
      }
      undo_marked_transpose(candidate);
      candidate.parameter.name = candidate.source = candidate.exported_name;
    }
    std::erase_if(candidates_, [&](const Candidate& each) {
      return is_part[static_cast<std::size_t>(each.weight - weights_.data())] &&
             !each.parameter.is_quantized();
    });
    for (Candidate& candidate : candidates_) {
      const auto use = std::ranges::find_if(candidate.uses, was_a_gemm);
      if (!marks_transposes_ && use != candidate.uses.end() && candidate.is_a_matrix()) {
        candidate.former_gemm = &*use;
      }
    }
  }

  Candidate as_stored(std::size_t index) const {
    const Weight& weight = weights_[index];
    const std::span<const Use> uses = uses_.of(index);
    const bool is_a_helper = weight.known_as.ends_with("_bias_reshape_shape") ||
                             std::ranges::any_of(uses, is_scale_or_zero_point);
    return {&weight,
            uses,
            {.dims = weight.dims(),
             .data_type = weight.type,
             .kind = is_a_helper ? ParameterKind::constant : ParameterKind::learned,
             .tensors = weight.parts,
             .is_embedding = std::ranges::any_of(uses, is_looked_up)},
            weight.name()};
  }

  void undo_quantizing(Candidate& candidate, QuantizedWeight found) const {
    Parameter& parameter = candidate.parameter;
    parameter.dims = found.rule.dims;
    parameter.data_type = found.rule.type;
    parameter.quantization = std::make_shared<const Quantization>(std::move(found.rule));
    for (const std::size_t part : found.parts)
      parameter.tensors.push_back(weights_[part].parts.front());
    // Under a name that no quantizer gave, nothing says that it ever had another form.
    const std::string_view stored = candidate.exported_name;
    candidate.exported_name = before_quantizing(stored);
    if (found.is_transposed && candidate.exported_name != stored) transpose(parameter);
  }

  /// The dynamic quantizer's, of a Gemm's matrix.
  void undo_marked_transpose(Candidate& candidate) {
    const std::string_view name = without_count(candidate.exported_name);
    if (!name.ends_with(transposed_mark) || name == transposed_mark || !candidate.is_a_matrix() ||
        std::ranges::none_of(candidate.uses, is_right_matrix)) {
      return;
    }
    marks_transposes_ = true;
    candidate.exported_name = name.substr(0, name.size() - transposed_mark.size());
    transpose(candidate.parameter);
  }

  /// The one that is nearest to the checkpoint's comes first.
  static bool is_plainer(const Parameter& a, const Parameter& b) {
    return std::pair(a.is_quantized(), !a.permutation.empty()) <
           std::pair(b.is_quantized(), !b.permutation.empty());
  }

  void join_copies() {
    ByName<Parameter*> firsts;
    for (Candidate& candidate : candidates_) {
      Parameter& later = candidate.parameter;
      if (candidate.source.empty() || later.kind == ParameterKind::constant) continue;
      const auto [known, is_new] = firsts.try_emplace(candidate.source, &later);
      Parameter& first = *known->second;
      if (is_new || first.dims != later.dims || first.kind != later.kind) continue;
      const bool is_embedding = first.is_embedding || later.is_embedding;
      if (is_plainer(later, first)) {
        std::swap(first, later);
        first.copies = std::exchange(later.copies, {});
      }
      first.is_embedding = is_embedding;
      first.copies.push_back(std::move(later));
      candidate.weight = nullptr;
    }
    std::erase_if(candidates_, [](const Candidate& each) { return each.weight == nullptr; });
    for (Candidate& candidate : candidates_) {
      Parameter& parameter = candidate.parameter;
      if (parameter.copies.empty()) continue;
      std::vector<std::string> names;
      for_each_copy(parameter, [&](const Parameter& each) {
        names.push_back(each.name);
        names.insert(names.end(), each.other_names.begin(), each.other_names.end());
      });
      give_names(parameter, std::move(names));
    }
  }

  /// A name that two claim stays only with one that is stored under it.
  void give_up_contested_names() {
    NameTable numbers;
    std::vector<std::size_t> claims;
    const auto claim = [&](std::string_view name) {
      const auto [number, is_new] = numbers.insert(name);
      is_new ? claims.push_back(1) : static_cast<void>(++claims[number]);
    };
    const auto is_contested = [&](std::string_view name) {
      return claims[numbers.find(name).value_or(0)] > 1;
    };
    for (const Candidate& each : candidates_) {
      claim(each.parameter.name);
      if (each.parameter.name != each.weight->name()) claim(each.weight->name());
      for (const std::string& name : each.parameter.other_names) {
        if (name != each.weight->name()) claim(name);
      }
    }
    // The table points into the names, so none changes until all are judged.
    std::vector<std::pair<Candidate*, std::vector<std::string>>> changes;
    for (Candidate& each : candidates_) {
      const auto is_lost = [&](const std::string& name) {
        return name != each.weight->name() && is_contested(name);
      };
      const Parameter& parameter = each.parameter;
      if (!is_lost(parameter.name) && std::ranges::none_of(parameter.other_names, is_lost))
        continue;
      std::vector<std::string> kept{parameter.name};
      kept.insert(kept.end(), parameter.other_names.begin(), parameter.other_names.end());
      std::erase_if(kept, is_lost);
      changes.emplace_back(&each, std::move(kept));
    }
    for (auto& [candidate, names] : changes) keep_only(*candidate, std::move(names));
  }

  static void keep_only(Candidate& candidate, std::vector<std::string> names) {
    Parameter& parameter = candidate.parameter;
    if (names.empty()) {
      names.emplace_back(candidate.weight->name());
      parameter.kind = ParameterKind::folded;
      if (parameter.copies.empty()) {
        parameter.dims =
            parameter.is_quantized() ? parameter.quantization->dims : candidate.weight->dims();
        parameter.permutation.clear();
      }
    }
    give_names(parameter, std::move(names));
  }

  ModelView model_;
  const Weights& weights_;
  Uses uses_;
  std::vector<Candidate> candidates_;
  bool marks_transposes_ = false;
};

Result<void> turn_attributes_into_tensors(Parameter& parameter) {
  for (View& holder : parameter.tensors) {
    if (holder.message_type() != MessageType::attribute) continue;
    ONNXMAP_TRY_SET(holder, tensor_of(holder));
  }
  for (Parameter& copy : parameter.copies) ONNXMAP_TRY(turn_attributes_into_tensors(copy));
  return {};
}

}  // namespace

FoundParameters find_parameters(const View& root, const Weights& weights) {
  return Finder(root.as<ModelView>().value_or(ModelView()), weights).find();
}

bool may_have_traces(const ModelView& model) {
  if (model.producer_name() == "pytorch" || !model.graph().metadata_props().empty()) return true;
  const auto stops = set_of(MessageType::tensor, MessageType::node, MessageType::value_info);
  for (Walk walk(model, stops); walk.next();) {
    const MessageView& found = walk.message();
    if (const auto each = found.as<NodeView>()) {
      const std::string_view op = each->op_type();
      if (op.starts_with('Q') || op == "DequantizeLinear") return true;
      if (op == "Constant" && is_made_up(each->output(0))) return true;
    } else if (const auto stored = found.as<TensorView>()) {
      const std::string_view name = stored->name();
      if (can_be_codes(stored->data_type()) || is_made_up(name) ||
          !stored->metadata_props().empty() || without_count(name).ends_with(transposed_mark)) {
        return true;
      }
    } else if (!found.as<ValueInfoView>().value_or(ValueInfoView()).metadata_props().empty()) {
      return true;
    }
  }
  return false;
}

bool flatten(Parameter& parameter) {
  const std::optional<std::uint64_t> count = product_of(parameter.dims);
  const auto long_axes = std::ranges::count_if(parameter.dims, [](auto dim) { return dim != 1; });
  if (!count || long_axes > 1 || parameter.dims.empty() || bit_width(parameter.data_type) < 16) {
    return false;
  }
  parameter.dims = {static_cast<std::int64_t>(*count)};
  return true;
}

void disown(Candidate& candidate) {
  Parameter& parameter = candidate.parameter;
  parameter.kind = ParameterKind::folded;
  parameter.folded_from = std::exchange(parameter.other_names, {});
  parameter.folded_from.insert(parameter.folded_from.begin(), parameter.name);
  parameter.name += "_folded";
  candidate.source = {};
}

bool is_array_of_floats(const Parameter& parameter) {
  const schema::ElementSpec* spec = schema::find_element_spec(parameter.data_type);
  return spec != nullptr && spec->kind == schema::ElementKind::floating && !parameter.dims.empty();
}

void give_names(Parameter& parameter, std::vector<std::string> names) {
  std::set<std::string_view> seen{names.front()};
  parameter.other_names.clear();
  for (const std::string& name : names) {
    if (seen.insert(name).second) parameter.other_names.push_back(name);
  }
  parameter.name = std::move(names.front());
}

}  // namespace onnxmap::detail

namespace onnxmap {

std::string_view name_of(ParameterKind kind) noexcept {
  switch (kind) {
    case ParameterKind::learned: return "learned";
    case ParameterKind::folded: return "folded";
    case ParameterKind::constant: return "constant";
  }
  return "";
}

Result<std::vector<Parameter>> parameters(const Model& model) {
  return detail::unless_changed(model.view(), [&]() -> Result<std::vector<Parameter>> {
    std::vector<Parameter> all = detail::find_parameters(model.view()).all;
    for (Parameter& each : all) ONNXMAP_TRY(detail::turn_attributes_into_tensors(each));
    return all;
  });
}

}  // namespace onnxmap
