#include "onnxmap/safetensors.hpp"

#include <nanobind/stl/filesystem.h>

#include <filesystem>
#include <utility>

#include "document.hpp"
#include "safetensors/either_format.hpp"

namespace onnxmap::python {

namespace {

nb::object open_weights_file(const std::filesystem::path& path, bool or_a_model,
                             const OpenOptions& options, nb::object origin) {
  const Model model = take(without_gil([&] {
    return or_a_model ? safetensors::open_either_format(path, options)
                      : open_safetensors(path, options);
  }));
  return message_object(nb::cast(OpenDocument{nullptr, model, model, std::move(origin)}),
                        model.view());
}

}  // namespace

void bind_safetensors(nb::module_& module) { module.def("open_weights", open_weights_file); }

}  // namespace onnxmap::python
