// Which of a checkpoint's names belongs to which parameter.
#include <algorithm>
#include <map>
#include <utility>

#include "parameters/finding.hpp"

namespace onnxmap::detail {

namespace {

/// Checkpoints that were converted from TensorFlow, as BERT's was, have other words for these.
std::string in_pytorch_words(std::string_view name) {
  for (const auto& [theirs, ours] :
       {std::pair<std::string_view, std::string_view>("LayerNorm.gamma", "LayerNorm.weight"),
        {"LayerNorm.beta", "LayerNorm.bias"}}) {
    if (name.ends_with(theirs))
      return std::string(name.substr(0, name.size() - theirs.size())).append(ours);
  }
  return std::string(name);
}

using NameSet = std::map<std::string, NameMatch, std::less<>>;

/// What one side's names have before the other's.
struct Prefix {
  bool is_ours = false;
  std::string_view text{};

  auto operator<=>(const Prefix&) const = default;
};

void count_prefixes(const NameSet& longer, const NameSet& shorter, bool is_ours,
                    std::map<Prefix, std::size_t>& counts) {
  constexpr int most_parts = 8;
  for (const auto& [text, match] : longer) {
    const std::string_view name = text;
    std::size_t end = 0;
    for (int part = 0; part < most_parts; ++part) {
      end = name.find('.', end) + 1;
      if (end == 0) break;
      if (shorter.contains(name.substr(end))) ++counts[{is_ours, name.substr(0, end)}];
    }
  }
}

Prefix best_prefix(const NameSet& ours, const NameSet& theirs) {
  std::map<Prefix, std::size_t> counts;
  count_prefixes(ours, theirs, true, counts);
  count_prefixes(theirs, ours, false, counts);
  auto most = static_cast<std::size_t>(
      std::ranges::count_if(theirs, [&](const auto& each) { return ours.contains(each.first); }));
  Prefix best;
  for (const auto& [prefix, count] : counts) {
    if (count >= most) best = count > most ? prefix : Prefix();
    most = std::max(most, count);
  }
  return best;
}

}  // namespace

std::vector<NameMatch> match_checkpoint(std::span<const Parameter> parameters,
                                        std::span<const std::string_view> names,
                                        std::span<const std::string> unread) {
  NameSet ours;
  std::map<std::string_view, std::size_t> as_spelled;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& each = parameters[i];
    as_spelled.emplace(each.name, i);
    ours[in_pytorch_words(each.name)].parameter = i;
    for (const std::string& name : each.other_names) ours[in_pytorch_words(name)].parameter = i;
    for (const std::string& name : each.folded_from) ours[in_pytorch_words(name)].folded_into = i;
  }
  for (const std::string& name : unread) ours[in_pytorch_words(name)].is_unread = true;
  NameSet theirs;
  for (const std::string_view name : names) theirs.try_emplace(in_pytorch_words(name));

  const Prefix prefix = best_prefix(ours, theirs);
  std::vector<NameMatch> matches;
  matches.reserve(names.size());
  for (const std::string_view given : names) {
    const std::string name = in_pytorch_words(given);
    auto found = ours.end();
    if (prefix.is_ours) found = ours.find(std::string(prefix.text) + name);
    if (!prefix.is_ours && name.starts_with(prefix.text))
      found = ours.find(name.substr(prefix.text.size()));
    // A head may lie outside the prefix, and then has the same name on both sides.
    const bool is_taken = prefix.is_ours ? name.starts_with(prefix.text) &&
                                               theirs.contains(name.substr(prefix.text.size()))
                                         : theirs.contains(std::string(prefix.text) + name);
    if (found == ours.end() && !is_taken) found = ours.find(name);
    matches.push_back(found != ours.end() ? found->second : NameMatch());
    const auto exact = as_spelled.find(given);
    if (prefix.text.empty() && exact != as_spelled.end()) matches.back().parameter = exact->second;
  }
  return matches;
}

}  // namespace onnxmap::detail

namespace onnxmap {

std::vector<std::optional<std::size_t>> match_parameters(std::span<const Parameter> parameters,
                                                         std::span<const std::string> names) {
  const std::vector<std::string_view> views(names.begin(), names.end());
  std::vector<std::optional<std::size_t>> positions;
  positions.reserve(names.size());
  for (const detail::NameMatch& match : detail::match_checkpoint(parameters, views)) {
    positions.push_back(match.parameter);
  }
  return positions;
}

}  // namespace onnxmap
