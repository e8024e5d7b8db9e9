#pragma once

#include <cstdint>
#include <iosfwd>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"

// Protobuf's own text and JSON forms, from the target onnxmap::tools.
namespace onnxmap {

enum class DumpFormat : std::uint8_t { text, json };

struct DumpOptions {
  DumpFormat format = DumpFormat::text;
  /// Includes the payloads that lie in the document. External data stays a reference.
  bool data = false;
};

/// Writes as it goes. It fails if the stream does, or if it meets damage; what it wrote before is
/// then incomplete.
ONNXMAP_API Result<void> dump(const Document& document, std::ostream& out,
                              const DumpOptions& options = {});

}  // namespace onnxmap
