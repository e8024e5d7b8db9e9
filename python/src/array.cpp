// Arrays over the mapping. NumPy's C API makes one in a third of the time that its constructor
// takes.
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION

#include <numpy/ndarrayobject.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "buffer.hpp"
#include "document.hpp"
#include "lending.hpp"
#include "message.hpp"
#include "tensor.hpp"

namespace onnxmap::python {

namespace {

/// By `DataType`: the package's choice for each type of whole bytes, kept for good.
std::array<nb::handle, 256> dtypes;

void adopt_dtype(std::uint8_t number, nb::object dtype) {
  if (!PyArray_DescrCheck(dtype.ptr()) ||
      PyDataType_ELSIZE(reinterpret_cast<PyArray_Descr*>(dtype.ptr())) * 8 !=
          bit_width(DataType{number})) {
    throw nb::type_error("the dtype does not fit the elements");
  }
  dtypes[number] = dtype.release();
}

/// None if the elements need decoding, or are not of whole bytes.
nb::object array_in_place(nb::handle message, bool required) {
  const auto tensor = hold_as<TensorView>(message);
  if (bit_width(tensor.view.data_type()) < 8) return nb::none();
  const auto number = static_cast<std::uint8_t>(tensor.view.data_type());
  if (!dtypes[number]) adopt_dtype(number, message.attr("dtype"));
  auto* const type = reinterpret_cast<PyArray_Descr*>(dtypes[number].ptr());
  const std::optional<Bytes> bytes = bytes_in_place(tensor.view, required);
  if (!bytes) return nb::none();

  std::array<npy_intp, NPY_MAXDIMS> shape{std::ssize(*bytes) / PyDataType_ELSIZE(type)};
  std::size_t rank = 1;
  if (!tensor.view.has_segment()) {
    rank = tensor.view.dims_size();
    if (rank > shape.size()) throw nb::value_error("NumPy has no array of so many axes");
    std::ranges::copy(tensor.view.dims(), shape.begin());
  }
  const Lent lent = lend(tensor, *bytes, !required);
  Py_INCREF(reinterpret_cast<PyObject*>(type));  // The array takes it.
  nb::object array = checked(PyArray_NewFromDescr(&PyArray_Type, type, static_cast<int>(rank),
                                                  shape.data(), nullptr, address_of(lent.bytes),
                                                  NPY_ARRAY_C_CONTIGUOUS, nullptr));
  if (PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()),
                            Py_NewRef(memory_owner_of(lent.owner).ptr())) != 0) {
    throw nb::python_error();
  }
  return array;
}

/// `TensorProto.numpy`. Its usual case runs no Python code, which would take as long again.
nb::object tensor_array(nb::handle tensor, nb::handle copy) {
  if (!nb::bool_(copy)) {
    nb::object shared = array_in_place(tensor, copy.is(Py_False));
    if (!shared.is_none()) return shared;
  }
  return tensor.attr("_copy_array")(copy);
}

}  // namespace

void bind_array(nb::module_& module) {
  if (PyArray_ImportNumPyAPI() != 0) throw nb::python_error();
  module.def("adopt_dtype", adopt_dtype);
  module.attr("tensor_array") = nb::cpp_function(
      tensor_array, nb::is_method(), nb::name("numpy"), nb::arg("copy") = nb::none(),
      nb::sig("def numpy(self, copy: bool | None = None) -> numpy.ndarray"),
      "A read-only array over the mapping where the elements lie in place, or else a copy.\n\n"
      "`copy=False` raises instead of copying. `copy=True` gives an aligned, writable array.");
}

}  // namespace onnxmap::python
