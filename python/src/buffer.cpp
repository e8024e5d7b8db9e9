#include "buffer.hpp"
#include "document.hpp"

namespace onnxmap::python {

namespace {

struct BufferObject {
  PyObject base;
  PyObject* document;
  Bytes bytes;
};

PyTypeObject* buffer_type = nullptr;

int export_buffer(PyObject* self, Py_buffer* out, int flags) noexcept {
  const Bytes bytes = reinterpret_cast<BufferObject*>(self)->bytes;
  return PyBuffer_FillInfo(out, self, address_of(bytes), std::ssize(bytes), /*readonly=*/1, flags);
}

}  // namespace

void* address_of(Bytes bytes) noexcept {
  alignas(std::max_align_t) static constexpr std::byte nothing{};
  return const_cast<std::byte*>(bytes.empty() ? &nothing : bytes.data());
}

PyObject* new_buffer(PyObject* document, Bytes bytes) noexcept {
  auto* const made = reinterpret_cast<BufferObject*>(PyType_GenericAlloc(buffer_type, 0));
  if (made == nullptr) return nullptr;
  made->document = Py_NewRef(memory_owner_of(document).ptr());
  made->bytes = bytes;
  return &made->base;
}

PyObject* new_memoryview(PyObject* document, Bytes bytes) noexcept {
  const nb::object buffer = nb::steal(new_buffer(document, bytes));
  return buffer ? PyMemoryView_FromObject(buffer.ptr()) : nullptr;
}

Pinned::Pinned(nb::handle exporter, Access access) {
  if (PyObject_GetBuffer(exporter.ptr(), &buffer_, static_cast<int>(access)) != 0) {
    throw nb::python_error();
  }
}

void bind_buffer(nb::module_& module) {
  PyType_Slot slots[] = {slot(Py_tp_dealloc, free_object<BufferObject>),
                         slot(Py_tp_traverse, visit_document<BufferObject>),
                         slot(Py_bf_getbuffer, export_buffer),
                         {}};
  buffer_type = add_type(module, "onnxmap._core.Buffer", sizeof(BufferObject), slots);
}

}  // namespace onnxmap::python
