#include "onnxmap/diff.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "diff/describe.hpp"
#include "diff/structure.hpp"
#include "diff/values.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "tensor/place.hpp"
#include "write/output.hpp"

namespace onnxmap {

namespace {

/// A tensor in the model that makes no sense can still be compared as it is written.
Result<void> require_external_data(const diffing::TensorPair& pair) {
  for (const View& side : {pair.before, pair.after}) {
    const TensorView tensor = side.as<TensorView>().value_or(TensorView());
    if (tensor.storage() != Storage::external) continue;
    ONNXMAP_TRY(tensor.owner());
  }
  return {};
}

/// The error may be either side's. One that has no readable place explains it.
bool is_failed_read(const diffing::TensorPair& pair, const Error& error) {
  const auto explains_it = [&](const View& side) {
    const Result<detail::Place> place =
        detail::place_of(side.as<TensorView>().value_or(TensorView()));
    return !place && place.error().reason() == error.reason() &&
           !detail::is_failed_read(side, error);
  };
  return !detail::is_about_the_content(error.code()) && !explains_it(pair.before) &&
         !explains_it(pair.after);
}

Result<std::vector<Difference>> with_values(diffing::Findings found, const DiffOptions& options) {
  std::vector<diffing::Comparand> before;
  std::vector<diffing::Comparand> after;
  for (const diffing::TensorPair& pair : found.tensors) {
    before.push_back({pair.before, pair.computed_before.get()});
    after.push_back({pair.after, pair.computed_after.get()});
  }
  const std::vector<Result<ValueDifference>> values =
      diffing::compare_values(before, after, options.progress, options.tolerance);

  std::vector<Difference> all;
  std::size_t next = 0;
  const auto take_up_to = [&](std::size_t end) {
    while (next < end) all.push_back(std::move(found.differences[next++]));
  };
  for (std::size_t i = 0; i < values.size(); ++i) {
    const diffing::TensorPair& pair = found.tensors[i];
    take_up_to(pair.position);
    const bool is_computed = pair.computed_before || pair.computed_after;
    if (!values[i] && (is_computed || is_failed_read(pair, values[i].error())))
      return values[i].error();
    if (!values[i]) {
      const Result<void> reached = require_external_data(pair);
      if (!reached && options.on_skip) {
        options.on_skip(reached.error());
        continue;
      }
      ONNXMAP_TRY(reached);
      ONNXMAP_TRY_SET(std::vector<Difference> as_written, diffing::compare_storage(pair));
      std::ranges::move(as_written, std::back_inserter(all));
    } else if (values[i]->differing != 0) {
      const auto [was, is] = pair.wording.value_or(
          std::pair(diffing::describe(pair.before), diffing::describe(pair.after)));
      all.push_back({Change::changed, pair.place.path(), pair.place.name(), was, is, *values[i]});
    }
  }
  take_up_to(found.differences.size());
  return all;
}

/// Those that are no difference of values follow, in their order.
std::vector<Difference> worst_first(std::vector<Difference> differences) {
  const auto is_worse = [](const Difference* a, const Difference* b) {
    return a->values && (!b->values || diffing::is_worse(*a->values, *b->values));
  };
  std::multiset<Difference*, decltype(is_worse)> order(is_worse);
  for (Difference& each : differences) order.insert(&each);
  std::vector<Difference> sorted;
  sorted.reserve(order.size());
  for (Difference* each : order) sorted.push_back(std::move(*each));
  return sorted;
}

}  // namespace

std::string_view name_of(Change change) noexcept {
  switch (change) {
    case Change::added: return "added";
    case Change::removed: return "removed";
    case Change::changed: return "changed";
    case Change::reordered: return "reordered";
  }
  return "";
}

Result<std::vector<Difference>> diff(const Document& before, const Document& after,
                                     const DiffOptions& options) {
  if (before.view().message_type() != after.view().message_type()) {
    return Error(ErrorCode::invalid_argument, "the documents hold different types of message");
  }
  const Tolerance tolerance = options.tolerance.value_or(Tolerance());
  for (const double bound : {tolerance.atol, tolerance.rtol}) {
    if (std::isfinite(bound) && bound >= 0) continue;
    return Error(ErrorCode::invalid_argument, "a tolerance must be finite, and not negative");
  }
  const platform::CheckedRead reading;
  bool weights_only = options.weights_only;
  for (const Document* side : {&before, &after}) {
    ONNXMAP_TRY(write::require_sound(*side));
    weights_only |= detail::is_a_stand_in(detail::input_of(*side));
  }
  std::vector<Document> assembled;
  ONNXMAP_TRY_SET(diffing::Findings found,
                  weights_only ? diffing::match_weights(before, after, options, assembled)
                               : diffing::compare_structure(before.view(), after.view()));
  Result<std::vector<Difference>> differences = with_values(std::move(found), options);
  for (const Document* side : {&before, &after}) {
    if (const std::optional<Error> damage = side->damage()) return *damage;
  }
  if (differences && weights_only) return worst_first(*std::move(differences));
  return differences;
}

}  // namespace onnxmap
