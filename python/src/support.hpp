#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include "callbacks.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/result.hpp"

// What every part of the binding needs: errors, text and the GIL.
namespace onnxmap::python {

namespace nb = nanobind;

/// The instance of `onnxmap.Error` that stands for it.
nb::object exception_for(const Error& error);
[[noreturn]] void raise(const Error& error);
[[noreturn]] void raise_object(nb::handle exception);

/// A `Result`'s value, or else its error as an exception.
template <class AnyResult>
auto take(AnyResult&& result) {
  if (!result) raise(result.error());
  return std::forward<AnyResult>(result).value();
}

/// Lets other threads run meanwhile. `work` may touch no Python object.
///
/// Whatever may read from a source or open a data file must run so. Another thread can hold the
/// library's lock on those while it waits for the GIL.
template <class Work>
auto without_gil(const Work& work) {
  const LibraryCall call;
  auto result = [&] {
    const nb::gil_scoped_release released;
    return work();
  }();
  if constexpr (requires { result.error(); }) {
    call.pass_on(result ? nullptr : &result.error());
  } else {
    call.pass_on(nullptr);
  }
  return result;
}

/// Takes a new reference from the C API, where null means that an exception is set.
nb::object checked(PyObject* made);

/// A `str`, or `bytes` if the text is not UTF-8, as protobuf gives it. Null on failure.
PyObject* new_text(std::string_view text) noexcept;
inline nb::object text_object(std::string_view text) { return checked(new_text(text)); }
/// The content of a `str` or `bytes`, valid while that lives.
std::string_view text_of(nb::handle text);

/// Makes a type that Python code may derive from but not call, and that the collector follows.
/// `slots` ends with an empty one.
PyTypeObject* add_type(nb::module_& module, const char* full_name, std::size_t size,
                       PyType_Slot* slots);
/// Holds on to a Python subclass of `base` for good.
PyTypeObject* adopt_subclass(nb::handle subclass, PyTypeObject* base);

template <class Function>
PyType_Slot slot(int number, Function* function) noexcept {
  return {number, reinterpret_cast<void*>(function)};
}

/// The `tp_dealloc` of an `Object` whose one reference is to its document.
template <class Object>
void free_object(PyObject* self) noexcept {
  PyTypeObject* const type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  Py_XDECREF(reinterpret_cast<Object*>(self)->document);
  reinterpret_cast<freefunc>(PyType_GetSlot(type, Py_tp_free))(self);
  Py_DECREF(reinterpret_cast<PyObject*>(type));
}

/// Its `tp_traverse`. It needs no `tp_clear`: any cycle also runs through an object of the
/// caller's.
template <class Object>
int visit_document(PyObject* self, visitproc visit, void* arg) noexcept {
  Py_VISIT(Py_TYPE(self));
  Py_VISIT(reinterpret_cast<Object*>(self)->document);
  return 0;
}

/// The same for a bound class, whose `traverse` visits what it holds.
template <class Bound>
nb::type_slots followed_by_the_collector() noexcept {
  constexpr traverseproc traverse = [](PyObject* self, visitproc visit, void* arg) {
    Py_VISIT(Py_TYPE(self));
    return nb::inst_ready(self) ? nb::inst_ptr<Bound>(self)->traverse(visit, arg) : 0;
  };
  static const PyType_Slot slots[] = {slot(Py_tp_traverse, traverse), {}};
  return {slots};
}

void bind_buffer(nb::module_& module);
void bind_document(nb::module_& module);
void bind_schema(nb::module_& module);
void bind_message(nb::module_& module);
void bind_list(nb::module_& module);
void bind_lookups(nb::module_& module);
void bind_tensor(nb::module_& module);
void bind_array(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_weights(nb::module_& module);
void bind_parameters(nb::module_& module);
void bind_load(nb::module_& module);
void bind_remote(nb::module_& module);
void bind_check(nb::module_& module);
void bind_repack(nb::module_& module);
void bind_draft(nb::module_& module);
void bind_parsed(nb::module_& module);
void bind_session(nb::module_& module);
void bind_extract(nb::module_& module);
void bind_fingerprint(nb::module_& module);
void bind_diff(nb::module_& module);
void bind_statistics(nb::module_& module);
void bind_inspect(nb::module_& module);

}  // namespace onnxmap::python
