// What an ONNX Runtime session is made from.
#include <nanobind/stl/string_view.h>

#include <string_view>

#include "buffer.hpp"
#include "document.hpp"
#include "write/session_model.hpp"

namespace onnxmap::python {

namespace {

/// The structure, and for each weight its tensor, its name and whether it is an input.
nb::tuple session_model(nb::handle message, std::string_view tag, bool empties_subgraphs,
                        bool makes_inputs) {
  const Held<Model> model = hold_model(message);
  const write::SessionModel made = take(without_gil([&] {
    return write::make_session_model(model.view, {tag, empties_subgraphs, makes_inputs});
  }));
  nb::list weights;
  for (const auto& [tensor, name, is_input] : made.weights) {
    weights.append(
        nb::make_tuple(message_object(model.document, tensor), text_object(name), is_input));
  }
  return nb::make_tuple(nb::bytes(made.structure.data(), made.structure.size()), weights);
}

/// For a reader that never writes: the elements in the model's own mapping, whose pages `release`
/// gives back, and whether a change to a file would leave them as they are. None if they lie in no
/// memory.
nb::object shared_bytes(nb::handle message) {
  const auto tensor = hold_as<TensorView>(message);
  const detail::Place place = take(without_gil([&] { return detail::place_of(tensor.view); }));
  if (!place.in_place) return nb::none();
  return nb::make_tuple(checked(new_memoryview(tensor.document.ptr(), place.bytes)),
                        place.is_steady);
}

}  // namespace

void bind_session(nb::module_& module) {
  module.def("session_model", session_model);
  module.def("shared_bytes", shared_bytes);
}

}  // namespace onnxmap::python
