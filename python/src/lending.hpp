#pragma once

#include "message.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/tensor.hpp"
#include "support.hpp"

namespace onnxmap::python {

/// A tensor's bytes as Python may have them. Many libraries write to an array that is marked
/// read-only, so those of a mapped file are given at an address of their own.
struct Lent {
  Bytes bytes;
  nb::object owner;
};

nb::object owner_object(Owner owner);

/// `part` lies in the tensor's `bytes()`, or in its own message.
Lent lend(const Held<TensorView>& tensor, Bytes part, bool may_copy = true);
/// The same, as a memoryview.
nb::object lend_memoryview(const Held<TensorView>& tensor, Bytes part, bool may_copy = true);

}  // namespace onnxmap::python
