#pragma once

#include <cstdint>
#include <string_view>

#include "message.hpp"
#include "support.hpp"

namespace onnxmap::python {

/// Turns one value of a field into a new Python object. Null on failure.
struct ValueMaker {
  PyObject* operator()(std::int32_t value) const noexcept { return PyLong_FromLong(value); }
  PyObject* operator()(std::int64_t value) const noexcept { return PyLong_FromLongLong(value); }
  PyObject* operator()(std::uint64_t value) const noexcept {
    return PyLong_FromUnsignedLongLong(value);
  }
  PyObject* operator()(double value) const noexcept { return PyFloat_FromDouble(value); }
  PyObject* operator()(std::string_view value) const noexcept {
    return type == FieldType::bytes ? PyBytes_FromStringAndSize(value.data(), std::ssize(value))
                                    : new_text(value);
  }
  PyObject* operator()(const MessageView& value) const noexcept {
    return new_message(document, value);
  }

  PyObject* document;
  FieldType type;
};

}  // namespace onnxmap::python
