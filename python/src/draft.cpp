#include "write/draft.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "document.hpp"
#include "onnxmap/escape.hpp"
#include "open/data_files.hpp"
#include "repack.hpp"
#include "write/locations.hpp"

namespace onnxmap::python {

namespace {

/// The structure, and the tensors that were left out of it by their locations.
nb::tuple draft_of(nb::handle message, std::string_view tag) {
  const Held<Model> model = hold_model(message);
  const write::Draft draft = take(without_gil([&] { return write::make_draft(model.view, tag); }));
  nb::dict weights;
  for (const auto& [location, tensor] : draft.weights) {
    weights[location.c_str()] = message_object(model.document, tensor);
  }
  return nb::make_tuple(nb::bytes(draft.structure.data(), draft.structure.size()), weights);
}

/// Each weight is a tensor, or what `producer_from` takes.
void save_draft(nb::handle structure_message, const nb::dict& weights, nb::handle source_message,
                const std::filesystem::path& output, const WritingOptions& writing) {
  const Held<Model> structure = hold_model(structure_message);
  const Held<Model> source = hold_model(source_message);
  std::map<std::string, write::Supply> supplies;
  for (const auto [location, weight] : weights) {
    supplies.emplace(text_of(location), PyCallable_Check(weight.ptr()) != 0
                                            ? write::Supply(producer_from(weight))
                                            : write::Supply(hold_as<TensorView>(weight).view));
  }
  take(without_gil([&] {
    return write::save_draft(structure.view, supplies, source.view, output, writing.options);
  }));
}

}  // namespace

void bind_draft(nb::module_& module) {
  module.def("draft", draft_of);
  module.def("save_draft", save_draft);
  module.def("location_for_new_weight", write::location_for_new_weight);
  module.def("is_left_out", [](nb::handle location) {
    return text_of(location).starts_with(detail::left_out_mark);
  });
  module.def("escape", [](std::string_view text) { return escape(text); });
  module.def("location", [](nb::handle tensor) {
    return text_object(write::location_of(hold_as<TensorView>(tensor).view));
  });
  module.def("belongs_to_the_structure", [](nb::handle tensor) {
    return write::belongs_to_the_structure(hold_as<TensorView>(tensor).view);
  });
}

}  // namespace onnxmap::python
