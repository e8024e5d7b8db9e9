#pragma once

#include <cstdint>

#include "io/content.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"
#include "platform/watched_file.hpp"

namespace onnxmap::io {

struct FilePart {
  platform::OpenFile file;
  std::uint64_t offset;
  std::uint64_t length;
};

/// The descriptor is not needed afterwards.
Result<Content> bring_in(const FilePart& part, Loading loading);

}  // namespace onnxmap::io
