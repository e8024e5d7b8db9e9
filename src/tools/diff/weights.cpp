#include "diff/structure.hpp"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "diff/values.hpp"
#include "extract/whole_tensor.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "print/wording.hpp"
#include "schema/encoder.hpp"
#include "tensor/place.hpp"
#include "views/plain_values.hpp"
#include "weights/pairs.hpp"
#include "write/plan.hpp"

namespace onnxmap::diffing {

namespace {

using extraction::Weight;

std::string whole_text(const Weight& tensor) {
  return printing::data_type_text(tensor.type) + printing::shape_text(tensor.dims());
}

/// A tensor of its own, in memory, with all the elements.
Result<Document> assemble(const Weight& tensor) {
  write::Plan elements;
  ONNXMAP_TRY(extraction::add_elements(elements, tensor));
  schema::Encoder head(MessageType::tensor);
  for (const std::int64_t dim : tensor.dims()) head.add("dims", dim);
  head.add("data_type", tensor.type).begin("raw_data", elements.size());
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
  Result<void> add(const Weight* before, const Weight* after) {
    const std::string name((before != nullptr ? before : after)->name());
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
    for (const Weight* side : {before, after}) {
      if (detail::is_failed_read(side->parts.front(), added.error())) return added;
    }
    options_.on_skip(added.error());
    return {};
  }

  Findings findings() && { return std::move(found_); }

 private:
  static bool line_up(const Weight& before, const Weight& after) {
    return before.dims() == after.dims() &&
           (before.type == after.type || have_comparable_types(before.type, after.type));
  }

  Result<void> add_pair(const Weight& before, const Weight& after, TensorPair pair) {
    ONNXMAP_TRY_SET(pair.before, dense_form(before));
    ONNXMAP_TRY_SET(pair.after, dense_form(after));
    if (bit_width(before.type) != 0) {
      found_.tensors.push_back(std::move(pair));
    } else {
      ONNXMAP_TRY_SET(std::vector<Difference> as_written, compare_storage(pair));
      for (Difference& each : as_written) found_.differences.push_back(std::move(each));
    }
    return {};
  }

  Result<View> dense_form(const Weight& tensor) {
    ONNXMAP_TRY_SET(const TensorView first, detail::tensor_of(tensor.parts.front()));
    if (first.exists() && !first.has_segment()) return View(first);
    ONNXMAP_TRY_SET(Document whole, assemble(tensor));
    return assembled_.emplace_back(std::move(whole)).view();
  }

  const DiffOptions& options_;
  std::vector<Document>& assembled_;
  Findings found_;
};

}  // namespace

Result<Findings> match_weights(const Document& before, const Document& after,
                               const DiffOptions& options, std::vector<Document>& assembled) {
  const auto weights_of = [](const Document& side) {
    return detail::WeightSet{side.view(), detail::is_a_stand_in(detail::input_of(side))};
  };
  const auto [old_tensors, new_tensors, partners] =
      detail::pair_weights(weights_of(before), weights_of(after));
  ONNXMAP_TRY(extraction::require_dense_limit(old_tensors));
  ONNXMAP_TRY(extraction::require_dense_limit(new_tensors));

  WeightMatcher matcher(options, assembled);
  std::vector<bool> paired(new_tensors.size());
  for (std::size_t i = 0; i < old_tensors.size(); ++i) {
    const std::optional<std::size_t> partner = partners[i];
    if (partner) paired[*partner] = true;
    ONNXMAP_TRY(matcher.add(&old_tensors[i], partner ? &new_tensors[*partner] : nullptr));
  }
  for (std::size_t i = 0; i < new_tensors.size(); ++i) {
    if (!paired[i]) ONNXMAP_TRY(matcher.add(nullptr, &new_tensors[i]));
  }
  return std::move(matcher).findings();
}

}  // namespace onnxmap::diffing
