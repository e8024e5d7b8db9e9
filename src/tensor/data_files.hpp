#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/mapping_quota.hpp"
#include "io/region.hpp"
#include "onnxmap/result.hpp"
#include "views/source.hpp"

namespace onnxmap::detail {

struct DataFile : std::enable_shared_from_this<DataFile> {
  io::MappingTicket ticket;
  io::Region region;
  std::string path;  ///< Empty if a resolver gave the bytes.
};

/// The whole file that a location names, brought in on first use and kept while the source lives.
/// An error has a reason alone, and is not remembered, so a file that arrives later is found.
ONNXMAP_API Result<const DataFile*> data_file(const Source& source, std::string_view location);

}  // namespace onnxmap::detail
