#include "write/draft.hpp"

#include <utility>
#include <variant>

#include "base/text.hpp"
#include "base/try.hpp"
#include "open/data_files.hpp"
#include "platform/guarded_mapping.hpp"
#include "tensor/shape.hpp"
#include "write/changes.hpp"
#include "write/layouts.hpp"
#include "write/output.hpp"
#include "write/repacker.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

/// A tool that converts or resizes tensors may have changed what one says, and found no data to
/// change with it.
Result<void> require_fit(const TensorView& tensor, const TensorView& holder) {
  const bool same_type = tensor.data_type() == holder.data_type();
  if (same_type && tensor.element_count().value_or(0) == holder.element_count().value_or(0)) {
    return {};
  }
  return detail::tensor_error(
      tensor, same_type ? ErrorCode::size_mismatch : ErrorCode::type_mismatch,
      detail::concat("it is now ", detail::type_and_shape(tensor), ", but its weight is still ",
                     detail::type_and_shape(holder),
                     "; give it a new one through the draft's weights"));
}

Result<Supplies> supplies_for(const EditedDraft& draft) {
  Supplies supplies;
  for (const FoundTensor& found : draft.structure.all_tensors()) {
    if (found.tensor.storage() != Storage::external) continue;
    const std::string location(location_of(found.tensor));
    const auto weight = draft.weights.find(location);
    if (weight == draft.weights.end()) {
      return detail::tensor_error(
          found.tensor, ErrorCode::bad_external_data,
          location.starts_with(detail::left_out_mark)
              ? "its weight belongs to a draft that is gone; keep that until this one is saved"
              : detail::concat("the draft does not know its data file ", detail::quote(location),
                               "; give it its data through the draft's weights"));
    }
    if (const auto* holder = std::get_if<View>(&weight->second)) {
      ONNXMAP_TRY(require_fit(found.tensor, as_tensor(*holder)));
    }
    supplies.emplace(found.tensor, weight->second);
  }
  return supplies;
}

}  // namespace

Result<Draft> make_draft(const Model& source, std::string_view tag) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY(require_sound(source));
  ONNXMAP_TRY_SET(const auto placements, survey_tensors(source, {}, {.allows_missing_data = true}));
  Edits edits(source);
  Draft draft{{}, lay_out_without_weights(placements, edits, detail::concat(tag, "/"))};
  ONNXMAP_TRY_SET(draft.structure, serialize(edits));
  return draft;
}

std::string location_for_new_weight(std::string_view name) {
  return detail::concat(detail::left_out_mark, name, "/new");
}

Result<void> save_draft(const EditedDraft& draft, const std::filesystem::path& output,
                        const RepackOptions& options, const Model* cut_from) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(Supplies supplies, supplies_for(draft));
  return write_model(draft.structure, std::move(supplies), draft.source, output, options, cut_from);
}

Result<Skeleton> skeleton_of(const EditedDraft& draft) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(const Supplies supplies, supplies_for(draft));
  ONNXMAP_TRY(require_no_new_contradiction(draft.structure, draft.source, {}));
  return skeleton_of(draft.structure, supplies, draft.source);
}

}  // namespace onnxmap::write
