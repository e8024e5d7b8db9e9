#include "write/layouts.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "views/left_out.hpp"
#include "write/padding.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

/// Empty unless the data is in one of the source's data files.
std::string_view location_in_source(const Placement& placement, const Document& source) {
  const bool is_ours = detail::is_part_of(placement.data.tensor, source);
  return is_ours ? location_of(as_tensor(placement.data.tensor)) : "";
}

}  // namespace

void lay_out_in_model(Placements placements, Edits& edits, std::uint64_t alignment) {
  for (const Placement& placement : placements) {
    const TensorView tensor = as_tensor(placement.tensor);
    const bool has_typed_data = tensor.storage() == Storage::typed && placement.data.size != 0;
    const bool moves = placement.readable && (has_typed_data || is_elsewhere(placement));
    if (moves) store_raw(edits, placement);
    if (moves || detail::raw_data_range(tensor).length != 0 || has_padding(tensor)) {
      edits.align(tensor, alignment);
    }
  }
}

Result<KeptFiles> files_to_keep(Placements placements, const Document& source,
                                const std::map<std::string, std::string>& renamed) {
  KeptFiles files;
  for (const Placement& placement : placements) {
    const std::string_view location = location_in_source(placement, source);
    if (location.empty()) continue;
    KeptFile& file = files.try_emplace(location, KeptFile{location}).first->second;
    const ExternalData data = as_tensor(placement.data.tensor).external().value_or({});
    file.least_size = std::max(file.least_size, data.offset + data.length);
  }
  for (const auto& [before, after] : renamed) {
    const auto file = files.find(before);
    if (file == files.end()) {
      std::vector<std::string_view> known;
      for (const auto& [location, kept] : files) known.push_back(location);
      return Error(ErrorCode::unknown_name,
                   detail::concat("no tensor keeps its data in ", detail::quote(before),
                                  "; the model's data files are: ", detail::quote_some(known)),
                   {detail::input_of(source).origin().given_path});
    }
    file->second.location = after;
  }
  return files;
}

void lay_out_kept(Placements placements, const Document& source, const KeptFiles& files,
                  Edits& edits) {
  for (const Placement& placement : placements) {
    if (const auto file = files.find(location_in_source(placement, source)); file != files.end()) {
      point_at_holder(edits, placement, file->second.location);
    } else if (placement.is_supplied()) {
      store_raw(edits, placement);
    }
  }
}

std::map<std::string, View> lay_out_without_weights(Placements placements, Edits& edits,
                                                    std::string_view tag) {
  std::map<std::string, View> left_out;
  for (const Placement& placement : placements) {
    const TensorView tensor = as_tensor(placement.tensor);
    remove_padding(edits, tensor);
    if (placement.may_be_left_out) {
      std::string location = detail::concat(detail::left_out_mark, tag, left_out.size());
      clear_all_data(edits, tensor);
      store_external(edits, tensor, {location, 0, placement.data.size});
      left_out.emplace(std::move(location), placement.tensor);
    } else if (is_elsewhere(placement)) {
      store_raw(edits, placement);
    }
  }
  return left_out;
}

}  // namespace onnxmap::write
