// What PyTorch's older exporter leaves in names. It keeps those of the tensors that it does not
// fold, and names each node for the modules that were being called: `/layer.0/query/MatMul`.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "parameters/naming.hpp"
#include "parameters/reading.hpp"
#include "views/walk.hpp"

namespace onnxmap::detail {

namespace {

/// A node's name, taken apart.
struct Step {
  /// Nothing unless the exporter named it. Quantizers only add to the end of a name.
  static std::optional<Step> of(const NodeView& node) {
    std::string_view name = node.name();
    if (!name.starts_with('/') || name.size() > longest_name) return std::nullopt;
    name = name.substr(0, name.find("/MatMulAddFusion"));
    const std::size_t slash = name.rfind('/');
    if (slash == std::string_view::npos) return std::nullopt;
    const std::string_view last = name.substr(slash + 1);
    const std::string_view op = last.substr(0, last.find('_'));
    const std::string_view rest = last.substr(std::min(op.size() + 1, last.size()));
    const std::string_view count = rest.substr(0, rest.find('_'));
    const std::size_t counted = is_digits(count) ? count.size() + 1 : 0;
    return Step{name.substr(0, slash), op, name.substr(0, slash + 1 + op.size() + counted),
                counted != 0};
  }

  std::string_view scope;
  std::string_view op;
  std::string_view name;  ///< As the exporter gave it.
  bool is_repeated;
};

/// What one call of a module does.
struct Scope {
  /// It calls no other module, and has no operator but these, each at most once.
  bool has_only(std::initializer_list<std::string_view> allowed) const {
    return !is_compound && std::ranges::all_of(ops, [&](std::string_view op) {
      return std::ranges::find(allowed, op) != allowed.end();
    });
  }

  std::set<std::string_view> ops{};
  bool is_compound = false;
  std::string_view bias{};
  std::size_t bias_weight = 0;
  /// The exporter's name for what it multiplies by or looks up in.
  std::string_view matrix{};
  /// Two modules have this scope, so one's is not its whole path.
  bool is_ambiguous = false;
};

/// `blocks.0.seq.1` of `/blocks.0/seq/seq.1`: an element of a list repeats the list's name.
std::string dotted(std::string_view scope) {
  std::string path;
  std::string_view previous;
  while (!scope.empty()) {
    scope.remove_prefix(1);
    const std::string_view part = scope.substr(0, scope.find('/'));
    scope.remove_prefix(part.size());
    const bool is_element = !previous.empty() && part.starts_with(previous) &&
                            part.substr(previous.size()).starts_with('.');
    path = member_of(path, is_element ? part.substr(previous.size() + 1) : part);
    previous = part;
  }
  return path;
}

class TorchScript {
 public:
  TorchScript(const ModelView& model, std::span<Candidate> candidates)
      : graph_(model.graph()), candidates_(candidates) {
    is_from_pytorch_ = model.producer_name() == "pytorch" ||
                       std::ranges::any_of(candidates, [](const Candidate& each) {
                         return is_made_up(each.exported_name) && !is_digits(each.exported_name);
                       });
  }

  void name_all() {
    if (!is_from_pytorch_) return;
    for (Candidate& candidate : candidates_) candidate.parameter.kind = kind_of(candidate);
    for (const ValueInfoView output : graph_.output()) outputs_.insert(output.name());
    read_scopes();
    for (const Candidate& candidate : candidates_) learn_from(candidate);
    find_ambiguous_scopes();
    // A quantizer may have left the weight as it was for some of its readers.
    std::map<std::string_view, std::vector<Candidate*>> folded;
    for (Candidate& candidate : candidates_) {
      if (candidate.parameter.kind != ParameterKind::folded) continue;
      folded[candidate.exported_name].push_back(&candidate);
    }
    for (const auto& [name, copies] : folded) name_folded(copies);
    for (Candidate& candidate : candidates_) {
      if (is_made_up(candidate.exported_name) || candidate.parameter.kind != ParameterKind::learned)
        continue;
      add_other_names(candidate);
      settle_gemm(candidate);
    }
  }

 private:
  static ParameterKind kind_of(const Candidate& candidate) {
    const std::string_view name = candidate.exported_name;
    const Weight& weight = *candidate.weight;
    const bool is_initializer = weight.is_for_inference && !is_a_constant(weight);
    if (candidate.parameter.kind == ParameterKind::constant) return ParameterKind::constant;
    if (is_initializer && !is_made_up(name)) return ParameterKind::learned;
    if (!is_initializer && !is_made_up(name) &&
        (name.ends_with("weight") || name.ends_with("bias"))) {
      return ParameterKind::learned;
    }
    const bool was_a_constant = name.find("/Constant") != std::string_view::npos;
    return is_initializer && !was_a_constant && is_array_of_floats(candidate.parameter)
               ? ParameterKind::folded
               : ParameterKind::constant;
  }

  void read_scopes() {
    for_each_within<NodeView>(graph_, [&](const NodeView& node) {
      const std::optional<Step> step = Step::of(node);
      if (!step || step->op == "Constant" || step->op == "Cast") return;
      const auto [entry, is_new] = scopes_.try_emplace(step->scope);
      entry->second.ops.insert(step->op);
      entry->second.is_compound |= step->is_repeated;
      for (std::string_view outer = step->scope; is_new && !outer.empty();) {
        outer = outer.substr(0, outer.rfind('/'));
        scopes_[outer].is_compound = true;
      }
    });
  }

  void learn_from(const Candidate& candidate) {
    const bool is_learned = candidate.parameter.kind == ParameterKind::learned;
    for (const Use& use : candidate.uses) {
      const std::optional<Step> step = Step::of(use.node());
      if (!step || !use.keeps_the_shape() || !scopes_.contains(step->scope)) continue;
      Scope& scope = scopes_[step->scope];
      if (is_right_matrix(use) || step->op == "Gather") scope.matrix = candidate.exported_name;
      const std::string_view name = name_at(candidate, use);
      if (!is_learned || name.size() > longest_name || is_made_up(name)) continue;
      learn_path(dotted(step->scope), parent_of(name));
      if (candidate.parameter.dims.size() != 1 || !name.ends_with("bias")) continue;
      if (step->op != "Add" && step->op != "MatMul") continue;
      scope.bias = name;
      scope.bias_weight = use.weight;
      for (const std::size_t input : {0U, 1U, 3U}) {
        const std::string_view sum = use.node().input(input);
        biases_after_.emplace(sum.substr(0, sum.find("_output_0")), name);
      }
    }
  }

  static std::string_view name_at(const Candidate& candidate, const Use& use) {
    return use.name == candidate.weight->known_as ? candidate.exported_name : use.name;
  }

  /// A scope leaves out any module that was passed over and not called. A tensor that kept its name
  /// shows the whole path of the modules around it.
  void learn_path(std::string_view called, std::string_view real) {
    has_witness_ = true;
    while (!called.empty() && last_part_of(called) == last_part_of(real)) {
      const auto [known, is_new] = paths_.try_emplace(std::string(called), real);
      if (known->second != real) known->second.reset();
      called = parent_of(called);
      real = parent_of(real);
    }
    is_root_whole_ |= called.empty() && real.empty();
  }

  std::optional<std::string> path_of(std::string_view scope) const {
    const std::string called = dotted(scope);
    for (std::string_view outer = called; !outer.empty(); outer = parent_of(outer)) {
      const auto known = paths_.find(outer);
      if (known == paths_.end()) continue;
      const std::optional<std::string_view>& real = known->second;
      if (!real) return std::nullopt;
      return std::string(*real) + called.substr(outer.size());
    }
    return is_root_whole_ || !has_witness_ ? std::optional(called) : std::nullopt;
  }

  /// A scope that comes again gets a count. With the same matrix, it is the same module.
  void find_ambiguous_scopes() {
    for (auto& [name, scope] : scopes_) {
      const auto first = scopes_.find(without_count(name));
      if (first == scopes_.end() || first->first == name) continue;
      scope.is_ambiguous = true;
      first->second.is_ambiguous |= !scope.matrix.empty() && first->second.matrix != scope.matrix;
    }
  }

  static bool lies_within(std::string_view module, std::string_view outer) {
    return module.size() > outer.size() && module.starts_with(outer) &&
           (outer.empty() || module[outer.size()] == '.');
  }

  /// The name of the matrix that a `Linear` multiplies by here, or nothing.
  std::string linear_weight(const Step& step) {
    const Scope& scope = scopes_[step.scope];
    const std::optional<std::string> path = path_of(step.scope);
    const auto added = biases_after_.find(step.name);
    const bool is_linear = scope.has_only({"MatMul", "Add"});
    std::string_view bias = added != biases_after_.end() ? added->second : "";
    if (is_linear) bias = scope.bias;

    const std::string_view module = parent_of(bias);
    if (last_part_of(bias) == "in_proj_bias") return member_of(module, "in_proj_weight");
    if (last_part_of(bias) == "bias") {
      const std::string called = dotted(step.scope);
      const bool is_its_own = last_part_of(module) == last_part_of(called) ||
                              last_part_of(module) == without_count(last_part_of(called));
      if ((is_linear && is_its_own) || (path && lies_within(module, *path))) {
        return member_of(module, "weight");
      }
    }
    if (!is_linear || !path || scope.is_ambiguous) return {};
    if (scope.ops.contains("Add")) {
      if (last_part_of(bias) != "bias") return {};
      tied_biases_.emplace(scope.bias_weight, member_of(*path, "bias"));
    }
    return member_of(*path, "weight");
  }

  /// The name of a vector that `GroupNorm` or `PReLU` has shaped to broadcast, or nothing.
  std::string broadcast_vector(const Step& step, std::string_view stored) {
    const Scope& scope = scopes_[step.scope];
    const bool is_group_norm = scope.ops.contains("InstanceNormalization") &&
                               std::ranges::all_of(scope.ops, [](std::string_view op) {
                                 return op == "InstanceNormalization" || op == "Reshape" ||
                                        op == "Shape" || op == "Mul" || op == "Add";
                               });
    const bool fits = step.op == "PRelu" ? scope.has_only({"PRelu"})
                                         : is_group_norm && (step.op == "Mul" || step.op == "Add");
    const std::optional<std::string> path = path_of(step.scope);
    const bool is_made_for_it = is_numbered(stored, "onnx::" + std::string(step.op) + "_");
    if (!fits || !is_made_for_it || step.is_repeated || scope.is_ambiguous || !path) return {};
    return member_of(*path, step.op == "Add" ? "bias" : "weight");
  }

  static bool may_be_transposed(const Candidate& candidate) {
    return candidate.is_a_matrix() && is_numbered(candidate.exported_name, "onnx::MatMul_");
  }

  std::string name_shown_by(const Candidate& candidate, const Use& use) {
    const std::optional<Step> step = Step::of(use.node());
    if (!step || !use.keeps_the_shape()) return {};
    if (!may_be_transposed(candidate)) return broadcast_vector(*step, name_at(candidate, use));
    return step->op == "MatMul" && is_right_matrix(use) ? linear_weight(*step) : "";
  }

  void name_folded(std::span<Candidate* const> copies) {
    std::vector<std::string> names;
    for (const Candidate* copy : copies) {
      for (const Use& use : copy->uses) names.push_back(name_shown_by(*copy, use));
    }
    std::erase(names, "");
    if (names.empty()) return;
    for (Candidate* copy : copies) {
      if (may_be_transposed(*copy)) {
        transpose(copy->parameter);
      } else if (!flatten(copy->parameter)) {
        continue;
      }
      copy->parameter.kind = ParameterKind::learned;
      give_names(copy->parameter, copy == copies.front() ? names : std::vector{names.front()});
    }
  }

  /// Of equal tensors the exporter keeps one, and gives the others' names to Identity nodes. Of
  /// tied ones it keeps the first name alone, but the module that reads one shows another.
  void add_other_names(Candidate& candidate) {
    std::vector<std::string> names{candidate.parameter.name};
    for (const Use& use : candidate.uses) {
      const NodeView node = use.node();
      const std::string_view output = node.output(0);
      if (use.is_direct() && operator_of(node) == "Identity" &&
          is_numbered(node.name(), "Identity_") && !is_made_up(output) &&
          !outputs_.contains(output)) {
        names.emplace_back(output);
      }
      const std::optional<Step> step = Step::of(node);
      if (!step || step->op != "Gather" || use.input != 0 || !use.keeps_the_shape()) continue;
      const Scope& scope = scopes_[step->scope];
      const std::optional<std::string> path = path_of(step->scope);
      if (scope.has_only({"Gather"}) && !scope.is_ambiguous && path &&
          last_part_of(candidate.exported_name) == "weight" &&
          !lies_within(parent_of(candidate.exported_name), *path)) {
        names.push_back(member_of(*path, "weight"));
      }
    }
    if (!candidate.uses.empty()) {
      const auto [first, last] = tied_biases_.equal_range(candidate.uses.front().weight);
      for (auto each = first; each != last; ++each) names.push_back(each->second);
    }
    give_names(candidate.parameter, std::move(names));
  }

  /// A `Linear` has its Gemm transpose the matrix, and GPT-2's `Conv1D`, which reshapes, does not.
  void settle_gemm(Candidate& candidate) {
    if (candidate.former_gemm == nullptr) return;
    const std::optional<Step> step = Step::of(candidate.former_gemm->node());
    if (step && path_of(step->scope) == parent_of(candidate.exported_name)) {
      const Scope& scope = scopes_[step->scope];
      if (scope.has_only({"Gemm"})) return transpose(candidate.parameter);
      if (scope.ops.contains("Reshape")) return;
    }
    disown(candidate);
  }

  GraphView graph_;
  std::span<Candidate> candidates_;
  bool is_from_pytorch_ = false;
  std::set<std::string_view> outputs_;
  std::map<std::string_view, Scope> scopes_;
  /// By the name of the node whose result they are added to.
  std::map<std::string_view, std::string_view> biases_after_;
  /// Other names, by weight.
  std::multimap<std::size_t, std::string> tied_biases_;
  /// Whole paths by called ones. Empty where two tensors disagree.
  std::map<std::string, std::optional<std::string_view>, std::less<>> paths_;
  bool has_witness_ = false;
  bool is_root_whole_ = false;
};

}  // namespace

void name_as_torchscript(const ModelView& model, std::span<Candidate> candidates) {
  TorchScript(model, candidates).name_all();
}

}  // namespace onnxmap::detail
