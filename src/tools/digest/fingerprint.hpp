#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

// The identity of a document's files, in a form that can go to another process or machine. Python's
// pickles store it, so how each part is worked out must never change.
namespace onnxmap::detail {

/// All but the location are opaque.
struct FileMark {
  std::string location;  ///< Empty for the document's own file.
  std::string place;     ///< The machine and the folder, or how a source was read.
  std::string file;      ///< Which file there.
  std::string stamp;     ///< Equal only if nothing has happened to it. Empty if that is unknown.
  std::string content;   ///< Empty if the stamp alone must do.
};

struct Fingerprint {
  /// Every byte that the document uses counted, or the version that a distant source gave for them.
  /// Release 1.1 stored others, with only samples of the large tensors.
  bool whole = true;
  std::vector<FileMark> files;
};

/// Marks the data files of the tensors at or below `part`, and the document's own file if `part` is
/// its root. A data file that is missing or incomplete gets no mark.
///
/// If they use more than `read_up_to` bytes, a file that has a stamp is not read. Its mark then
/// fits that very file alone, while it is untouched.
ONNXMAP_API Result<Fingerprint> fingerprint_of(const View& part,
                                               std::optional<std::uint64_t> read_up_to = {});

/// Fails with `changed` unless each marked file that is there has the same content.
ONNXMAP_API Result<void> require_fingerprint(const View& part, const Fingerprint& expected);

}  // namespace onnxmap::detail
