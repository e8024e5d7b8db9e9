#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"

namespace onnxmap::io {

struct ConfinedFile {
  platform::File file;
  platform::FileStatus status;
  std::string path;                ///< Absolute, with no link in it.
  std::filesystem::path location;  ///< In the spelling that led to it.
};

bool is_same_folder(const std::filesystem::path& a, const std::filesystem::path& b);

/// Opens the files that a model names, but only regular ones inside the allowed folders.
///
/// A name is first resolved to a path without links, and that path is then opened one part at a
/// time, following none. So the descriptor is of the file that was judged, whatever changes
/// between.
class Confinement {
 public:
  /// `model_path` is absolute, or empty if the model has none. It and the base are not both empty.
  static Result<Confinement> around(const std::filesystem::path& model_path,
                                    const ExternalOptions& options);

  /// A backslash is a separator, unless some file has it in its name.
  Result<ConfinedFile> open(std::string_view location) const;
  /// Whether the location has led to this file, unchanged, ever since a moment at which the base
  /// folder was `base`. `is_later` tells whether a stamp was made after that moment.
  bool has_stood(const ConfinedFile& file, const platform::FileId& base,
                 const std::function<bool(platform::Moment stamp)>& is_later) const;

 private:
  Confinement() = default;

  Result<ConfinedFile> open_as_spelled(const std::filesystem::path& location) const;
  /// The allowed folder that holds `path`, or null.
  const std::filesystem::path* root_for(const std::filesystem::path& path,
                                        const std::filesystem::path& location) const;
  Result<ConfinedFile> open_resolved(const std::filesystem::path& path,
                                     const std::filesystem::path& location) const;
  Result<ConfinedFile> open_below(const std::filesystem::path& root,
                                  const std::filesystem::path& path,
                                  const std::filesystem::path& location) const;

  std::filesystem::path base_;
  std::vector<std::filesystem::path> own_roots_;
  std::vector<std::filesystem::path> allowed_roots_;
  Links links_ = Links::confined;
};

}  // namespace onnxmap::io
