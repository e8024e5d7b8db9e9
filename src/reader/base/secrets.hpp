#pragma once

#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"

// A URL's login and query may be credentials, and a mistyped URL is taken for a path.
namespace onnxmap::detail {

/// Less the user, password, query and fragment, also where it has several schemes or none.
ONNXMAP_API std::string url_without_secrets(std::string_view url);

/// What may be shown of a path or a URL. An ordinary path stays as it is.
ONNXMAP_API std::string fit_to_show(std::string_view name);

}  // namespace onnxmap::detail
