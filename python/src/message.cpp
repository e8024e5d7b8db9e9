// The base of every message class, and the getters that reflection gives each of them.
#include "message.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "buffer.hpp"
#include "document.hpp"
#include "lending.hpp"
#include "list.hpp"
#include "schema.hpp"
#include "value.hpp"
#include "views/access.hpp"
#include "views/fetching.hpp"

namespace onnxmap::python {

namespace {

struct MessageObject {
  PyObject base;
  PyObject* document;  ///< Null once closed.
  MessageView view;
};

PyTypeObject* message_base = nullptr;
/// By `MessageType`.
std::vector<PyTypeObject*> message_classes;

constexpr const char* closed_complaint = "the model is closed";

MessageObject& require_message(nb::handle message) {
  if (PyObject_TypeCheck(message.ptr(), message_base) == 0) {
    nb::raise_type_error("expected an onnxmap message, not %s", nb::inst_name(message).c_str());
  }
  return *reinterpret_cast<MessageObject*>(message.ptr());
}

struct FieldReader : ValueMaker {
  using ValueMaker::operator();
  template <class T>
  PyObject* operator()(const List<T>& list) const noexcept {
    return detail::Access::site(list).slot.size == 0 ? new_empty_list()
                                                     : new_list(document, type, list);
  }
};

/// A field's descriptor points at this for the life of the process.
struct Getter {
  Field field;
  std::string name;
  bool borrows;  ///< Gives a memoryview.
  PyGetSetDef definition{};
};

/// An accessor would read the payload with the GIL held, and abort if that failed.
void fetch_payload_of(const View& view, Field field) {
  if (!detail::is_read_by_ranges(view) || detail::left_out_size(view, field.number()) == 0) return;
  take(without_gil([&] { return detail::fetch_field(view, field.number()); }));
}

/// The part of a getter that can raise.
PyObject* get_payload(const Held<>& message, const Getter& getter) noexcept {
  try {
    fetch_payload_of(message.view, getter.field);
    if (!getter.borrows) {
      return message.view.visit(getter.field,
                                FieldReader{{message.document.ptr(), getter.field.type()}});
    }
    const TensorView tensor = message.view.as<TensorView>().value_or(TensorView());
    const std::string_view raw = tensor.raw_data();
    return lend_memoryview({message.document, tensor}, std::as_bytes(std::span(raw)))
        .release()
        .ptr();
  } catch (nb::python_error& raised) {
    raised.restore();
  } catch (const std::exception&) {
    PyErr_NoMemory();
  }
  return nullptr;
}

PyObject* get_field(PyObject* self, void* closure) noexcept {
  const MessageObject& message = *reinterpret_cast<MessageObject*>(self);
  if (message.document == nullptr) return PyErr_Format(PyExc_ValueError, closed_complaint);
  const nb::object document = nb::borrow(message.document);
  const Getter& getter = *static_cast<const Getter*>(closure);
  if (!is_unchanged(document.ptr())) return nullptr;
  if (getter.borrows || detail::is_read_by_ranges(message.view)) {
    return get_payload({document, message.view}, getter);
  }
  return message.view.visit(getter.field, FieldReader{{document.ptr(), getter.field.type()}});
}

void adopt_message_class(nb::handle subclass, std::string_view name) {
  static auto& getters = *new std::deque<Getter>();
  const MessageType type = message_type_named(name);
  PyTypeObject* const python_type = adopt_subclass(subclass, message_base);
  message_classes[static_cast<std::size_t>(type)] = python_type;
  for (const Field field : fields_of(type)) {
    getters.push_back(
        {field, std::string(field.name()), field == find_field(MessageType::tensor, "raw_data")});
    Getter& getter = getters.back();
    getter.definition = {getter.name.c_str(), get_field, nullptr, nullptr, &getter};
    subclass.attr(getter.name.c_str()) =
        checked(PyDescr_NewGetSet(python_type, &getter.definition));
  }
}

bool same_content(const MessageView& a, const MessageView& b);

struct SameValue {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_same_v<T, MessageView>) {
      return same_content(a, b);
    } else if constexpr (std::is_floating_point_v<T>) {
      return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
    } else {
      return a == b;
    }
  }
};

struct SameField {
  template <class T>
  bool operator()(const T& value) const {
    return SameValue()(value, other.get<T>(field));
  }
  template <class T>
  bool operator()(const List<T>& list) const {
    return std::ranges::equal(list, other.list<T>(field), SameValue());
  }

  const MessageView& other;
  Field field;
};

/// Protobuf's equality, but for unknown fields. Floats are compared as bits.
bool same_content(const MessageView& a, const MessageView& b) {
  if (a == b) return true;
  return a.message_type() == b.message_type() &&
         std::ranges::all_of(fields_of(a.message_type()), [&](Field field) {
           fetch_payload_of(a, field);
           fetch_payload_of(b, field);
           return a.size(field) == b.size(field) &&
                  (!a.has(field) || a.visit(field, SameField{b, field}));
         });
}

bool has_field(nb::handle message, std::uint32_t number) {
  const Held<> held = hold(message);
  const std::optional<Field> field = find_field(held.view.message_type(), number);
  return field && (detail::left_out_size(held.view, number) != 0 || held.view.has(*field));
}

/// `read` gets the pieces as memoryviews, and must not keep them.
nb::object read_serialized(nb::handle message, nb::handle read) {
  const Held<> held = hold(message);
  if (detail::is_read_by_ranges(held.view)) {
    take(without_gil([&] { return detail::fetch_serialized(held.view); }));
  }
  return take(detail::unless_changed(held.view, [&] {
    nb::list pieces;
    for (const Bytes piece : held.view.serialized()) {
      pieces.append(checked(new_memoryview(held.document.ptr(), piece)));
    }
    return Result<nb::object>(read(pieces));
  }));
}

bool compare_content(nb::handle first, nb::handle second) {
  const Held<> a = hold(first);
  const Held<> b = hold(second);
  return take(detail::unless_changed(a.view, [&] {
    return detail::unless_changed(b.view,
                                  [&] { return Result<bool>(same_content(a.view, b.view)); });
  }));
}

}  // namespace

PyObject* new_message(PyObject* document, const MessageView& view) noexcept {
  PyTypeObject* const type = message_classes[static_cast<std::size_t>(view.message_type())];
  auto* const made = reinterpret_cast<MessageObject*>(PyType_GenericAlloc(type, 0));
  if (made == nullptr) return nullptr;
  made->document = Py_NewRef(document);
  std::construct_at(&made->view, view);
  return &made->base;
}

Held<> hold(nb::handle message) {
  const MessageObject& object = require_message(message);
  if (object.document == nullptr) throw nb::value_error(closed_complaint);
  require_unchanged(object.document);
  return {nb::borrow(object.document), object.view};
}

void raise_wrong_message(nb::handle message, MessageType wanted) {
  nb::raise_type_error("expected a %s, not %s", std::string(name_of(wanted)).c_str(),
                       nb::inst_name(message).c_str());
}

void bind_message(nb::module_& module) {
  PyType_Slot slots[] = {slot(Py_tp_dealloc, free_object<MessageObject>),
                         slot(Py_tp_traverse, visit_document<MessageObject>),
                         {}};
  message_base = add_type(module, "onnxmap._core.Message", sizeof(MessageObject), slots);
  message_classes.assign(message_types().size(), message_base);

  module.def("adopt_message_class", adopt_message_class);
  module.def("has", has_field);
  module.def("read_serialized", read_serialized);
  module.def("serialized_size",
             [](nb::handle message) { return detail::serialized_size(hold(message).view); });
  module.def("left_out_size", [](nb::handle message, std::uint32_t number) {
    return detail::left_out_size(hold(message).view, number);
  });
  module.def("same_content", compare_content);
  module.def("exists", [](nb::handle message) { return hold(message).view.exists(); });
  module.def("field_path", [](nb::handle message) { return hold(message).view.field_path(); });
  module.def("copy", [](nb::handle message) {
    const Held<> held = hold(message);
    return message_object(held.document, held.view);
  });
  module.def("close", [](nb::handle message) { Py_CLEAR(require_message(message).document); });
  module.def("is_closed",
             [](nb::handle message) { return require_message(message).document == nullptr; });
}

}  // namespace onnxmap::python
