#include "onnxmap/version.hpp"

namespace onnxmap {

std::string_view version() noexcept { return ONNXMAP_VERSION; }

}  // namespace onnxmap
