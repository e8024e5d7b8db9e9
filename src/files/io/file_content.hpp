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

/// As `ByteSource::read`, of what lies in a file from `start` on.
ONNXMAP_API Result<std::uint64_t> read_requests(int descriptor, std::uint64_t start,
                                                std::span<const ReadRequest> requests);

}  // namespace onnxmap::io
