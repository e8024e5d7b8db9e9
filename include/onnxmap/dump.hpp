#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

// Protobuf's own text and JSON forms, from the target onnxmap::tools.
namespace onnxmap {

enum class DumpFormat : std::uint8_t { text, json };

struct DumpOptions {
  DumpFormat format = DumpFormat::text;
  /// Includes the payloads that lie in the document. External data stays a reference.
  bool data = false;
  /// Writes this message of the document alone, instead of the root.
  std::optional<View> part{};
  /// Leaves out an attribute's text or list if the attribute takes more bytes than this.
  std::optional<std::uint64_t> max_attribute_bytes{};
};

/// Writes as it goes. It fails if the stream does, or if it meets damage; what it wrote before is
/// then incomplete.
ONNXMAP_API Result<void> dump(const Document& document, std::ostream& out,
                              const DumpOptions& options = {});

}  // namespace onnxmap
