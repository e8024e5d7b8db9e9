// Repeated fields. Like messages, they use the C API directly: a loop over a graph makes millions.
#include "list.hpp"

#include <memory>
#include <variant>

#include "document.hpp"
#include "value.hpp"

namespace onnxmap::python {

namespace {

template <class T>
using IteratorOver = typename List<T>::iterator;

template <class State>
struct ValuesObject {
  PyObject base;
  PyObject* document;
  FieldType type;
  State state;

  static ValuesObject& of(PyObject* self) noexcept {
    return *reinterpret_cast<ValuesObject*>(self);
  }

  static PyObject* make(PyTypeObject* python_type, PyObject* document, FieldType type,
                        const State& state) noexcept {
    PyObject* const made = PyType_GenericAlloc(python_type, 0);
    if (made == nullptr) return nullptr;
    of(made).document = Py_NewRef(document);
    of(made).type = type;
    std::construct_at(&of(made).state, state);
    return made;
  }

  ValueMaker maker() const noexcept { return {document, type}; }
};

using ListObject = ValuesObject<OfAnyValue<List>>;
using IteratorObject = ValuesObject<OfAnyValue<IteratorOver>>;

PyTypeObject* list_type = nullptr;
PyTypeObject* iterator_type = nullptr;
// Most lists are empty, and all of those share one object and one iterator.
PyObject* empty_list = nullptr;
PyObject* ended_iterator = nullptr;

Py_ssize_t list_length(PyObject* self) noexcept {
  if (!is_unchanged(ListObject::of(self).document)) return -1;
  return std::visit([](const auto& list) { return std::ssize(list); }, ListObject::of(self).state);
}

PyObject* list_element(PyObject* self, Py_ssize_t index) noexcept {
  const Py_ssize_t length = list_length(self);
  if (length < 0) return nullptr;
  if (index < 0 || index >= length) {
    return PyErr_Format(PyExc_IndexError, "list index out of range");
  }
  const ListObject& object = ListObject::of(self);
  return std::visit(
      [&](const auto& list) { return object.maker()(list[static_cast<std::size_t>(index)]); },
      object.state);
}

PyObject* list_slice(PyObject* self, PyObject* slice) noexcept {
  Py_ssize_t start = 0;
  Py_ssize_t stop = 0;
  Py_ssize_t step = 0;
  if (PySlice_Unpack(slice, &start, &stop, &step) != 0) return nullptr;
  const Py_ssize_t length = list_length(self);
  if (length < 0) return nullptr;
  const Py_ssize_t count = PySlice_AdjustIndices(length, &start, &stop, step);
  nb::object part = nb::steal(PyList_New(count));
  for (Py_ssize_t i = 0; part && i < count; ++i) {
    PyObject* const element = list_element(self, start + i * step);
    if (element == nullptr) return nullptr;
    PyList_SetItem(part.ptr(), i, element);
  }
  return part.release().ptr();
}

PyObject* list_subscript(PyObject* self, PyObject* key) noexcept {
  if (PySlice_Check(key)) return list_slice(self, key);
  const Py_ssize_t index = PyNumber_AsSsize_t(key, PyExc_IndexError);
  if (index == -1 && PyErr_Occurred() != nullptr) return nullptr;
  const Py_ssize_t before = index < 0 ? list_length(self) : 0;
  return before < 0 ? nullptr : list_element(self, index + before);
}

PyObject* list_begin(PyObject* self) noexcept {
  if (self == empty_list) return Py_NewRef(ended_iterator);
  const ListObject& object = ListObject::of(self);
  if (!is_unchanged(object.document)) return nullptr;
  const auto begin = [](const auto& list) { return OfAnyValue<IteratorOver>(list.begin()); };
  return IteratorObject::make(iterator_type, object.document, object.type,
                              std::visit(begin, object.state));
}

int list_contains(PyObject* self, PyObject* value) noexcept {
  const nb::object elements = nb::steal(list_begin(self));
  return elements ? PySequence_Contains(elements.ptr(), value) : -1;
}

PyObject* iterator_next(PyObject* self) noexcept {
  IteratorObject& object = IteratorObject::of(self);
  return std::visit(
      [&]<class Iterator>(Iterator& at) -> PyObject* {
        if (at == Iterator() || !is_unchanged(object.document)) return nullptr;
        // Making the object can run a finalizer, and so another thread: move on first.
        const auto value = *at;
        ++at;
        return object.maker()(value);
      },
      object.state);
}

}  // namespace

PyObject* new_list(PyObject* document, FieldType type, const OfAnyValue<List>& list) noexcept {
  return ListObject::make(list_type, document, type, list);
}

PyObject* new_empty_list() noexcept { return Py_NewRef(empty_list); }

void bind_list(nb::module_& module) {
  PyType_Slot list_slots[] = {slot(Py_tp_dealloc, free_object<ListObject>),
                              slot(Py_tp_traverse, visit_document<ListObject>),
                              slot(Py_tp_iter, list_begin),
                              slot(Py_sq_length, list_length),
                              slot(Py_sq_item, list_element),
                              slot(Py_sq_contains, list_contains),
                              slot(Py_mp_subscript, list_subscript),
                              {}};
  PyType_Slot iterator_slots[] = {slot(Py_tp_dealloc, free_object<IteratorObject>),
                                  slot(Py_tp_traverse, visit_document<IteratorObject>),
                                  slot(Py_tp_iter, PyObject_SelfIter),
                                  slot(Py_tp_iternext, iterator_next),
                                  {}};
  list_type = add_type(module, "onnxmap._core.List", sizeof(ListObject), list_slots);
  iterator_type =
      add_type(module, "onnxmap._core.ListIterator", sizeof(IteratorObject), iterator_slots);
  module.def("adopt_list_class", [](nb::handle subclass) {
    list_type = adopt_subclass(subclass, list_type);
    empty_list = checked(ListObject::make(list_type, Py_None, {}, {})).release().ptr();
    ended_iterator = checked(IteratorObject::make(iterator_type, Py_None, {}, {})).release().ptr();
  });
}

}  // namespace onnxmap::python
