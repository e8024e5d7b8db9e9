#pragma once

#include <optional>

#include "onnxmap/reflection.hpp"
#include "onnxmap/view.hpp"
#include "support.hpp"

namespace onnxmap::python {

/// An instance of the message's own class, which keeps `document` alive. Null on failure.
PyObject* new_message(PyObject* document, const MessageView& view) noexcept;

inline nb::object message_object(nb::handle document, const View& view) {
  return checked(new_message(document.ptr(), view));
}

/// A view, or a whole document, that stays valid even if another thread closes the model.
template <class AnyView = MessageView>
struct Held {
  nb::object document;
  AnyView view;
};

/// Raises `TypeError` if it is no message, and `ValueError` if it is closed.
Held<> hold(nb::handle message);
[[noreturn]] void raise_wrong_message(nb::handle message, MessageType wanted);

template <class Typed>
Held<Typed> hold_as(nb::handle message) {
  Held<> held = hold(message);
  const std::optional<Typed> typed = held.view.as<Typed>();
  if (!typed) raise_wrong_message(message, Typed::static_type);
  return {std::move(held.document), *typed};
}

}  // namespace onnxmap::python
