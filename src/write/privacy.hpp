#pragma once

#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"
#include "write/locations.hpp"

// What is written from a document is as private as the files that its content came from.
namespace onnxmap::write {

/// Of those files: one for each mode and group, however many a model has.
ONNXMAP_API std::vector<platform::FileStatus> statuses_of(const Document& source);
/// The same, for a caller that has its locations.
std::vector<platform::FileStatus> statuses_of(const Document& source, const Locations& locations);

/// For a document that does not lie in the files that its content came from. Call it once.
ONNXMAP_API Result<void> note_made_from(const Document& made,
                                        std::vector<platform::FileStatus> statuses);

}  // namespace onnxmap::write
