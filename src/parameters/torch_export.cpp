// What PyTorch's current exporter leaves in metadata: the module's signature, what each folded
// value was made from, and the call behind each node. Quantizers drop that of nodes.
#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "parameters/naming.hpp"
#include "parameters/reading.hpp"

namespace onnxmap::detail {

namespace {

constexpr std::string_view signature_key = "pkg.torch.export.ExportedProgram.graph_signature";
constexpr std::string_view kind_key = "pkg.torch.export.graph_signature.InputSpec.kind";
constexpr std::string_view folded_from_key = "pkg.onnxscript.optimizer.folded_from";
constexpr std::string_view call_key = "pkg.torch.onnx.fx_node";
constexpr std::string_view scopes_key = "pkg.torch.onnx.name_scopes";
constexpr std::string_view rule_key = "pkg.onnxscript.rewriter.rule_name";

constexpr std::size_t nowhere = std::string_view::npos;

std::string_view metadata_of(const auto& message, std::string_view key) {
  constexpr int most_entries = 32;
  int seen = 0;
  for (const StringStringEntryView entry : message.metadata_props()) {
    if (entry.key() == key) return entry.value();
    if (++seen == most_entries) break;
  }
  return {};
}

/// It is read again for each input of the node, so it must be short.
std::string_view note_on(const NodeView& node, std::string_view key) {
  const std::string_view text = metadata_of(node, key);
  return text.size() <= 8 * longest_name ? text : "";
}

/// What follows the first `start`, up to the next `end`.
std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
  const std::size_t first = text.find(start);
  if (first == nowhere) return {};
  text.remove_prefix(first + start.size());
  return text.substr(0, text.find(end));
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != nowhere; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

/// Of a Python list. None if any needed an escape.
std::vector<std::string_view> strings_in(std::string_view list) {
  if (list.find_first_of("\\\"") != nowhere) return {};
  const std::vector<std::string_view> parts = split_at(list, '\'');
  std::vector<std::string_view> strings;
  for (std::size_t i = 1; i + 1 < parts.size(); i += 2) strings.push_back(parts[i]);
  return strings;
}

/// Such as `%y : [num_users=1] = call_function[target=torch.ops.aten.linear.default](args = (%x,
/// %p_fc_weight), kwargs = {})`.
struct Call {
  explicit Call(const NodeView& node) {
    const std::string_view text = note_on(node, call_key);
    function = between(text, "[target=torch.ops.aten.", ".");
    const std::string_view list = between(text, "](args = (", "), kwargs");
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= list.size(); ++at) {
      const char next = at < list.size() ? list[at] : ',';
      depth += static_cast<int>(next == '[' || next == '(') -
               static_cast<int>(next == ']' || next == ')');
      if (next != ',' || depth != 0) continue;
      const std::string_view argument = list.substr(start, at - start);
      arguments.push_back(
          argument.substr(std::min(argument.find_first_not_of(" %"), argument.size())));
      start = at + 1;
    }
  }

  std::string_view function;
  std::vector<std::string_view> arguments;
};

enum class Form : std::uint8_t { as_it_is, transposed, broadcast };

/// Which argument of a PyTorch function an operator's input is.
struct Argument {
  std::string_view function;
  std::string_view op;
  std::size_t input;
  std::size_t position;
  Form form = Form::as_it_is;
};

constexpr auto known_arguments = std::to_array<Argument>({
    {"linear", "MatMul", 1, 1, Form::transposed},
    {"linear", "Add", 1, 2},
    {"linear", "Gemm", 1, 1},
    {"linear", "Gemm", 2, 2},
    {"addmm", "Gemm", 1, 2},
    {"addmm", "Gemm", 2, 0},
    {"embedding", "Gather", 0, 0},
    {"layer_norm", "LayerNormalization", 1, 2},
    {"layer_norm", "LayerNormalization", 2, 3},
    {"rms_norm", "RMSNormalization", 1, 2},
    {"group_norm", "Mul", 1, 2, Form::broadcast},
    {"group_norm", "Add", 1, 3, Form::broadcast},
    {"prelu", "PRelu", 1, 1, Form::broadcast},
    {"conv1d", "Conv", 1, 1},
    {"conv1d", "Conv", 2, 2},
    {"conv2d", "Conv", 1, 1},
    {"conv2d", "Conv", 2, 2},
    {"conv3d", "Conv", 1, 1},
    {"conv3d", "Conv", 2, 2},
    {"_native_batch_norm_legit_no_training", "BatchNormalization", 1, 1},
    {"_native_batch_norm_legit_no_training", "BatchNormalization", 2, 2},
    {"_native_batch_norm_legit_no_training", "BatchNormalization", 3, 3},
    {"_native_batch_norm_legit_no_training", "BatchNormalization", 4, 4},
    {"mul", "Mul", 0, 0},
    {"mul", "Mul", 1, 1},
    {"add", "Add", 0, 0},
    {"add", "Add", 1, 1},
});

/// A tensor of the module.
struct Target {
  std::string_view name;
  bool is_trained = false;
  bool is_saved = false;  ///< The `state_dict` has it.
  bool is_read = false;
};

class TorchExport {
 public:
  TorchExport(const GraphView& graph, std::span<Candidate> candidates) : candidates_(candidates) {
    read_signature(metadata_of(graph, signature_key));
    if (targets_.empty() && graph.value_info().empty()) return;
    for (const Candidate& candidate : candidates) {
      if (is_examined(candidate)) values_.emplace(candidate.exported_name, Value());
    }
    for (const ValueInfoView info : graph.value_info()) note(info);
    for (const ValueInfoView info : graph.input()) note(info);
    for (const TensorView tensor : graph.initializer()) note(tensor);
  }

  bool left_traces() const { return !targets_.empty() || has_folded_values_; }

  void name_all() {
    for (const Candidate& candidate : candidates_) note_targets_read_by(candidate);
    has_lost_statistics_ = std::ranges::any_of(targets_, [](const Target& each) {
      return !each.is_read && last_part_of(each.name) == "running_var";
    });
    for (Candidate& candidate : candidates_) {
      if (is_examined(candidate)) {
        name(candidate);
      } else if (!targets_.empty()) {
        candidate.parameter.kind = ParameterKind::constant;
      }
    }
    for (Candidate& candidate : candidates_) add_tied_names(candidate);
  }

  std::vector<std::string> unread() const {
    std::vector<std::string> names;
    for (const Target& each : targets_) {
      if (each.is_trained && !each.is_read) names.emplace_back(each.name);
    }
    return names;
  }

 private:
  struct Value {
    std::vector<std::string_view> folded_from{};
    bool is_untouched = false;  ///< It is the very value that the exporter made for a target.
  };

  static bool is_examined(const Candidate& candidate) {
    return candidate.weight->is_for_inference && candidate.weight->path.empty();
  }

  /// Each line is like `p_fc_weight: PARAMETER target='fc.weight'`. PyTorch 2.7 has one line, with
  /// `<InputKind.PARAMETER: 2>, arg=TensorArgument(name='p_fc_weight'), target='fc.weight'` for
  /// each.
  void read_signature(std::string_view signature) {
    if (signature.starts_with("ExportGraphSignature(")) {
      for (const std::string_view entry : split_at(signature, '<')) {
        add_target(between(entry, "(name='", "'"), between(entry, "InputKind.", ":"), entry);
      }
      return;
    }
    for (const std::string_view line : split_at(signature, '\n')) {
      add_target(line.substr(0, line.find(':')), between(line, ": ", " target='"), line);
    }
  }

  void add_target(std::string_view argument, std::string_view kind, std::string_view entry) {
    const std::string_view name = between(entry, " target='", "'");
    const bool is_trained = kind == "PARAMETER";
    if (name.empty() || name.size() > longest_name ||
        !(is_trained || kind == "BUFFER" || kind == "CONSTANT_TENSOR"))
      return;
    by_name_.emplace(name, targets_.size());
    by_argument_.emplace(argument, targets_.size());
    targets_.push_back({name, is_trained, is_trained || entry.find(" persistent=True") != nowhere});
  }

  void note(const auto& described) {
    if (described.metadata_props().empty()) return;
    const auto value = values_.find(described.name());
    if (value == values_.end()) return;
    value->second.is_untouched |= !metadata_of(described, kind_key).empty();
    if (const std::string_view list = metadata_of(described, folded_from_key); !list.empty()) {
      value->second.folded_from = strings_in(list);
      has_folded_values_ = true;
    }
  }

  Target* find(const ByName<std::size_t>& index, std::string_view key) {
    const auto found = index.find(key);
    return found != index.end() ? &targets_[found->second] : nullptr;
  }

  /// Without a signature, only a module's tensors have dots in their names.
  bool is_saved(std::string_view name) {
    const Target* target = find(by_name_, name);
    return targets_.empty() ? name.find('.') != nowhere : target != nullptr && target->is_saved;
  }
  bool is_trained(std::string_view name) {
    const Target* target = find(by_name_, name);
    return target != nullptr ? target->is_trained : is_saved(name);
  }

  void note_targets_read_by(const Candidate& candidate) {
    if (!is_examined(candidate)) return;
    const auto mark = [](Target* target) {
      if (target != nullptr) target->is_read = true;
    };
    mark(find(by_name_, candidate.exported_name));
    for (const std::string_view source : values_[candidate.exported_name].folded_from) {
      mark(find(by_name_, source));
    }
  }

  /// The saved tensors that the weight's readers were called with, where they take them in that
  /// form. The exporter keeps one of any equal tensors, so there may be several.
  std::vector<std::string> called_with(const Candidate& candidate, Form form) {
    std::vector<std::string> names;
    for (const Use& use : candidate.uses) {
      const NodeView node = use.node();
      const auto is_this_input = [&](const Argument& each) {
        return each.form == form && each.input == use.input && each.op == node.op_type();
      };
      if (!use.keeps_the_shape() || std::ranges::none_of(known_arguments, is_this_input)) continue;
      const Call call(node);
      for (const Argument& each : known_arguments) {
        if (!is_this_input(each) || each.function != call.function) continue;
        if (each.position >= call.arguments.size()) continue;
        Target* target = find(by_argument_, call.arguments[each.position]);
        if (target == nullptr || !target->is_saved) continue;
        target->is_read = true;
        names.emplace_back(target->name);
      }
    }
    return names;
  }

  void name(Candidate& candidate) {
    candidate.source = {};
    if (candidate.parameter.kind == ParameterKind::constant) return;
    const Value& value = values_[candidate.exported_name];
    const Target* target = find(by_name_, candidate.exported_name);
    if (target != nullptr && !target->is_saved) {
      candidate.parameter.kind = ParameterKind::constant;
    } else if (holds_a_normalization(candidate, value)) {
      mark_as_normalized(candidate);
    } else if (target != nullptr || (targets_.empty() && value.folded_from.empty())) {
      take_names(candidate, candidate.exported_name, called_with(candidate, Form::as_it_is));
      settle_gemm(candidate);
      if (std::ranges::any_of(candidate.uses, takes_a_constant)) {
        candidate.parameter.folded_from.emplace_back(candidate.exported_name);
      }
    } else if (!name_transposed(candidate, value) && !name_broadcast(candidate, value) &&
               !name_indexed(candidate, value)) {
      mark_as_computed(candidate, value);
    }
  }

  static void take_names(Candidate& candidate, std::string_view source,
                         std::vector<std::string> others) {
    candidate.source = source;
    others.emplace(others.begin(), source);
    give_names(candidate.parameter, std::move(others));
  }

  /// The ones and zeros of a normalization without weights are merged with any equal tensor, as
  /// those of a module that was not trained yet are.
  static bool takes_a_constant(const Use& use) {
    const NodeView node = use.node();
    if (use.input == 0 || !node.op_type().ends_with("Normalization")) return false;
    const Call call(node);
    if (call.function == "group_norm") return node.op_type() == "InstanceNormalization";
    const bool has_a_shape = call.function == "layer_norm" || call.function == "rms_norm";
    const std::size_t position = use.input + (has_a_shape ? 1 : 0);
    return !call.function.empty() &&
           (position >= call.arguments.size() || call.arguments[position] == "None");
  }

  /// A node is named for its function, unless the optimizer has replaced it.
  static void settle_gemm(Candidate& candidate) {
    if (candidate.former_gemm == nullptr) return;
    const std::string_view node = candidate.former_gemm->node().name();
    if (node.starts_with("node_linear")) return transpose(candidate.parameter);
    disown(candidate);
  }

  /// The optimizer folds a batch normalization into the layer before it, under that layer's names.
  bool holds_a_normalization(const Candidate& candidate, const Value& value) {
    const auto says_so = [](const Use& use) {
      return use.input != 0 && note_on(use.node(), rule_key).find("FuseBatchNorm") != nowhere;
    };
    if (value.is_untouched || !is_saved(candidate.exported_name)) return false;
    return has_lost_statistics_ || std::ranges::any_of(candidate.uses, says_so) ||
           values_.contains(std::string(candidate.exported_name) + "_bias");
  }

  void mark_as_normalized(Candidate& candidate) {
    disown(candidate);
    for (const Use& use : candidate.uses) {
      const Call call(use.node());
      if (call.function.find("batch_norm") == nowhere) continue;
      for (const std::string_view argument : call.arguments) {
        Target* target = find(by_argument_, argument);
        if (target == nullptr) continue;
        target->is_read = true;
        candidate.parameter.folded_from.emplace_back(target->name);
      }
      break;
    }
  }

  /// One operator with one input made it. That was a Transpose if the value is named for one, or is
  /// a step inside `linear`, which is the only function to multiply by a step of its own.
  static bool is_a_transpose(const Candidate& candidate) {
    const std::string_view function = without_count(candidate.exported_name);
    if (function == "t" || function == "permute" || function == "transpose" ||
        function == "numpy_t") {
      return true;
    }
    const auto is_in_linear = [](const Use& use) {
      if (!is_right_matrix(use)) return false;
      const std::string_view called = Call(use.node()).function;
      return called.empty() || called == "linear";
    };
    return is_numbered(candidate.exported_name, "val_") &&
           std::ranges::any_of(candidate.uses, is_in_linear);
  }

  bool name_transposed(Candidate& candidate, const Value& value) {
    if (!candidate.is_a_matrix()) return false;
    std::vector<std::string> names = called_with(candidate, Form::transposed);
    std::string_view source;
    if (value.folded_from.size() == 1 && is_saved(value.folded_from[0]) &&
        is_a_transpose(candidate)) {
      source = value.folded_from[0];
    } else if (value.folded_from.empty() && is_numbered(candidate.exported_name, "val_") &&
               !names.empty()) {
      source = targets_[by_name_.at(names[0])].name;
    } else {
      return false;
    }
    transpose(candidate.parameter);
    take_names(candidate, source, std::move(names));
    return true;
  }

  bool name_broadcast(Candidate& candidate, const Value& value) {
    std::vector<std::string> names = called_with(candidate, Form::broadcast);
    const auto source = std::ranges::find_first_of(value.folded_from, names);
    if (source == value.folded_from.end() || !flatten(candidate.parameter)) return false;
    take_names(candidate, *source, std::move(names));
    return true;
  }

  /// `table[indices]` first moves the indexed axes to the front, where they are already unless an
  /// index is None. That Transpose is folded.
  bool name_indexed(Candidate& candidate, const Value& value) {
    const auto leaves_it_as_it_is = [&](const Use& use) {
      if (use.input != 0 || !use.keeps_the_shape() || use.node().op_type() != "GatherND")
        return false;
      const Call call(use.node());
      if (call.function != "index" || call.arguments.size() != 2) return false;
      const Target* table = find(by_argument_, call.arguments[0]);
      return table != nullptr && table->is_saved && table->name == value.folded_from[0] &&
             call.arguments[1].find("None") == nowhere;
    };
    if (value.folded_from.size() != 1 || std::ranges::none_of(candidate.uses, leaves_it_as_it_is))
      return false;
    take_names(candidate, value.folded_from[0], {});
    return true;
  }

  void mark_as_computed(Candidate& candidate, const Value& value) {
    Parameter& parameter = candidate.parameter;
    for (const std::string_view source : value.folded_from) {
      if (is_trained(source)) parameter.folded_from.emplace_back(source);
    }
    const bool is_a_literal = is_numbered(candidate.exported_name, "val_") &&
                              (has_folded_values_ || is_a_constant(*candidate.weight));
    const bool may_be_trained =
        value.folded_from.empty() && is_array_of_floats(parameter) && !is_a_literal;
    parameter.kind = may_be_trained || !parameter.folded_from.empty() ? ParameterKind::folded
                                                                      : ParameterKind::constant;
  }

  /// The graph reads tied tensors under one of their names. Another is that of a module whose own
  /// tensor is never read, and which has this one in its place.
  void add_tied_names(Candidate& candidate) {
    if (candidate.source.empty() || targets_.empty()) return;
    Parameter& parameter = candidate.parameter;
    std::vector<std::string> names{parameter.name};
    names.insert(names.end(), parameter.other_names.begin(), parameter.other_names.end());
    for (const Use& use : candidate.uses) {
      const Call call(use.node());
      if (use.gather.exists() || (call.function != "embedding" && call.function != "linear"))
        continue;
      const auto scopes = strings_in(note_on(use.node(), scopes_key));
      const bool is_bias = call.function == "linear" && parameter.dims.size() == 1;
      const std::size_t position = call.function == "embedding" ? 0 : (is_bias ? 2 : 1);
      if (scopes.size() < 2 || position >= call.arguments.size()) continue;
      const Target* given = find(by_argument_, call.arguments[position]);
      Target* own = find(by_name_, member_of(scopes.end()[-2], is_bias ? "bias" : "weight"));
      if (given == nullptr || given->name != candidate.source || own == nullptr) continue;
      if (own->is_read && !tied_.contains({own->name, candidate.source})) continue;
      own->is_read = true;
      tied_.emplace(own->name, candidate.source);
      names.emplace_back(own->name);
    }
    // In the module's own order, as `named_parameters` has it.
    std::ranges::sort(names, {}, [&](const std::string& each) {
      const auto found = by_name_.find(each);
      return found != by_name_.end() ? found->second : 0;
    });
    give_names(parameter, std::move(names));
  }

  std::span<Candidate> candidates_;
  std::vector<Target> targets_;
  ByName<std::size_t> by_name_;
  ByName<std::size_t> by_argument_;
  ByName<Value> values_;
  std::set<std::pair<std::string_view, std::string_view>> tied_;
  bool has_folded_values_ = false;
  /// Some batch normalization's are nowhere in the file.
  bool has_lost_statistics_ = false;
};

}  // namespace

bool name_as_torch_export(const ModelView& model, std::span<Candidate> candidates,
                          std::vector<std::string>& unread) {
  TorchExport exported(model.graph(), candidates);
  if (!exported.left_traces()) return false;
  exported.name_all();
  unread = exported.unread();
  return true;
}

}  // namespace onnxmap::detail
