#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/view.hpp"
#include "open/data_files.hpp"
#include "write/plan.hpp"

// Which files a model needs, and whether it would find them from somewhere else.
namespace onnxmap::write {

using Locations = std::set<std::string_view>;

/// Empty unless the tensor is external. Its other entries may be wrong in any way.
ONNXMAP_API std::string_view location_of(const TensorView& tensor);
/// Those of data files and of compiled engines.
Locations locations_in(const View& root);

/// What the document's locations are relative to. Empty if they are not looked for on disk.
std::filesystem::path data_folder_of(const Document& document);
/// The folder that a file is in, or will be: absolute, with no link in it.
Result<std::filesystem::path> real_folder_of(const std::filesystem::path& file);

/// Fails, and shows no secret, if a URL was given for an output.
ONNXMAP_API Result<void> require_local(const std::filesystem::path& output);

/// Fails for an absolute path, and for two dots anywhere in it, which `onnx` refuses.
Result<void> require_in_its_folder(const std::filesystem::path& data_file);
/// Fails if readers would not take this for the location of a file below the model's folder.
Result<void> require_usable_location(std::string_view location);

/// By their names alone. A folder lies under itself.
bool lies_under(const std::filesystem::path& folder, const std::filesystem::path& file);
/// Whether both lead to one file, or would once it exists.
ONNXMAP_API bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Tells which of some files, that need not exist yet, another path leads to. In doubt it says that
/// one does, which suits a refusal.
class FileSet {
 public:
  explicit FileSet(std::span<const std::filesystem::path> files);

  /// Positions in the list of files.
  std::set<std::size_t> reached_by(const std::filesystem::path& path) const;
  std::set<std::size_t> reached_by(const Locations& locations,
                                   const std::filesystem::path& folder) const;

 private:
  std::multimap<std::string, std::size_t> positions_;
};

/// Fails with `changed` unless the model's path still leads to the bytes that were opened.
Result<void> require_unchanged(const Document& source, const std::filesystem::path& path);
/// The same for a data file.
Result<void> require_unchanged(const detail::DataFile& file);
/// Fails if a location, kept as it is, would lead from beside `output` to another model's data
/// because the source's files were replaced.
Result<void> require_own_data_beside(const Document& source, const std::filesystem::path& output);

/// A file of the source that the output goes on using.
struct KeptFile {
  std::string_view location;  ///< In the output.
  std::uint64_t least_size = 0;
  bool is_engine = false;
};
/// By their locations in the source.
using KeptFiles = std::map<std::string_view, KeptFile>;

KeptFiles engine_files_of(const ModelView& model);
/// If `output` is in another folder: the files that the source finds, under the locations that the
/// plan copies from it.
KeptFiles files_left_behind(const Plan& plan, const Document& source,
                            const std::filesystem::path& output);

/// Fails if one of them, as found from beside `output`, is among those to be written.
Result<void> require_spared(const KeptFiles& files, const std::filesystem::path& output,
                            std::span<const std::filesystem::path> written);
/// Fails unless each gives the same bytes from beside `output` as it does now. One that has been
/// renamed, and is no longer where it was, need only be long enough.
Result<void> require_files_resolve(const Document& source, const KeptFiles& files,
                                   const std::filesystem::path& output);

}  // namespace onnxmap::write
