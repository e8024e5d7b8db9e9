#include "support.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <cstring>
#include <string>

namespace onnxmap::python {

namespace {

nb::object lenient_text(const std::string& text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

}  // namespace

nb::object exception_for(const Error& error) {
  const std::string& file = error.file();
  return nb::module_::import_("onnxmap._errors")
      .attr("make_error")(name_of(error.code()), lenient_text(error.message()),
                          lenient_text(error.reason()),
                          checked(PyUnicode_DecodeFSDefaultAndSize(file.data(), std::ssize(file))),
                          lenient_text(error.field_path()), error.offset());
}

void raise(const Error& error) { raise_object(exception_for(error)); }

void raise_object(nb::handle exception) {
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
  throw nb::python_error();
}

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

PyObject* new_text(std::string_view text) noexcept {
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), nullptr);
  if (decoded != nullptr || PyErr_ExceptionMatches(PyExc_UnicodeDecodeError) == 0) return decoded;
  PyErr_Clear();
  return PyBytes_FromStringAndSize(text.data(), std::ssize(text));
}

std::string_view text_of(nb::handle text) {
  if (nb::isinstance<nb::bytes>(text)) {
    const auto bytes = nb::borrow<nb::bytes>(text);
    return {bytes.c_str(), bytes.size()};
  }
  if (!nb::isinstance<nb::str>(text)) {
    nb::raise_type_error("expected str or bytes, not %s", nb::inst_name(text).c_str());
  }
  Py_ssize_t size = 0;
  const char* const data = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (data == nullptr) throw nb::python_error();
  return {data, static_cast<std::size_t>(size)};
}

PyTypeObject* add_type(nb::module_& module, const char* full_name, std::size_t size,
                       PyType_Slot* slots) {
  PyType_Spec spec{full_name, static_cast<int>(size), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE |
                       Py_TPFLAGS_DISALLOW_INSTANTIATION,
                   slots};
  nb::object type = checked(PyType_FromSpec(&spec));
  module.attr(std::strrchr(full_name, '.') + 1) = type;
  return reinterpret_cast<PyTypeObject*>(type.release().ptr());
}

PyTypeObject* adopt_subclass(nb::handle subclass, PyTypeObject* base) {
  auto* const type = reinterpret_cast<PyTypeObject*>(subclass.ptr());
  if (!subclass.is_type() || PyType_IsSubtype(type, base) == 0) {
    nb::raise_type_error("expected a subclass of %s", nb::type_name(base).c_str());
  }
  subclass.inc_ref();
  return type;
}

}  // namespace onnxmap::python
