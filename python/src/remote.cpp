#include "onnxmap/remote.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/secrets.hpp"
#include "io/location.hpp"
#include "support.hpp"

namespace onnxmap::python {

namespace {

UrlOptions make_url_options(std::vector<std::string> headers, std::optional<double> timeout,
                            std::optional<std::uint32_t> retries) {
  UrlOptions options{.headers = std::move(headers)};
  if (timeout) {
    constexpr double longest = 1e12;
    const double milliseconds = *timeout > 0 ? std::fmin(std::ceil(*timeout * 1000), longest) : 0;
    options.timeout = std::chrono::milliseconds(static_cast<std::int64_t>(milliseconds));
  }
  options.retries = retries.value_or(options.retries);
  return options;
}

}  // namespace

void bind_remote(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<UrlOptions>(module, "UrlOptions").doc() = "How to ask a server.";
  module.def("url_options", make_url_options, "headers"_a, "timeout"_a.none(), "retries"_a.none());
  module.def("is_on_a_helper", LibraryCall::is_on_a_helper);
  module.def("is_interrupted", LibraryCall::is_interrupted);
  module.def("is_url", is_url);
  module.def("is_http", detail::is_http);
  module.def("without_secrets", without_secrets);
  module.def("fit_to_show", [](nb::handle name) {
    const std::string shown = detail::fit_to_show(text_of(name));
    return nb::bytes(shown.data(), shown.size());
  });
  module.def("path_below_folder", [](nb::handle location) {
    return text_object(take(io::path_below_folder(text_of(location))));
  });
}

}  // namespace onnxmap::python
