#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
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
#include "parameters/casting.hpp"
#include "parameters/finding.hpp"
#include "parameters/pairing.hpp"
#include "parameters/reading.hpp"
#include "tensor/shape.hpp"
#include "views/plain_values.hpp"
#include "wire/encode.hpp"
#include "write/changes.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

using detail::concat;
using detail::ParameterPairs;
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

Error mismatch(const Parameter& theirs, ErrorCode code, std::string_view how) {
  return {code,
          concat(quote(theirs.name), how),
          {detail::input_of(theirs.tensors.front()).origin().given_path}};
}

std::string form_text(const Parameter& parameter) {
  std::string text = detail::type_text(parameter.data_type) + "[";
  for (std::size_t axis = 0; axis < parameter.dims.size(); ++axis) {
    text += concat(axis == 0 ? "" : ", ", parameter.dims[axis]);
  }
  return text + "]";
}

/// The one tensor or attribute that has all its elements.
bool is_whole(const Parameter& parameter) {
  const View& holder = parameter.tensors.front();
  return holder.message_type() != MessageType::sparse_tensor && !as_tensor(holder).has_segment();
}

/// Gives what `ours` stores the values of `theirs`: dequantized, transposed and cast as need be.
Result<void> swap_parameter(const Parameter& ours, Parameter theirs, Supplies& supplies) {
  const bool is_packed = detail::holds_packed(theirs, ours);
  const bool can_be_cast =
      ours.data_type == theirs.data_type ||
      (detail::is_wide_float(ours.data_type) && detail::is_wide_float(theirs.data_type));
  if (!is_packed && (!can_be_cast || ours.dims != theirs.dims)) {
    return mismatch(
        theirs, can_be_cast ? ErrorCode::size_mismatch : ErrorCode::type_mismatch,
        concat(" is ", form_text(theirs), " here, but ", form_text(ours), " in the model"));
  }
  ONNXMAP_TRY(theirs.byte_size());
  if (!ours.permutation.empty()) detail::transpose(theirs);
  const DataType type = is_packed ? DataType::uint8 : ours.data_type;
  if (detail::is_as_stored(theirs) && theirs.data_type == ours.data_type && is_whole(theirs)) {
    ONNXMAP_TRY_SET(const TensorView holder, detail::tensor_of(theirs.tensors.front()));
    supplies.insert_or_assign(ours.tensors.front(), View(holder));
    return {};
  }
  supplies.insert_or_assign(ours.tensors.front(),
                            Producer([source = std::move(theirs), type](const Sink& sink) {
                              return detail::for_each_piece(source, type, sink);
                            }));
  return {};
}

Result<void> swap_tensor(const Weight& ours, const Weight& stored, Supplies& supplies) {
  const Parameter theirs = detail::as_parameter(stored);
  if (const Parameter target = detail::as_parameter(ours);
      is_whole(target) && is_whole(theirs) && bit_width(ours.type) != 0) {
    return swap_parameter(target, theirs, supplies);
  }
  ONNXMAP_TRY_SET(const std::vector<TensorView> old_pieces, holders_of(ours));
  ONNXMAP_TRY_SET(const std::vector<TensorView> new_pieces, holders_of(stored));
  const auto stored_otherwise = [&] {
    return mismatch(theirs, ErrorCode::unsupported,
                    " must be stored as in the model: in the same segments, or as a sparse tensor "
                    "of the same shape");
  };
  if (old_pieces.size() != new_pieces.size() || (is_sparse(ours) && ours.dims() != theirs.dims)) {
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

/// What the new weights have for one of the model's.
struct Offer {
  const Weight* stored = nullptr;
  /// Or else the parameter that the weight has the values of, and the new ones under its names.
  const Parameter* target = nullptr;
  std::vector<const Parameter*> sources{};
  /// New ones that the exporter folded into it.
  std::vector<const Parameter*> folded{};
};

class Swapper {
 public:
  Swapper(const ParameterPairs& found, Supplies& supplies) : found_(found), supplies_(supplies) {
    const WeightPairs& stored = found.stored;
    for (std::size_t i = 0; i < stored.first.size(); ++i) {
      if (const std::optional<std::size_t> partner = stored.partners[i]) {
        offers_[stored.first[i].parts.front()].stored = &stored.second[*partner];
      }
    }
    for (const auto& [first, second, is_stored_alike] : found.pairs) {
      detail::for_each_copy(found.first[first],
                            [&, j = second, alike = is_stored_alike](const Parameter& copy) {
                              Offer& offer = offers_[copy.tensors.front()];
                              if (!alike) offer.target = &copy;
                              offer.sources.push_back(&found.second[j]);
                            });
    }
    for (const ParameterPairs::Pair& each : found.folded) {
      offers_[found.first[each.first].tensors.front()].folded.push_back(&found.second[each.second]);
    }
    for (const Weight& theirs : stored.second) {
      if (theirs.site.empty()) bare_names_.insert(theirs.name());
    }
  }

  /// `original` is the same weight in the model that was paired, if that is known.
  Result<void> swap(const Weight& ours, const Weight* original) {
    const auto offer = original != nullptr ? offers_.find(original->parts.front()) : offers_.end();
    if (offer != offers_.end()) {
      ONNXMAP_TRY(accept(ours, offer->second));
    } else if (ours.is_a_graphs_value && bare_names_.contains(ours.known_as)) {
      unmatched_.namesakes.push_back(ours.name());
    }
    if (is_left_out(ours, supplies_)) unmatched_.missing.push_back(ours.name());
    return {};
  }

  /// New weights for parts of the model that were cut away are not needed.
  void excuse_all_offers() {
    for (const auto& [holder, offer] : offers_) note_placed(offer);
  }

  /// Fails if a new weight has a place that cannot take it.
  Result<Unmatched> finish(const ErrorSite& site, bool is_checkpoint) && {
    std::string reason;
    const auto add = [&](const std::set<std::string_view>& names, std::string_view what) {
      if (!names.empty())
        reason += concat(what, " (", names.size(), "): ", detail::quote_some(names), "; ");
    };
    add(quantized_, "the model has these quantized");
    add(folded_, "the exporter has folded these into other values");
    if (!reason.empty()) {
      return Error(ErrorCode::unsupported, reason + "leave them out, or export the model again",
                   site);
    }
    for (const Parameter& theirs : found_.second) {
      if (!is_checkpoint && theirs.kind == ParameterKind::constant) note_placed(theirs);
    }
    for (const Weight& theirs : found_.stored.second) {
      if (!placed_.contains(theirs.parts.front())) unmatched_.unused.push_back(theirs.name());
    }
    return std::move(unmatched_);
  }

  bool has_placed_any() const noexcept { return !placed_.empty(); }

 private:
  void note_placed(const Parameter& theirs) {
    detail::for_each_copy(theirs, [&](const Parameter& copy) {
      placed_.insert(copy.tensors.begin(), copy.tensors.end());
    });
  }

  void note_placed(const Offer& offer) {
    if (offer.stored != nullptr) placed_.insert(offer.stored->parts.front());
    for (const Parameter* theirs : offer.sources) note_placed(*theirs);
    for (const Parameter* theirs : offer.folded) note_placed(*theirs);
  }

  Result<void> accept(const Weight& ours, const Offer& offer) {
    note_placed(offer);
    if (offer.stored == nullptr && offer.target == nullptr) {
      for (const Parameter* theirs : offer.folded) folded_.insert(theirs->name);
      return {};
    }
    if (!offer.folded.empty() && std::ranges::count(offer.sources, offer.folded.front()) != 0 &&
        !detail::are_equal(detail::as_parameter(ours), *offer.folded.front())) {
      folded_.insert(offer.folded.front()->name);
    }
    for (const Parameter* other : offer.sources) {
      const Parameter& first = *offer.sources.front();
      if (other == &first || detail::are_equal(first, *other)) continue;
      return mismatch(
          first, ErrorCode::unsupported,
          concat(" and ", quote(other->name), " differ, but the model has one tensor for both"));
    }
    if (offer.stored != nullptr) {
      if (is_sparse(ours) == is_sparse(*offer.stored))
        return swap_tensor(ours, *offer.stored, supplies_);
      unmatched_.sparse_on_one_side.push_back(ours.name());
      return {};
    }
    const Parameter& theirs = *offer.sources.front();
    if (offer.target->is_quantized()) {
      quantized_.insert(theirs.name);
      return {};
    }
    Parameter target = *offer.target;
    target.tensors = ours.parts;
    if (is_whole(target) && bit_width(target.data_type) != 0)
      return swap_parameter(target, theirs, supplies_);
    return mismatch(theirs, ErrorCode::unsupported, " must be named and stored as in the model");
  }

  const ParameterPairs& found_;
  Supplies& supplies_;
  /// By the first part of a weight.
  std::unordered_map<View, Offer> offers_;
  std::set<std::string_view> bare_names_;
  std::unordered_set<View> placed_;
  std::set<std::string_view> quantized_;
  std::set<std::string_view> folded_;
  Unmatched unmatched_;
};

/// In a part that was cut from a model, places and the owners of names may have changed.
Result<void> swap_into_part(const WeightPairs& kept, Swapper& swapper) {
  bool all_are_traced = true;
  for (std::size_t i = 0; i < kept.first.size(); ++i) {
    const std::optional<std::size_t> original = kept.partners[i];
    all_are_traced &= original.has_value();
    ONNXMAP_TRY(swapper.swap(kept.first[i], original ? &kept.second[*original] : nullptr));
  }
  if (all_are_traced) swapper.excuse_all_offers();
  return {};
}

Result<std::vector<std::byte>> bytes_of(const Supply& supply) {
  std::vector<std::byte> bytes;
  if (const auto* producer = std::get_if<Producer>(&supply)) {
    ONNXMAP_TRY((*producer)([&](Bytes piece) {
      bytes.insert(bytes.end(), piece.begin(), piece.end());
      return Result<void>();
    }));
    return bytes;
  }
  const TensorView holder = as_tensor(std::get<View>(supply));
  ONNXMAP_TRY_SET(const std::uint64_t size, holder.byte_size());
  bytes.resize(detail::held_size(size));
  ONNXMAP_TRY(holder.copy_bytes(bytes));
  return bytes;
}

Result<void> set_plain_value(const AttributeView& attribute, const Supply& supply, Edits& edits) {
  ONNXMAP_TRY_SET(const TensorView tensor, detail::tensor_of(attribute));
  ONNXMAP_TRY_SET(const std::vector<std::byte> bytes, bytes_of(supply));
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
  const bool is_checkpoint = is_a_stand_in(input);
  const ParameterPairs found = detail::pair_parameters(
      {(cut_from != nullptr ? *cut_from : model).view()}, {options.weights->view(), is_checkpoint});
  Swapper swapper(found, supplies);
  WeightPairs kept;
  if (cut_from != nullptr) {
    kept = detail::pair_weights({model.view()}, {cut_from->view()});
    ONNXMAP_TRY(swap_into_part(kept, swapper));
  } else {
    for (const Weight& ours : found.stored.first) ONNXMAP_TRY(swapper.swap(ours, &ours));
  }
  const ErrorSite site{input.origin().given_path};
  const bool has_placed_any = swapper.has_placed_any();
  ONNXMAP_TRY_SET(Unmatched unmatched, std::move(swapper).finish(site, is_checkpoint));
  if (options.layout == DataLayout::without_weights) unmatched.missing.clear();

  if (!has_placed_any) {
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
    ONNXMAP_TRY(set_plain_value(*attribute, supply, edits));
  }
  return {};
}

}  // namespace onnxmap::write
