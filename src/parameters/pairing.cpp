#include "parameters/pairing.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.hpp"
#include "parameters/casting.hpp"
#include "parameters/finding.hpp"
#include "parameters/reading.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::detail {

namespace {

using Pair = ParameterPairs::Pair;

/// One file's weights and parameters.
class PairedFile {
 public:
  PairedFile(const WeightSet& set, const Weights& weights)
      : found(find_parameters(set.root, weights)), is_checkpoint(set.is_checkpoint) {
    for (const Weight& weight : weights) positions_.emplace(weight.parts.front(), &weight);
    for (std::size_t i = 0; i < found.all.size(); ++i) {
      for_each_copy(found.all[i], [&](const Parameter& copy) {
        for (const View& tensor : copy.tensors) owners_.emplace(tensor, i);
      });
    }
  }

  const Weight& weight_at(const View& holder) const { return *positions_.at(holder); }
  const Weight& values_of(std::size_t parameter) const {
    return weight_at(found.all[parameter].tensors.front());
  }
  /// Null for the scales of a weight that is itself another's scale.
  const Parameter* owner_of(const Weight& weight) const {
    const auto owner = owners_.find(weight.parts.front());
    return owner != owners_.end() ? &found.all[owner->second] : nullptr;
  }

  /// Any other is told from its namesakes by its site.
  bool goes_by_name(std::size_t parameter) const {
    const Weight& weight = values_of(parameter);
    if (is_checkpoint) return weight.site.empty();
    return weight.is_a_graphs_value && !weight.has_namesake && weight.path.empty() &&
           found.all[parameter].kind != ParameterKind::constant;
  }

  FoundParameters found;
  bool is_checkpoint;

 private:
  std::unordered_map<View, const Weight*> positions_;
  std::unordered_map<View, std::size_t> owners_;
};

bool has_name(const Parameter& parameter, std::string_view name) {
  return parameter.name == name || std::ranges::count(parameter.other_names, name) != 0;
}

/// Whether the weight is stored under the name of a checkpoint's tensor that it is not.
bool is_disowned(const Parameter& owner, const Weight& weight) {
  return owner.kind == ParameterKind::folded &&
         std::ranges::count(owner.folded_from, weight.name()) != 0;
}

/// The first file is a model, unless both are checkpoints.
class ParameterPairer {
 public:
  ParameterPairer(const WeightSet& first, const WeightSet& second)
      : stored_(pair_weights(first, second)),
        ours_(first, stored_.first),
        theirs_(second, stored_.second) {}

  ParameterPairs pair() && {
    if (!holds_stored_tensors()) {
      pair_by_name();
      if (theirs_.is_checkpoint) {
        pair_unread();
        pair_tied_embeddings();
      } else {
        part_other_exports();
      }
      part_stored_pairs();
    }
    return {std::move(ours_.found.all), std::move(theirs_.found.all), std::move(pairs_),
            std::move(folded_), std::move(stored_)};
  }

 private:
  Parameter& our(std::size_t i) { return ours_.found.all[i]; }
  const Parameter& their(std::size_t j) const { return theirs_.found.all[j]; }

  /// Whether the checkpoint was extracted from the model as that stores it: the model has all its
  /// names, and some are no module's.
  bool holds_stored_tensors() const {
    if (!theirs_.is_checkpoint) return false;
    std::size_t paired = 0;
    bool has_made_up_name = false;
    for (std::size_t i = 0; i < stored_.first.size(); ++i) {
      if (!stored_.partners[i]) continue;
      ++paired;
      const Weight& weight = stored_.first[i];
      const Parameter* owner = ours_.owner_of(weight);
      has_made_up_name |= owner == nullptr ||
                          (!is_disowned(*owner, weight) && (!has_name(*owner, weight.name()) ||
                                                            owner->kind == ParameterKind::folded));
    }
    return has_made_up_name && paired == stored_.second.size() && !gives_dequantized_values();
  }

  bool gives_dequantized_values() const {
    for (std::size_t i = 0; i < stored_.first.size(); ++i) {
      const std::optional<std::size_t> partner = stored_.partners[i];
      const Parameter* owner = ours_.owner_of(stored_.first[i]);
      if (partner && owner != nullptr && owner->is_quantized() &&
          owner->tensors.front() == stored_.first[i].parts.front() &&
          is_wide_float(stored_.second[*partner].type)) {
        return true;
      }
    }
    return false;
  }

  const Weight* partner_of(const View& holder) const {
    const auto index = static_cast<std::size_t>(&ours_.weight_at(holder) - stored_.first.data());
    const std::optional<std::size_t> partner = stored_.partners[index];
    return partner ? &stored_.second[*partner] : nullptr;
  }

  bool is_stored_alike(const Parameter& a, const Parameter& b) const {
    const auto pairs_up = [&](const View& x, const View& y) {
      const Weight* partner = partner_of(x);
      return partner != nullptr && partner->parts.front() == y;
    };
    const auto is_alike = [&](const Parameter& x, const Parameter& y) {
      if (x.permutation != y.permutation || x.is_quantized() != y.is_quantized()) return false;
      return x.is_quantized() ? std::ranges::equal(x.tensors, y.tensors, pairs_up)
                              : pairs_up(x.tensors.front(), y.tensors.front());
    };
    return is_alike(a, b) && std::ranges::equal(a.copies, b.copies, is_alike);
  }

  void add_pair(std::size_t i, std::size_t j) {
    if (!known_pairs_.emplace(i, j).second) return;
    pairs_.push_back({i, j, is_stored_alike(our(i), their(j))});
    paired_.insert(i);
  }

  bool can_pair(std::size_t i, std::size_t j) {
    const Weight& a = ours_.values_of(i);
    const Weight& b = theirs_.values_of(j);
    const bool are_opposite = !a.branch.empty() && !b.branch.empty() && a.branch != b.branch;
    const bool are_codes = our(i).is_quantized() && theirs_.is_checkpoint &&
                           partner_of(a.parts.front()) == &b && !is_wide_float(b.type);
    return ours_.goes_by_name(i) && !are_opposite && !are_codes;
  }

  void pair_by_name() {
    std::vector<std::string_view> names;
    std::vector<std::size_t> owners;
    for (std::size_t j = 0; j < theirs_.found.all.size(); ++j) {
      if (!theirs_.goes_by_name(j)) continue;
      names.push_back(their(j).name);
      names.insert(names.end(), their(j).other_names.begin(), their(j).other_names.end());
      owners.resize(names.size(), j);
    }
    const std::vector<NameMatch> matches =
        match_checkpoint(ours_.found.all, names, ours_.found.unread);
    for (std::size_t at = 0; at < matches.size(); ++at) {
      const auto& [parameter, folded_into, is_unread] = matches[at];
      if (folded_into) folded_.push_back({*folded_into, owners[at]});
      if (parameter && can_pair(*parameter, owners[at])) add_pair(*parameter, owners[at]);
      if (is_unread && !parameter && !folded_into) unread_.push_back(owners[at]);
    }
  }

  /// The current exporter reads tied tensors under one name, and a checkpoint may have another, of
  /// which the file says only that the module had it. It is a parameter's if it is a second name
  /// for values that were given already, or if nothing else is left for a whole checkpoint to give.
  void pair_unread() {
    std::map<std::vector<std::int64_t>, std::vector<std::size_t>> offered;
    for (const std::size_t j : unread_) offered[their(j).dims].push_back(j);
    if (offered.empty()) return;
    std::map<std::vector<std::int64_t>, std::vector<Pair>> given;
    for (const Pair& each : pairs_) given[our(each.first).dims].push_back(each);

    std::vector<Pair> forced;
    bool is_whole = true;
    for (std::size_t i = 0; i < ours_.found.all.size(); ++i) {
      if (our(i).kind != ParameterKind::learned || paired_.contains(i)) continue;
      const auto found = offered.find(our(i).dims);
      is_whole &= found != offered.end() && found->second.size() == 1;
      if (!is_whole) break;
      forced.push_back({i, found->second.front()});
      offered.erase(found);
    }
    if (!is_whole) forced.clear();
    for (const auto& [dims, unread] : offered) {
      const std::vector<Pair>& alike = given[dims];
      if (alike.empty() ||
          std::ranges::count(alike, alike[0].first, &Pair::first) != std::ssize(alike))
        continue;
      for (const std::size_t j : unread) {
        if (are_equal(their(j), their(alike[0].second))) forced.push_back({alike[0].first, j});
      }
    }
    for (const Pair& each : forced) add_pair(each.first, each.second);
  }

  /// The older exporter stores a tied embedding twice, and does not say so. A checkpoint has it
  /// once.
  void pair_tied_embeddings() {
    std::multimap<std::vector<std::int64_t>, Pair> embeddings;
    std::multimap<std::vector<std::int64_t>, Pair> heads;
    for (const Pair& each : pairs_) {
      const Parameter& given = our(each.first);
      if (given.is_embedding) embeddings.emplace(given.dims, each);
      if (!given.permutation.empty()) heads.emplace(given.dims, each);
    }
    int tries_left = 4096;
    for (std::size_t i = 0; i < ours_.found.all.size() && tries_left > 0; ++i) {
      if (paired_.contains(i) || our(i).dims.size() != 2 || our(i).kind == ParameterKind::constant)
        continue;
      Parameter twin = our(i);
      if (twin.kind == ParameterKind::folded && twin.permutation.empty()) transpose(twin);
      if (twin.is_embedding == !twin.permutation.empty() || twin.is_quantized()) continue;
      auto [other, end] = (twin.is_embedding ? heads : embeddings).equal_range(twin.dims);
      while (other != end && --tries_left > 0 && !are_equal(twin, our(other->second.first)))
        ++other;
      if (other == end || tries_left <= 0) continue;
      our(i) = std::move(twin);
      add_pair(i, other->second.second);
    }
  }

  /// Exporters number the values that they make up, so those names mean nothing in another export.
  void part_other_exports() {
    is_same_export_ = std::ranges::all_of(pairs_, [&](const Pair& each) {
      const std::string_view a = ours_.values_of(each.first).name();
      const std::string_view b = theirs_.values_of(each.second).name();
      return a.starts_with(b) || b.starts_with(a) || !our(each.first).copies.empty() ||
             (our(each.first).is_quantized() && their(each.second).is_quantized());
    });
    std::erase_if(pairs_, [&](const Pair& each) {
      const Parameter& a = our(each.first);
      const Parameter& b = their(each.second);
      if (a.kind != ParameterKind::folded || b.kind != ParameterKind::folded) return false;
      return !is_same_export_ && (a.folded_from.empty() || a.folded_from != b.folded_from);
    });
  }

  bool may_stay_paired(const Weight& a, const Weight& b) const {
    const Parameter* x = ours_.owner_of(a);
    const Parameter* y = theirs_.owner_of(b);
    if (x == nullptr || y == nullptr) return true;
    if (theirs_.is_checkpoint) return !is_disowned(*x, a);
    if (is_disowned(*x, a) != is_disowned(*y, b)) return false;
    const bool are_learned = x->kind == ParameterKind::learned && y->kind == ParameterKind::learned;
    const bool are_renamed = x->name != a.name() && y->name != b.name();
    return are_learned ? !are_renamed || x->name == y->name : is_same_export_;
  }

  void part_stored_pairs() {
    std::unordered_set<const Parameter*> taken;
    std::unordered_set<const Parameter*> alike;
    for (const Pair& each : pairs_) {
      for (const Parameter* side : {&std::as_const(our(each.first)), &their(each.second)}) {
        (each.is_stored_alike ? alike : taken).insert(side);
      }
    }
    for (std::size_t i = 0; i < stored_.first.size(); ++i) {
      std::optional<std::size_t>& partner = stored_.partners[i];
      if (!partner) continue;
      const Weight& a = stored_.first[i];
      const Weight& b = stored_.second[*partner];
      if (alike.contains(ours_.owner_of(a))) continue;
      if (taken.contains(ours_.owner_of(a)) || taken.contains(theirs_.owner_of(b)) ||
          !may_stay_paired(a, b)) {
        partner.reset();
      }
    }
  }

  WeightPairs stored_;
  PairedFile ours_;
  PairedFile theirs_;
  std::vector<Pair> pairs_;
  std::set<std::pair<std::size_t, std::size_t>> known_pairs_;
  std::unordered_set<std::size_t> paired_;
  std::vector<Pair> folded_;
  std::vector<std::size_t> unread_;
  bool is_same_export_ = true;
};

ParameterPairs reversed(ParameterPairs found) {
  std::swap(found.first, found.second);
  for (Pair& each : found.pairs) std::swap(each.first, each.second);
  found.folded.clear();
  WeightPairs& stored = found.stored;
  std::vector<std::optional<std::size_t>> partners(stored.second.size());
  for (std::size_t i = 0; i < stored.first.size(); ++i) {
    if (const std::optional<std::size_t> partner = stored.partners[i]) partners[*partner] = i;
  }
  std::swap(stored.first, stored.second);
  stored.partners = std::move(partners);
  return found;
}

bool have_equal_first_rows(const Parameter& a, const Parameter& b, std::uint64_t size) {
  constexpr std::uint64_t longest_row = 1U << 20U;
  if (a.dims.empty() || size == 0) return true;
  const std::uint64_t row = size / static_cast<std::uint64_t>(a.dims[0]);
  if (row > longest_row) return true;
  std::vector<std::byte> x(static_cast<std::size_t>(row));
  std::vector<std::byte> y(x.size());
  const AxisRange first{0, 0, 1};
  return read_and_release(a, first, x) && read_and_release(b, first, y) && x == y;
}

}  // namespace

ParameterPairs pair_parameters(const WeightSet& first, const WeightSet& second) {
  if (first.is_checkpoint && !second.is_checkpoint)
    return reversed(ParameterPairer(second, first).pair());
  return ParameterPairer(first, second).pair();
}

bool are_equal(const Parameter& a, const Parameter& b) {
  if (a.dims != b.dims || a.data_type != b.data_type || bit_width(a.data_type) < 8) return false;
  const Result<std::uint64_t> size = a.byte_size();
  if (!size || !have_equal_first_rows(a, b, *size)) return false;
  PieceReader first(a);
  PieceReader second(b);
  Result<Bytes> x = Bytes();
  Result<Bytes> y = Bytes();
  for (;;) {
    if (x->empty()) x = first.next();
    if (y->empty()) y = second.next();
    if (!x || !y) return false;
    const std::size_t common = std::min(x->size(), y->size());
    if (common == 0) return x->empty() && y->empty();
    if (as_text(x->first(common)) != as_text(y->first(common))) return false;
    x = x->subspan(common);
    y = y->subspan(common);
  }
}

bool holds_packed(const Parameter& bytes, const Parameter& packed) {
  const unsigned bits = bit_width(packed.data_type);
  const std::optional<std::uint64_t> count = product_of(packed.dims);
  return bytes.data_type == DataType::uint8 && bits != 0 && bits < 8 && count &&
         bytes.dims.size() == 1 && product_of(bytes.dims) == packed_size(*count, bits);
}

}  // namespace onnxmap::detail
