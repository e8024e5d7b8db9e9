#pragma once

#include <cstddef>
#include <span>

#include "onnxmap/bytes.hpp"
#include "support.hpp"

// Both ends of Python's buffer protocol.
namespace onnxmap::python {

/// Never null, for which NumPy would allocate a writable array of its own.
void* address_of(Bytes bytes) noexcept;

/// Exports `bytes` read-only, and keeps `document` alive. Unlike a memoryview it cannot be
/// released, so it is a safe base for an array. Null on failure.
PyObject* new_buffer(PyObject* document, Bytes bytes) noexcept;
/// A memoryview of the same.
PyObject* new_memoryview(PyObject* document, Bytes bytes) noexcept;

/// Another object's contiguous memory, which cannot move or go away while this lives.
class Pinned {
 public:
  enum class Access : int { read = PyBUF_SIMPLE, write = PyBUF_WRITABLE };

  Pinned(nb::handle exporter, Access access);
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() { PyBuffer_Release(&buffer_); }

  std::span<std::byte> bytes() const noexcept {
    return {static_cast<std::byte*>(buffer_.buf), static_cast<std::size_t>(buffer_.len)};
  }

 private:
  Py_buffer buffer_{};
};

}  // namespace onnxmap::python
