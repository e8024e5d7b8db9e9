#include "onnxmap/detail/schema_digest.hpp"

namespace onnxmap::detail {

#ifdef _WIN32
bool LibraryWithSchema<schema_digest()>::is_linked() noexcept { return true; }
#else
const volatile bool LibraryWithSchema<schema_digest()>::is_linked = true;
#endif

}  // namespace onnxmap::detail
