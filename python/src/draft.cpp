#include "write/draft.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "document.hpp"
#include "onnxmap/escape.hpp"
#include "open/data_files.hpp"
#include "repack.hpp"
#include "write/locations.hpp"
#include "write/privacy.hpp"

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

void save_draft(const nb::tuple& draft, const std::filesystem::path& output,
                const WritingOptions& writing) {
  const write::EditedDraft edited = edited_draft(draft);
  take(without_gil([&] { return write::save_draft(edited, output, writing.options); }));
}

void note_made_from(nb::handle made, nb::handle source) {
  take(write::note_made_from(hold_root(made).view, write::statuses_of(hold_root(source).view)));
}

}  // namespace

void bind_draft(nb::module_& module) {
  module.def("draft", draft_of);
  module.def("save_draft", save_draft);
  module.def("note_made_from", note_made_from);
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
