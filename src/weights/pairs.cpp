#include "weights/pairs.hpp"

#include <map>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "onnxmap/model_view.hpp"

namespace onnxmap::detail {

namespace {

Weights tensors_in(const WeightSet& set, OperatorLists lists) {
  Weights tensors = find_weights(set.root, {lists});
  if (!set.is_checkpoint) return tensors;
  std::map<std::string_view, std::string_view> metadata;
  const ModelView model = set.root.as<ModelView>().value_or(ModelView());
  for (const StringStringEntryView entry : model.metadata_props()) {
    metadata.emplace(entry.key(), entry.value());
  }
  for (Weight& tensor : tensors) {
    const auto stated = metadata.find(concat(site_key_prefix, tensor.name()));
    tensor.site = stated != metadata.end() ? stated->second : "";
  }
  return tensors;
}

class Pairer {
 public:
  explicit Pairer(WeightPairs& pairs) : pairs_(pairs), taken_(pairs.second.size()) {
    pairs.partners.resize(pairs.first.size());
  }

  /// Pairs those still free whose key is not empty, and is theirs alone on each side.
  template <class Key, class Fit>
  void pair_by(Key key, Fit fit) {
    const auto theirs = positions_by(pairs_.second, key);
    for (const auto& [shared, i] : positions_by(pairs_.first, key)) {
      const auto found = theirs.find(shared);
      const std::size_t j = found != theirs.end() ? found->second : several;
      if (i == several || j == several || pairs_.partners[i] || taken_[j]) continue;
      if (!fit(pairs_.first[i], pairs_.second[j])) continue;
      pairs_.partners[i] = j;
      taken_[j] = true;
    }
  }

 private:
  static constexpr std::size_t several = static_cast<std::size_t>(-1);

  template <class Key>
  static std::map<std::string_view, std::size_t> positions_by(const Weights& tensors, Key key) {
    std::map<std::string_view, std::size_t> positions;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      const auto [known, is_new] = positions.try_emplace(key(tensors[i]), i);
      if (!is_new) known->second = several;
    }
    positions.erase("");
    return positions;
  }

  WeightPairs& pairs_;
  std::vector<bool> taken_;
};

}  // namespace

WeightPairs pair_weights(const WeightSet& first, const WeightSet& second) {
  const bool are_models = !first.is_checkpoint && !second.is_checkpoint;
  const OperatorLists lists = are_models ? OperatorLists::take : OperatorLists::leave;
  WeightPairs pairs{tensors_in(first, lists), tensors_in(second, lists), {}};
  Pairer pairer(pairs);
  pairer.pair_by([](const Weight& each) { return std::string_view(each.site); },
                 [](const Weight& /*a*/, const Weight& /*b*/) { return true; });
  if (are_models) {
    pairer.pair_by(
        [](const Weight& each) {
          return each.is_a_graphs_value ? each.known_as : std::string_view();
        },
        [](const Weight& a, const Weight& b) {
          return a.branch.empty() || b.branch.empty() || a.branch == b.branch;
        });
  } else {
    pairer.pair_by(
        [](const Weight& each) { return each.name(); },
        [](const Weight& a, const Weight& b) { return a.site.empty() || b.site.empty(); });
  }
  return pairs;
}

}  // namespace onnxmap::detail
