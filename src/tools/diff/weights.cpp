#include "diff/structure.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "diff/values.hpp"
#include "extract/whole_tensor.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "parameters/finding.hpp"
#include "parameters/pairing.hpp"
#include "parameters/reading.hpp"
#include "print/wording.hpp"
#include "schema/encoder.hpp"
#include "tensor/place.hpp"
#include "views/plain_values.hpp"
#include "write/plan.hpp"

namespace onnxmap::diffing {

namespace {

std::string whole_text(const Parameter& parameter) {
  return printing::data_type_text(parameter.data_type) + printing::shape_text(parameter.dims) +
         (parameter.is_quantized() ? " quantized" : "");
}

/// A tensor of its own, in memory, with all the elements.
Result<Document> assemble(const Parameter& tensor) {
  write::Plan elements;
  ONNXMAP_TRY(extraction::add_elements(elements, tensor));
  schema::Encoder head(MessageType::tensor);
  for (const std::int64_t dim : tensor.dims) head.add("dims", dim);
  head.add("data_type", tensor.data_type).begin("raw_data", elements.size());
  const auto bytes = std::make_shared<std::string>(head.bytes);
  ONNXMAP_TRY(elements.write([&](Bytes part) {
    bytes->append(detail::as_text(part));
    return Result<void>();
  }));
  return Document::open(Memory{std::as_bytes(std::span(*bytes)), bytes}, MessageType::tensor);
}

class WeightMatcher {
 public:
  WeightMatcher(const DiffOptions& options, std::vector<Document>& assembled)
      : options_(options), assembled_(assembled) {}

  /// One side may be null.
  Result<void> add(const std::string& name, const Parameter* before, const Parameter* after) {
    TensorPair pair{{}, {}, Place().then("weights").named(name), found_.differences.size()};
    if (before == nullptr || after == nullptr || !line_up(*before, *after)) {
      const Change change = before == nullptr  ? Change::added
                            : after == nullptr ? Change::removed
                                               : Change::changed;
      found_.differences.push_back({change, pair.place.path(), name,
                                    before != nullptr ? whole_text(*before) : "",
                                    after != nullptr ? whole_text(*after) : ""});
      return {};
    }
    Result<void> added = add_pair(*before, *after, std::move(pair));
    if (added || !options_.on_skip) return added;
    for (const Parameter* side : {before, after}) {
      if (detail::is_failed_read(side->tensors.front(), added.error())) return added;
    }
    options_.on_skip(added.error());
    return {};
  }

  /// Each copy is compared, since a quantizer may have changed only one.
  Result<void> add_copies(const Parameter& before, const Parameter& after, bool goes_by_after) {
    const auto copy_of = [](const Parameter& parameter, std::size_t i) {
      return i == 0 || i > parameter.copies.size() ? &parameter : &parameter.copies[i - 1];
    };
    for (std::size_t i = 0; i <= std::max(before.copies.size(), after.copies.size()); ++i) {
      const Parameter* was = copy_of(before, i);
      const Parameter* is = copy_of(after, i);
      const bool is_theirs = i == 0 ? goes_by_after : was == &before;
      ONNXMAP_TRY(add((is_theirs ? is : was)->name, was, is));
    }
    return {};
  }

  Findings findings() && { return std::move(found_); }

 private:
  static bool line_up(const Parameter& before, const Parameter& after) {
    if (detail::holds_packed(before, after) || detail::holds_packed(after, before)) return true;
    return before.dims == after.dims && (before.data_type == after.data_type ||
                                         have_comparable_types(before.data_type, after.data_type));
  }

  Result<void> add_pair(const Parameter& before, const Parameter& after, TensorPair pair) {
    ONNXMAP_TRY_SET(pair.before, dense_form(before));
    ONNXMAP_TRY_SET(pair.after, dense_form(after));
    // The order of the elements does not matter, if it is the same on both sides.
    for (const auto& [side, other, out] : {std::tuple(&before, &after, &pair.computed_before),
                                           std::tuple(&after, &before, &pair.computed_after)}) {
      Parameter own = *side;
      if (!own.permutation.empty() && !other->permutation.empty()) detail::transpose(own);
      if (detail::is_as_stored(own)) continue;
      ONNXMAP_TRY(own.byte_size());
      *out = std::make_shared<const Parameter>(std::move(own));
    }
    if (bit_width(before.data_type) != 0) {
      pair.wording = {whole_text(before), whole_text(after)};
      found_.tensors.push_back(std::move(pair));
    } else {
      ONNXMAP_TRY_SET(std::vector<Difference> as_written, compare_storage(pair));
      for (Difference& each : as_written) found_.differences.push_back(std::move(each));
    }
    return {};
  }

  Result<View> dense_form(const Parameter& tensor) {
    ONNXMAP_TRY_SET(const TensorView first, detail::tensor_of(tensor.tensors.front()));
    if (first.exists() && !first.has_segment()) return View(first);
    ONNXMAP_TRY_SET(Document whole, assemble(tensor));
    return assembled_.emplace_back(std::move(whole)).view();
  }

  const DiffOptions& options_;
  std::vector<Document>& assembled_;
  Findings found_;
};

/// The stored tensors that have been dealt with.
class Covered {
 public:
  void add(const Parameter& parameter) {
    detail::for_each_copy(parameter, [&](const Parameter& copy) {
      tensors_.insert(copy.tensors.begin(), copy.tensors.end());
    });
  }
  bool has(const View& tensor) const { return tensors_.contains(tensor); }

 private:
  std::unordered_set<View> tensors_;
};

/// What one side alone has. An exporter's constants are no weights.
std::vector<Parameter> left_over(const std::vector<Parameter>& parameters, const Covered& covered) {
  std::vector<Parameter> rest;
  for (const Parameter& each : parameters) {
    if (each.kind != ParameterKind::constant && !covered.has(each.tensors.front()))
      rest.push_back(each);
  }
  return rest;
}

}  // namespace

Result<Findings> match_weights(const Document& before, const Document& after,
                               const DiffOptions& options, std::vector<Document>& assembled) {
  const auto weights_of = [](const Document& side) {
    return detail::WeightSet{side.view(), detail::is_a_stand_in(detail::input_of(side))};
  };
  const detail::ParameterPairs found =
      detail::pair_parameters(weights_of(before), weights_of(after));
  for (const auto* side : {&found.first, &found.second})
    ONNXMAP_TRY(extraction::require_dense_limit(*side));

  WeightMatcher matcher(options, assembled);
  Covered old_ones;
  Covered new_ones;
  std::vector<detail::ParameterPairs::Pair> pairs = found.pairs;
  std::ranges::sort(pairs, {}, [](const auto& each) { return std::pair(each.first, each.second); });
  for (const detail::ParameterPairs::Pair& pair : pairs) {
    const Parameter& was = found.first[pair.first];
    const Parameter& is = found.second[pair.second];
    const bool is_another_name =
        old_ones.has(was.tensors.front()) || std::ranges::count(was.other_names, is.name) != 0;
    ONNXMAP_TRY(matcher.add_copies(was, is, is_another_name));
    old_ones.add(was);
    new_ones.add(is);
  }
  const detail::WeightPairs& stored = found.stored;
  for (std::size_t i = 0; i < stored.first.size(); ++i) {
    const std::optional<std::size_t> partner = stored.partners[i];
    if (!partner || old_ones.has(stored.first[i].parts.front())) continue;
    const Parameter was = detail::as_parameter(stored.first[i]);
    const Parameter is = detail::as_parameter(stored.second[*partner]);
    ONNXMAP_TRY(matcher.add(was.name, &was, &is));
    old_ones.add(was);
    new_ones.add(is);
  }
  for (const Parameter& was : left_over(found.first, old_ones))
    ONNXMAP_TRY(matcher.add(was.name, &was, nullptr));
  for (const Parameter& is : left_over(found.second, new_ones))
    ONNXMAP_TRY(matcher.add(is.name, nullptr, &is));
  return std::move(matcher).findings();
}

}  // namespace onnxmap::diffing
