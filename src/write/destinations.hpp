#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"
#include "platform/permissions.hpp"
#include "write/locations.hpp"
#include "write/neighbours.hpp"
#include "write/publication.hpp"

namespace onnxmap::write {

/// The places that a publication writes to, and what writing there would do to the files around.
/// Positions count the data files, and then the main file.
class Destinations {
 public:
  /// Both must outlive it.
  static Result<Destinations> of(const Publication& publication, const Document& source);

  const std::vector<PlannedFile>& files() const noexcept { return files_; }
  /// Those from the main file's down to each data file's, without links.
  const Folders& folders() const noexcept { return folders_; }

  /// Refuses to replace anything but the main file and its own data, or what another model needs.
  Result<void> require_harmless() const;
  /// Whether a data file would change under the model that is at the main path now.
  bool would_break_the_old_model() const;
  platform::Permissions permissions_for(std::size_t position) const;

 private:
  Destinations(const Publication& publication, const Document& source)
      : publication_(&publication), source_(&source) {}

  FileSet file_set() const;
  /// An input's data files may only be replaced along with it, and never by the main file.
  Result<void> require_data_spared(const Document& input, const Locations& locations,
                                   std::string_view harm) const;
  bool replaces(const Document& input) const;
  Error refusal(std::size_t position, std::string_view harm) const;

  const Publication* publication_;
  const Document* source_;
  std::vector<PlannedFile> files_;
  Folders folders_;
  std::filesystem::path real_main_path_;
  Locations source_locations_;
  std::vector<platform::FileStatus> source_files_;
};

}  // namespace onnxmap::write
