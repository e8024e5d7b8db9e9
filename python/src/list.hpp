#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "onnxmap/list.hpp"
#include "onnxmap/reflection.hpp"
#include "support.hpp"

namespace onnxmap::python {

/// `Of<T>` for any `T` that reflection gives.
template <template <class> class Of>
using OfAnyValue = std::variant<Of<std::int32_t>, Of<std::int64_t>, Of<std::uint64_t>, Of<float>,
                                Of<double>, Of<std::string_view>, Of<MessageView>>;

/// A lazy sequence, which keeps `document` alive. Null on failure.
PyObject* new_list(PyObject* document, FieldType type, const OfAnyValue<List>& list) noexcept;
PyObject* new_empty_list() noexcept;

}  // namespace onnxmap::python
