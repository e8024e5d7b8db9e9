#include "write/locations.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <system_error>

#include "base/text.hpp"
#include "io/confined.hpp"
#include "io/resident_set.hpp"
#include "io/system_error.hpp"
#include "onnxmap/all_tensors.hpp"
#include "tensor/data_files.hpp"
#include "views/access.hpp"

namespace onnxmap::write {

namespace fs = std::filesystem;

namespace {

bool is_equivalent(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

/// A file of the same name and size may well hold other weights.
bool is_copy_of(const io::ConfinedFile& file, const io::Region& original) {
  constexpr std::size_t step = std::size_t{4} << 20U;
  const std::size_t size = original.bytes().size();
  if (file.status.size != size) return false;
  const Result<io::Region> copy = io::Region::load(file.file.descriptor(), 0, size, Loading::map);
  if (!copy) return false;
  io::ResidentSet resident(8 * step);
  for (std::size_t at = 0; at < size; at += step) {
    const Bytes ours = original.bytes().subspan(at, std::min(step, size - at));
    const Bytes theirs = copy->bytes().subspan(at, ours.size());
    const bool same = std::memcmp(ours.data(), theirs.data(), ours.size()) == 0;
    resident.touch(original, ours);
    resident.touch(*copy, theirs);
    if (!same) return false;
  }
  return true;
}

}  // namespace

Locations locations_in(const View& root) {
  Locations locations;
  for (const FoundTensor& found : AllTensors(root)) {
    if (found.tensor.storage() != Storage::external) continue;
    // Not through `external()`: a file is needed even by a tensor whose other entries are bad.
    std::string_view location;
    for (const StringStringEntryView entry : found.tensor.external_data()) {
      if (entry.key() == "location") location = entry.value();
    }
    if (!location.empty()) locations.insert(location);
  }
  return locations;
}

fs::path data_folder_of(const Document& document) {
  const detail::Source& source = detail::Access::source(document);
  const fs::path& base = source.options().external.base_folder;
  return base.empty() ? fs::path(source.origin().absolute_path).parent_path() : base;
}

Result<fs::path> real_folder_of(const fs::path& file) {
  std::error_code failure;
  fs::path folder = fs::canonical(file.parent_path() / ".", failure);
  if (!failure) return folder;
  const Error cause = io::system_error(failure.value(), "cannot open its folder");
  return Error(cause.code(), cause.reason(), {file.string()});
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  return is_equivalent(a, b) || (a.filename() == b.filename() &&
                                 is_equivalent(a.parent_path() / ".", b.parent_path() / "."));
}

bool any_leads_to(const Locations& locations, const fs::path& folder, const fs::path& file) {
  return !folder.empty() && std::ranges::any_of(locations, [&](std::string_view location) {
    std::string with_slashes(location);
    std::ranges::replace(with_slashes, '\\', '/');
    return is_same_file(folder / location, file) ||
           is_same_file((folder / with_slashes).lexically_normal(), file);
  });
}

Result<void> require_locations_resolve(const Document& source, const fs::path& output) {
  const Result<fs::path> folder = real_folder_of(output);
  if (!folder) return folder.error();
  const detail::Source& opened = detail::Access::source(source);
  ExternalOptions options = opened.options().external;
  options.base_folder = *folder;
  const Result<io::Confinement> confinement = io::Confinement::around({}, options);
  if (!confinement) return confinement.error();

  const Locations locations = locations_in(source.view());
  if (any_leads_to(locations, *folder, output)) {
    return Error(ErrorCode::unsupported,
                 "the new model keeps data in the file that it would replace; choose another name",
                 {output.string()});
  }
  for (const std::string_view location : locations) {
    const Result<const detail::DataFile*> here = detail::data_file(opened, location);
    // A model whose data is missing loses nothing by staying in its folder.
    if (!here && is_equivalent(*folder, data_folder_of(source))) continue;
    const Result<io::ConfinedFile> there = confinement->open(location);
    if (there && (!here || is_equivalent(there->path, (*here)->path) ||
                  is_copy_of(*there, (*here)->region))) {
      continue;
    }
    return Error(
        ErrorCode::bad_external_data,
        detail::concat("the data file ", detail::quote(location),
                       " would not resolve from this folder (",
                       there ? "a different file has its name" : there.error().reason(),
                       "); copy it here first, or repack with the external or inline layout"),
        {output.string()});
  }
  return {};
}

}  // namespace onnxmap::write
