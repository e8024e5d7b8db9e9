#include "diff/weights.hpp"

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "diff/values.hpp"
#include "extract/whole_tensor.hpp"
#include "onnxmap/detail/schema.hpp"
#include "print/wording.hpp"
#include "wire/encode.hpp"
#include "write/plan.hpp"

namespace onnxmap::diffing {

namespace {

using extraction::WholeTensor;

std::string whole_text(const WholeTensor& tensor) {
  return printing::data_type_text(tensor.type) + printing::shape_text(tensor.dims);
}

consteval std::uint32_t tensor_field(std::string_view name) {
  return detail::spec_of(MessageType::tensor)
      .fields[detail::index_of(MessageType::tensor, name)]
      .number;
}

/// A tensor of its own, in memory, with all the elements.
Result<Document> assemble(const WholeTensor& tensor) {
  write::Plan elements;
  ONNXMAP_TRY(extraction::add_elements(elements, tensor));
  const auto bytes = std::make_shared<std::string>();
  const auto add_number = [&](std::uint32_t field, auto value) {
    *bytes += wire::encode_number(field, wire::WireType::varint, static_cast<std::uint64_t>(value));
  };
  for (const std::int64_t dim : tensor.dims) add_number(tensor_field("dims"), dim);
  add_number(tensor_field("data_type"), tensor.type);
  *bytes += wire::encode_head(tensor_field("raw_data"), elements.size());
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
  Result<void> add(const WholeTensor* before, const WholeTensor* after) {
    const std::string& name = (before != nullptr ? before : after)->name;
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
    options_.on_skip(added.error());
    return {};
  }

  Findings findings() && { return std::move(found_); }

 private:
  static bool line_up(const WholeTensor& before, const WholeTensor& after) {
    return before.dims == after.dims &&
           (before.type == after.type || have_comparable_types(before.type, after.type));
  }

  Result<void> add_pair(const WholeTensor& before, const WholeTensor& after, TensorPair pair) {
    ONNXMAP_TRY_SET(pair.before, dense_form(before));
    ONNXMAP_TRY_SET(pair.after, dense_form(after));
    if (bit_width(before.type) != 0) {
      found_.tensors.push_back(std::move(pair));
    } else {
      for (Difference& each : compare_storage(pair)) found_.differences.push_back(std::move(each));
    }
    return {};
  }

  Result<View> dense_form(const WholeTensor& tensor) {
    const std::optional<TensorView> first = tensor.parts.front().as<TensorView>();
    if (first && !first->has_segment()) return tensor.parts.front();
    ONNXMAP_TRY_SET(Document whole, assemble(tensor));
    return assembled_.emplace_back(std::move(whole)).view();
  }

  const DiffOptions& options_;
  std::vector<Document>& assembled_;
  Findings found_;
};

}  // namespace

Result<Findings> match_weights(const View& before, const View& after, const DiffOptions& options,
                               std::vector<Document>& assembled) {
  const std::vector<WholeTensor> old_tensors = extraction::choose_tensors(before, {});
  std::vector<WholeTensor> new_tensors = extraction::choose_tensors(after, {});
  ONNXMAP_TRY(extraction::require_dense_limit(old_tensors));
  ONNXMAP_TRY(extraction::require_dense_limit(new_tensors));
  // Files of one tensor each are meant to be compared, whatever they call it.
  if (before.as<TensorView>() && !old_tensors.empty() && !new_tensors.empty()) {
    new_tensors.front().name = old_tensors.front().name;
  }
  std::multimap<std::string_view, std::size_t> unpaired;
  for (std::size_t i = 0; i < new_tensors.size(); ++i) unpaired.emplace(new_tensors[i].name, i);
  std::vector<bool> paired(new_tensors.size());

  WeightMatcher matcher(options, assembled);
  for (const WholeTensor& tensor : old_tensors) {
    const WholeTensor* partner = nullptr;
    if (const auto same = unpaired.lower_bound(tensor.name);
        same != unpaired.end() && same->first == tensor.name) {
      partner = &new_tensors[same->second];
      paired[same->second] = true;
      unpaired.erase(same);
    }
    ONNXMAP_TRY(matcher.add(&tensor, partner));
  }
  for (std::size_t i = 0; i < new_tensors.size(); ++i) {
    if (!paired[i]) ONNXMAP_TRY(matcher.add(nullptr, &new_tensors[i]));
  }
  return std::move(matcher).findings();
}

}  // namespace onnxmap::diffing
