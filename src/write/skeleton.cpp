#include "write/layouts.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <system_error>
#include <tuple>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/repack.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "platform/path.hpp"
#include "platform/system_error.hpp"
#include "tensor/place.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace fs = std::filesystem;

namespace {

/// The files that a skeleton points into, each with its path without links. Null is the model's
/// own.
using RealPaths = std::map<const detail::DataFile*, fs::path>;

Result<void> add_real_path(RealPaths& paths, const detail::DataFile* file, std::string_view path) {
  if (paths.contains(file)) return {};
  if (path.empty()) {
    return Error(
        ErrorCode::unsupported,
        "a skeleton needs a model that was opened by its path; save this one with repack first");
  }
  std::error_code failure;
  paths[file] = platform::real_path(platform::path_from(path), failure);
  if (!failure) return {};
  return platform::system_error(failure, detail::concat("cannot find ", detail::quote(path)));
}

Result<void> require_all_unchanged(const Document& source, const RealPaths& paths) {
  for (const auto& [file, path] : paths) {
    ONNXMAP_TRY(file != nullptr ? require_unchanged(*file) : require_unchanged(source, path));
  }
  return {};
}

/// The model's real folder if that holds every file, and else the deepest one that does.
fs::path folder_holding(const Document& source, const RealPaths& files) {
  const auto holds_all = [&](const fs::path& folder) {
    return std::ranges::all_of(files,
                               [&](const auto& file) { return lies_under(folder, file.second); });
  };
  std::error_code pathless;
  fs::path folder =
      platform::real_path(detail::input_of(source).origin().path(), pathless).parent_path();
  if (files.empty() || (!folder.empty() && holds_all(folder))) return folder;
  folder = files.begin()->second.parent_path();
  while (!holds_all(folder) && folder.has_relative_path()) folder = folder.parent_path();
  return folder;
}

Result<fs::path> skeleton_folder(const Document& source, const RealPaths& files,
                                 const fs::path& output) {
  Result<fs::path> folder = real_folder_of(output);
  if (!folder) return folder;
  for (const auto& [opened, file] : files) {
    if (is_same_file(file, output)) {
      return Error(ErrorCode::unsupported,
                   "the skeleton would point into the file that it replaces; choose another name",
                   {platform::path_text(output)});
    }
    if (lies_under(*folder, file)) continue;
    return Error(ErrorCode::bad_external_data,
                 detail::concat(detail::quote(platform::path_text(file)),
                                " would not resolve from this folder; write the skeleton into ",
                                detail::quote(platform::path_text(folder_holding(source, files))),
                                ", or repack with the external or inline layout"),
                 {platform::path_text(output)});
  }
  return folder;
}

}  // namespace

Result<SkeletonLayout> lay_out_skeleton(std::span<const Placement> placements,
                                        const Document& source, Edits& edits,
                                        const std::optional<fs::path>& output) {
  std::vector<std::tuple<const Placement*, const detail::DataFile*, FileRange>> pointers;
  RealPaths files;
  for (const Placement& placement : placements) {
    const TensorView holder = as_tensor(placement.data.tensor);
    const bool is_external = holder.storage() == Storage::external;
    const bool can_point = is_external ? !placement.needed_in_model
                                       : placement.may_be_external && !placement.needs_decoding;
    remove_padding(edits, as_tensor(placement.tensor));
    if (can_point && detail::is_part_of(holder, source)) {
      ONNXMAP_TRY_SET(const FileRange range, holder.file_range());
      ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(holder));
      ONNXMAP_TRY(add_real_path(files, place.file, range.path));
      pointers.emplace_back(&placement, place.file, range);
    } else if (is_external || placement.is_supplied()) {
      store_raw(edits, placement);
    }
  }

  ONNXMAP_TRY_SET(const fs::path folder,
                  output ? skeleton_folder(source, files, *output) : folder_holding(source, files));
  SkeletonLayout layout{folder, [source, files] { return require_all_unchanged(source, files); }};
  for (auto& [opened, file] : files) file = file.lexically_relative(folder);
  for (const auto& [placement, file, range] : pointers) {
    const std::string location = platform::location_text(files[file]);
    if (location.empty()) {
      return Error(ErrorCode::unsupported, "a skeleton cannot point into files on several drives");
    }
    ONNXMAP_TRY(require_usable_location(location));
    if (file != nullptr) {
      point_at_holder(edits, *placement, location);
    } else {
      store_external(edits, as_tensor(placement->tensor), {location, range.offset, range.length});
    }
  }
  return layout;
}

Result<Skeleton> skeleton_of(const Model& structure, const Supplies& supplies,
                             const Document& source) {
  ONNXMAP_TRY(require_sound(structure));
  Edits edits(structure);
  ONNXMAP_TRY_SET(const auto placements, survey_tensors(structure, supplies, {}));
  ONNXMAP_TRY_SET(const auto layout, lay_out_skeleton(placements, source, edits, std::nullopt));
  ONNXMAP_TRY_SET(std::vector<std::byte> bytes, serialize(edits));
  ONNXMAP_TRY(layout.require_unchanged());
  return Skeleton{std::move(bytes), layout.folder};
}

}  // namespace onnxmap::write

namespace onnxmap {

Result<Skeleton> make_skeleton(const Model& model) {
  const platform::CheckedRead reading;
  return write::skeleton_of(model, {}, model);
}

}  // namespace onnxmap
