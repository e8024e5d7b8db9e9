#include "onnxmap/extract.hpp"

#include <nanobind/stl/filesystem.h>

#include <filesystem>
#include <string_view>

#include "document.hpp"
#include "extract/tensor_filter.hpp"
#include "progress.hpp"

namespace onnxmap::python {

namespace {

void extract_tensors(nb::handle message, const std::filesystem::path& output, const nb::list& globs,
                     nb::handle select, nb::handle on_skip, nb::handle progress, bool parameters) {
  const Held<Document> root = hold_root(message);
  ExtractOptions options{.on_skip = skips_to(on_skip),
                         .progress = progress_to(progress),
                         .parameters = parameters,
                         .on_warning = warn_the_caller};
  for (const nb::handle glob : globs) options.match.emplace_back(text_of(glob));
  const auto takes = [select](std::string_view name, const View& /*tensor*/) {
    const nb::gil_scoped_acquire acquired;
    const nb::object text =
        checked(PyUnicode_DecodeUTF8(name.data(), std::ssize(name), "surrogateescape"));
    return static_cast<bool>(nb::bool_(select(text)));
  };
  take(without_gil([&] {
    return select.is_none() ? extract(root.view, output, options)
                            : extraction::extract_chosen(root.view, output, options, takes);
  }));
}

}  // namespace

void bind_extract(nb::module_& module) {
  using namespace nb::literals;
  module.def("extract", extract_tensors, "root"_a, "output"_a, "globs"_a, "select"_a.none(),
             "on_skip"_a.none(), "progress"_a.none(), "parameters"_a);
}

}  // namespace onnxmap::python
