#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <vector>

#include "buffer.hpp"
#include "lending.hpp"
#include "message.hpp"
#include "open/private_mapping.hpp"
#include "support.hpp"

namespace onnxmap::python {

namespace {

/// The start of DLPack's `DLManagedTensorVersioned`, which nanobind keeps to itself.
struct VersionedHead {
  static constexpr std::uint64_t read_only = 1;
  static constexpr std::uint64_t copied = 2;

  std::uint32_t major;
  std::uint32_t minor;
  void* context;
  void (*deleter)(VersionedHead*);
  std::uint64_t flags;
};

/// A `Buffer` that nothing else reads, or None.
nb::object private_buffer(nb::handle message) {
  const auto tensor = hold_as<TensorView>(message);
  const Bytes bytes = take(without_gil([&] { return tensor.view.bytes(); }));
  if (bytes.empty()) return checked(new_buffer(tensor.document.ptr(), bytes));
  Result<detail::PrivateBytes> made = detail::private_bytes(tensor.view, bytes, false);
  // A copy is tried next, and fails if the file has changed.
  if (!made || made->kind != detail::PrivateBytes::Kind::mapping) return nb::none();
  return checked(new_buffer(owner_object(made->memory.owner).ptr(), made->memory.bytes));
}

/// `data` is either such a `Buffer`, or an array that nothing else refers to.
nb::object dlpack_capsule(nb::handle data, const std::vector<std::size_t>& shape, std::uint8_t code,
                          std::uint8_t bits, bool versioned, bool copied) {
  constexpr std::size_t most_axes = 64;  // As in NumPy. Far more would make nanobind abort.
  if (shape.size() > most_axes) throw nb::buffer_error("the tensor has more than 64 axes");
  const Pinned memory(data, Pinned::Access::read);
  const nb::object array = nb::cast(nb::ndarray<nb::array_api>(
      memory.bytes().data(), shape.size(), shape.data(), data, nullptr, {code, bits, 1}));
  if (!versioned) return array.attr("__dlpack__")();

  nb::object capsule = array.attr("__dlpack__")(nb::arg("max_version") = nb::make_tuple(1, 0));
  static_cast<VersionedHead*>(nb::borrow<nb::capsule>(capsule).data("dltensor_versioned"))->flags =
      copied ? VersionedHead::copied : VersionedHead::read_only;
  return capsule;
}

}  // namespace

void bind_dlpack(nb::module_& module) {
  module.def("map_privately", private_buffer);
  module.def("dlpack_capsule", dlpack_capsule);
}

}  // namespace onnxmap::python
