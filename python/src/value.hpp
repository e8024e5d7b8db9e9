#pragma once

#include <cstdint>
#include <string_view>

#include "message.hpp"
#include "shared_values.hpp"
#include "support.hpp"

namespace onnxmap::python {

inline PyObject* new_bytes(std::string_view bytes) noexcept {
  return PyBytes_FromStringAndSize(bytes.data(), std::ssize(bytes));
}

/// Turns one value of a field into a new Python object. Null on failure.
struct ValueMaker {
  PyObject* operator()(std::int32_t value) const noexcept { return shared_integer(value); }
  PyObject* operator()(std::int64_t value) const noexcept { return shared_integer(value); }
  PyObject* operator()(std::uint64_t value) const noexcept {
    return PyLong_FromUnsignedLongLong(value);
  }
  PyObject* operator()(double value) const noexcept { return PyFloat_FromDouble(value); }
  PyObject* operator()(std::string_view value) const noexcept {
    return type == FieldType::bytes ? shared_text<new_bytes>(value) : shared_text<new_text>(value);
  }
  PyObject* operator()(const MessageView& value) const noexcept {
    return new_message(document, value);
  }

  PyObject* document;
  FieldType type;
};

}  // namespace onnxmap::python
