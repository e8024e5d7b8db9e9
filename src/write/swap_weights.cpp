#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/elements.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "tensor/shape.hpp"
#include "views/plain_values.hpp"
#include "weights/pairs.hpp"
#include "wire/encode.hpp"
#include "write/changes.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

using detail::concat;
using detail::quote;
using detail::Weight;
using detail::WeightPairs;

bool is_sparse(const Weight& tensor) noexcept {
  return tensor.parts.front().message_type() == MessageType::sparse_tensor;
}

/// The messages that hold its data, in an order that does not depend on the file's.
Result<std::vector<TensorView>> holders_of(const Weight& tensor) {
  if (tensor.parts.front().message_type() == MessageType::attribute) {
    ONNXMAP_TRY_SET(const TensorView plain, detail::tensor_of(tensor.parts.front()));
    return std::vector{plain};
  }
  if (const auto sparse = tensor.parts.front().as<SparseTensorView>()) {
    if (!sparse->has_indices()) return std::vector{sparse->values()};
    return std::vector{sparse->values(), sparse->indices()};
  }
  std::multimap<std::int64_t, View> by_start;
  for (const View& part : tensor.parts) by_start.emplace(as_tensor(part).segment().begin(), part);
  std::vector<TensorView> chunks;
  chunks.reserve(by_start.size());
  for (const auto& [start, chunk] : by_start) chunks.push_back(as_tensor(chunk));
  return chunks;
}

Error mismatch(const Weight& theirs, ErrorCode code, std::string_view how) {
  return {code,
          concat(quote(theirs.name()), how),
          {detail::input_of(theirs.parts.front()).origin().given_path}};
}

Result<void> swap_tensor(const Weight& ours, const Weight& theirs, Supplies& supplies) {
  ONNXMAP_TRY_SET(const std::vector<TensorView> old_pieces, holders_of(ours));
  ONNXMAP_TRY_SET(const std::vector<TensorView> new_pieces, holders_of(theirs));
  const auto stored_otherwise = [&] {
    return mismatch(theirs, ErrorCode::unsupported,
                    " must be stored as in the model: in the same segments, or as a sparse tensor "
                    "of the same shape");
  };
  if (old_pieces.size() != new_pieces.size() || (is_sparse(ours) && ours.dims() != theirs.dims())) {
    return stored_otherwise();
  }
  for (std::size_t i = 0; i < old_pieces.size(); ++i) {
    const TensorView& before = old_pieces[i];
    const TensorView& after = new_pieces[i];
    const bool same_type = before.data_type() == after.data_type();
    if (!same_type || !std::ranges::equal(before.dims(), after.dims())) {
      return mismatch(theirs, same_type ? ErrorCode::size_mismatch : ErrorCode::type_mismatch,
                      concat(" is ", detail::type_and_shape(after), " here, but ",
                             detail::type_and_shape(before), " in the model"));
    }
    if (before.data_type() == DataType::string) {
      if (std::ranges::equal(before.string_data(), after.string_data())) continue;
      return mismatch(theirs, ErrorCode::unsupported,
                      " holds other strings, which cannot be swapped in");
    }
    ONNXMAP_TRY_SET(const std::uint64_t size, after.byte_size());
    if (before.byte_size().value_or(0) != size ||
        before.segment().begin() != after.segment().begin()) {
      return stored_otherwise();
    }
    const View attribute = detail::attribute_behind(before);
    supplies.insert_or_assign(attribute.exists() ? attribute : View(before), View(after));
  }
  return {};
}

/// Turns pairs with a whole model into pairs with a part that was cut from it, in which places and
/// the owners of names may have changed. Gives those of the new tensors whose weights were cut
/// away.
std::set<std::size_t> narrow_to(const Model& part, const Model& whole, WeightPairs& pairs) {
  WeightPairs kept = detail::pair_weights({part.view()}, {whole.view()});
  std::unordered_map<View, std::size_t> replacements;
  std::set<std::size_t> cut_away;
  for (std::size_t i = 0; i < pairs.first.size(); ++i) {
    const std::optional<std::size_t> partner = pairs.partners[i];
    if (!partner) continue;
    replacements.emplace(pairs.first[i].parts.front(), *partner);
    cut_away.insert(*partner);
  }
  bool all_are_traced = true;
  for (std::optional<std::size_t>& partner : kept.partners) {
    const std::optional<std::size_t> original = std::exchange(partner, std::nullopt);
    all_are_traced &= original.has_value();
    if (!original) continue;
    const auto found = replacements.find(kept.second[*original].parts.front());
    if (found != replacements.end()) cut_away.erase(partner.emplace(found->second));
  }
  pairs.first = std::move(kept.first);
  pairs.partners = std::move(kept.partners);
  return all_are_traced ? cut_away : std::set<std::size_t>();
}

bool is_left_out(const Weight& tensor, const Supplies& supplies) {
  return std::ranges::any_of(tensor.parts, [&](const View& part) {
    const auto supply = supplies.find(part);
    const View* holder = supply != supplies.end() ? std::get_if<View>(&supply->second) : &part;
    return holder != nullptr && location_of(as_tensor(*holder)).starts_with(detail::left_out_mark);
  });
}

/// The names of what a swap leaves undone.
struct Unmatched {
  /// Each with a count and the first few names.
  std::vector<std::string> complaints() const {
    std::vector<std::string> lines;
    const auto add = [&](const std::vector<std::string_view>& names, std::string_view what) {
      if (names.empty()) return;
      lines.push_back(concat(what, " (", names.size(), "): ", detail::quote_some(names)));
    };
    add(unused, "new tensors that match no weight of the model");
    add(sparse_on_one_side, "tensors that are sparse on one side only");
    add(namesakes, "weights that share a name with a new tensor, but go by their paths");
    add(missing, "weights that were left out of the model, and are still missing");
    return lines;
  }

  std::vector<std::string_view> unused;
  std::vector<std::string_view> sparse_on_one_side;
  std::vector<std::string_view> namesakes;
  std::vector<std::string_view> missing;
};

Result<Unmatched> swap_pairs(const WeightPairs& pairs, std::set<std::size_t> placed,
                             Supplies& supplies) {
  std::set<std::string_view> bare_names;
  for (const Weight& theirs : pairs.second) {
    if (theirs.site.empty()) bare_names.insert(theirs.name());
  }
  Unmatched unmatched;
  for (std::size_t i = 0; i < pairs.first.size(); ++i) {
    const Weight& ours = pairs.first[i];
    if (const std::optional<std::size_t> partner = pairs.partners[i]) {
      placed.insert(*partner);
      if (is_sparse(ours) == is_sparse(pairs.second[*partner])) {
        ONNXMAP_TRY(swap_tensor(ours, pairs.second[*partner], supplies));
      } else {
        unmatched.sparse_on_one_side.push_back(ours.name());
      }
    } else if (ours.is_a_graphs_value && bare_names.contains(ours.known_as)) {
      unmatched.namesakes.push_back(ours.name());
    }
    if (is_left_out(ours, supplies)) unmatched.missing.push_back(ours.name());
  }
  for (std::size_t j = 0; j < pairs.second.size(); ++j) {
    if (!placed.contains(j)) unmatched.unused.push_back(pairs.second[j].name());
  }
  return unmatched;
}

Result<void> set_plain_value(const AttributeView& attribute, const TensorView& tensor,
                             Edits& edits) {
  ONNXMAP_TRY_SET(const std::uint64_t size, tensor.byte_size());
  std::vector<std::byte> bytes(detail::held_size(size));
  ONNXMAP_TRY(tensor.copy_bytes(bytes));

  const bool of_floats = tensor.data_type() == DataType::float32;
  const std::string_view list = of_floats ? "floats" : "ints";
  const std::string_view single = of_floats ? "f" : "i";
  const FieldSpec& field =
      field_named(MessageType::attribute, tensor.dims().empty() ? single : list);
  std::string records;
  for (std::size_t i = 0; i < bytes.size() * 8 / bit_width(tensor.data_type()); ++i) {
    const std::uint64_t bits = of_floats ? detail::load_element<std::uint32_t>(bytes.data(), i)
                                         : detail::load_element<std::uint64_t>(bytes.data(), i);
    records += wire::encode_number(field.number, field.wire_type(), bits);
  }
  edits.clear(attribute, field);
  edits.add(attribute, field, std::move(records));
  return {};
}

}  // namespace

Result<void> swap_weights(const Model& model, const Model* cut_from, Supplies& supplies,
                          const RepackOptions& options) {
  if (!options.weights) return {};
  ONNXMAP_TRY(require_sound(*options.weights));
  const detail::OpenInput& input = detail::input_of(*options.weights);
  WeightPairs pairs = detail::pair_weights({(cut_from != nullptr ? *cut_from : model).view()},
                                           {options.weights->view(), is_a_stand_in(input)});
  std::set<std::size_t> cut_away;
  if (cut_from != nullptr) cut_away = narrow_to(model, *cut_from, pairs);
  ONNXMAP_TRY_SET(Unmatched unmatched, swap_pairs(pairs, std::move(cut_away), supplies));
  if (options.layout == DataLayout::without_weights) unmatched.missing.clear();

  const ErrorSite site{input.origin().given_path};
  if (unmatched.unused.size() == pairs.second.size()) {
    return Error(ErrorCode::unknown_name,
                 concat("the model has no weight with any of these names: ",
                        detail::quote_some(unmatched.unused)),
                 site);
  }
  std::string reason;
  for (const std::string& complaint : unmatched.complaints()) {
    if (options.skip_unmatched) warn(options, "skipped " + complaint);
    reason += complaint + "; ";
  }
  if (reason.empty() || options.skip_unmatched) return {};
  return Error(ErrorCode::unknown_name,
               concat("there are ", reason, "to swap in only the rest, pass --skip-unmatched"),
               site);
}

Result<void> set_plain_values(const Supplies& supplies, Edits& edits) {
  for (const auto& [message, supply] : supplies) {
    const std::optional<AttributeView> attribute = message.as<AttributeView>();
    if (!attribute) continue;
    ONNXMAP_TRY(set_plain_value(*attribute, as_tensor(std::get<View>(supply)), edits));
  }
  return {};
}

}  // namespace onnxmap::write
