#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support.hpp"

// A model says the same few things over and over: operators, attribute names, small numbers.
// Handing out one object for each is several times quicker than making it. The GIL guards the
// tables.
namespace onnxmap::python {

/// Null on failure.
inline PyObject* shared_integer(std::int64_t value) noexcept {
  static std::array<PyObject*, 1U << 14U> made{};
  if (value < 0 || value >= std::ssize(made)) return PyLong_FromLongLong(value);
  PyObject*& shared = made[static_cast<std::size_t>(value)];
  if (shared == nullptr) shared = PyLong_FromLongLong(value);
  Py_XINCREF(shared);
  return shared;
}

/// What `Make` gives for the text.
template <PyObject* (*Make)(std::string_view) noexcept>
PyObject* shared_text(std::string_view text) noexcept {
  struct Entry {
    std::array<char, 23> text;
    std::uint8_t size;
    PyObject* object;
  };
  static std::array<Entry, 256> recent{};
  if (text.empty() || text.size() > recent.front().text.size()) return Make(text);
  const auto byte_at = [&](std::size_t at) {
    return std::size_t{static_cast<std::uint8_t>(text[at])};
  };
  const std::size_t hash =
      text.size() * 41 + byte_at(0) * 17 + byte_at(text.size() / 2) * 5 + byte_at(text.size() - 1);
  Entry& entry = recent[hash % recent.size()];
  if (text != std::string_view(entry.text.data(), entry.size)) {
    // From a copy, so that the entry matches its object even if the file changes meanwhile.
    Entry fresh{{}, static_cast<std::uint8_t>(text.size()), nullptr};
    text.copy(fresh.text.data(), text.size());
    fresh.object = Make({fresh.text.data(), fresh.size});
    if (fresh.object == nullptr) return nullptr;
    Py_XDECREF(entry.object);
    entry = fresh;
  }
  Py_INCREF(entry.object);
  return entry.object;
}

}  // namespace onnxmap::python
