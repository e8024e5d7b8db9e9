// Arrays over the mapping. NumPy's C API makes one in a third of the time that its constructor
// takes.
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION

#include <numpy/ndarrayobject.h>

#include <algorithm>
#include <array>
#include <optional>

#include "buffer.hpp"
#include "message.hpp"
#include "tensor.hpp"

namespace onnxmap::python {

namespace {

nb::handle dtype_chooser;

/// The package's choice for a type of whole bytes. Each is asked for once, and kept for good.
PyArray_Descr* descriptor_of(DataType type) {
  static std::array<nb::handle, 256> known;
  nb::handle& descriptor = known.at(static_cast<std::size_t>(type));
  if (!descriptor) {
    nb::object dtype = dtype_chooser(static_cast<int>(type));
    if (!PyArray_DescrCheck(dtype.ptr()) ||
        PyDataType_ELSIZE(reinterpret_cast<PyArray_Descr*>(dtype.ptr())) * 8 != bit_width(type)) {
      throw nb::type_error("the dtype does not fit the tensor's elements");
    }
    descriptor = dtype.release();
  }
  return reinterpret_cast<PyArray_Descr*>(descriptor.ptr());
}

/// None if the elements need decoding, or are not of whole bytes.
nb::object array_in_place(nb::handle message, bool required) {
  auto tensor = hold_as<TensorView>(message);
  if (bit_width(tensor.view.data_type()) < 8) return nb::none();
  PyArray_Descr* const type = descriptor_of(tensor.view.data_type());
  const std::optional<Bytes> bytes = bytes_in_place(tensor.view, required);
  if (!bytes) return nb::none();

  std::array<npy_intp, NPY_MAXDIMS> shape{std::ssize(*bytes) / PyDataType_ELSIZE(type)};
  std::size_t rank = 1;
  if (!tensor.view.has_segment()) {
    rank = tensor.view.dims_size();
    if (rank > shape.size()) throw nb::value_error("NumPy has no array of so many axes");
    std::ranges::copy(tensor.view.dims(), shape.begin());
  }
  Py_INCREF(type);  // The array takes it.
  nb::object array =
      checked(PyArray_NewFromDescr(&PyArray_Type, type, static_cast<int>(rank), shape.data(),
                                   nullptr, address_of(*bytes), NPY_ARRAY_C_CONTIGUOUS, nullptr));
  if (PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()),
                            tensor.document.release().ptr()) != 0) {
    throw nb::python_error();
  }
  return array;
}

}  // namespace

void bind_array(nb::module_& module) {
  if (PyArray_ImportNumPyAPI() != 0) throw nb::python_error();
  module.def("adopt_dtype_chooser", [](nb::callable choose) { dtype_chooser = choose.release(); });
  module.def("array_in_place", array_in_place);
}

}  // namespace onnxmap::python
