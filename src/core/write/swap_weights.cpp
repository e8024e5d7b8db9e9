#include "write/swap_weights.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "tensor/data_files.hpp"
#include "tensor/shape.hpp"
#include "views/access.hpp"
#include "views/field_path.hpp"
#include "views/weight_names.hpp"
#include "views/whole_tensors.hpp"
#include "write/changes.hpp"
#include "write/output.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

using detail::concat;
using detail::quote;
using detail::WholeTensor;

std::map<std::string_view, const WholeTensor*> by_name(const std::vector<WholeTensor>& tensors) {
  std::map<std::string_view, const WholeTensor*> named;
  for (const WholeTensor& tensor : tensors) named.emplace(tensor.name, &tensor);
  return named;
}

/// A field path with names in place of the positions that two models may have in another order.
std::string site_of(const Model& model, const WholeTensor& tensor) {
  const std::string path = tensor.parts.front().field_path();
  std::string site;
  View at = model.view();
  for (std::size_t begin = 0, end = 0; begin < path.size(); begin = end + 1) {
    end = std::min(path.find('.', begin), path.size());
    const std::string_view step = std::string_view(path).substr(begin, end - begin);
    at = detail::message_at(at, step).value_or(View());
    if (!site.empty()) site += '/';
    if (const auto function = at.as<FunctionView>()) {
      site += concat(function->domain(), "::", function->name(), ":", function->overload());
    } else if (const auto node = at.as<NodeView>()) {
      site += concat(node->op_type(), ":", node->output(0));
    } else if (const auto attribute = at.as<AttributeView>()) {
      site += attribute->name();
    } else {
      site += step.find("initializer[") != std::string_view::npos ? tensor.known_as : step;
    }
  }
  return site;
}

/// Only the names of initializers and Constants outside functions mean the same in another model.
/// So between two models, every other tensor goes by its site.
std::vector<WholeTensor> tensors_to_pair(const Model& model, bool with_a_model) {
  std::vector<WholeTensor> tensors = detail::whole_tensors(model.view());
  if (!with_a_model) return tensors;
  const detail::WeightNames names = detail::name_weights(model.graph());
  std::unordered_set<View> weights(names.hidden.begin(), names.hidden.end());
  for (const detail::Weight& weight : names.named) weights.insert(weight.tensor);
  std::map<std::string, std::size_t> uses;
  for (WholeTensor& tensor : tensors) {
    if (weights.contains(tensor.parts.front())) continue;
    tensor.name = site_of(model, tensor);
    tensor.known_as = "";
    if (const std::size_t earlier = uses[tensor.name]++; earlier != 0)
      tensor.name += concat("#", earlier);
  }
  return tensors;
}

bool is_sparse(const WholeTensor& tensor) noexcept {
  return tensor.parts.front().message_type() == MessageType::sparse_tensor;
}

/// The messages that hold its data, in an order that does not depend on the file's.
std::vector<TensorView> holders_of(const WholeTensor& tensor) {
  if (const auto sparse = tensor.parts.front().as<SparseTensorView>()) {
    if (!sparse->has_indices()) return {sparse->values()};
    return {sparse->values(), sparse->indices()};
  }
  std::multimap<std::int64_t, View> by_start;
  for (const View& part : tensor.parts) by_start.emplace(as_tensor(part).segment().begin(), part);
  std::vector<TensorView> chunks;
  chunks.reserve(by_start.size());
  for (const auto& [start, chunk] : by_start) chunks.push_back(as_tensor(chunk));
  return chunks;
}

Error mismatch(const WholeTensor& theirs, ErrorCode code, std::string_view how) {
  return {code,
          concat(quote(theirs.name), how),
          {detail::Access::extent(theirs.parts.front()).source->origin().given_path}};
}

Result<void> swap_tensor(const WholeTensor& ours, const WholeTensor& theirs, Supplies& supplies) {
  const std::vector<TensorView> old_pieces = holders_of(ours);
  const std::vector<TensorView> new_pieces = holders_of(theirs);
  const auto stored_otherwise = [&] {
    return mismatch(theirs, ErrorCode::unsupported,
                    " must be stored as in the model: in the same segments, or as a sparse tensor "
                    "of the same shape");
  };
  if (old_pieces.size() != new_pieces.size() || (is_sparse(ours) && ours.dims != theirs.dims)) {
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
    supplies.insert_or_assign(before, View(after));
  }
  return {};
}

}  // namespace

Result<void> swap_weights(const Model& model, Supplies& supplies, const RepackOptions& options) {
  if (!options.weights) return {};
  ONNXMAP_TRY(require_sound(*options.weights));
  const bool with_a_model = !detail::is_a_stand_in(detail::Access::source(*options.weights));
  const std::vector<WholeTensor> old_tensors = tensors_to_pair(model, with_a_model);
  const std::vector<WholeTensor> new_tensors = tensors_to_pair(*options.weights, with_a_model);
  const auto ours = by_name(old_tensors);
  const auto theirs = by_name(new_tensors);

  std::vector<std::string_view> unmatched;
  for (const auto& [name, tensor] : theirs) {
    const auto found = ours.find(name);
    if (found == ours.end()) {
      unmatched.push_back(name);
    } else if (is_sparse(*found->second) != is_sparse(*tensor)) {
      warn(options, concat(quote(name), " is sparse on one side only, and was not replaced"));
    } else {
      ONNXMAP_TRY(swap_tensor(*found->second, *tensor, supplies));
    }
  }
  if (unmatched.size() == theirs.size()) {
    return Error(
        ErrorCode::unknown_name,
        concat("the model has no weight with any of these names: ", detail::quote_some(unmatched)),
        {detail::Access::source(*options.weights).origin().given_path});
  }
  for (const std::string_view name : unmatched) {
    warn(options, concat(quote(name), " matches no weight of the model, and was not used"));
  }
  for (const WholeTensor& tensor : old_tensors) {
    if (!theirs.contains(tensor.known_as) || theirs.contains(tensor.name)) continue;
    warn(options, concat("a second weight named ", quote(tensor.known_as),
                         " was not replaced; to replace it, name it ", tensor.name));
  }
  return {};
}

}  // namespace onnxmap::write
