#include "lending.hpp"

#include <utility>

#include "buffer.hpp"
#include "open/private_mapping.hpp"

namespace onnxmap::python {

nb::object owner_object(Owner owner) {
  return nb::capsule(new Owner(std::move(owner)),
                     [](void* held) noexcept { delete static_cast<Owner*>(held); });
}

Lent lend(const Held<TensorView>& tensor, Bytes part, bool may_copy) {
  // Its data file is open by now, so this waits for no source.
  auto [memory, kind] = take(detail::private_bytes(tensor.view, part, may_copy));
  if (kind == detail::PrivateBytes::Kind::shared) return {part, tensor.document};
  return {memory.bytes, owner_object(std::move(memory.owner))};
}

nb::object lend_memoryview(const Held<TensorView>& tensor, Bytes part, bool may_copy) {
  const Lent lent = lend(tensor, part, may_copy);
  return checked(new_memoryview(lent.owner.ptr(), lent.bytes));
}

}  // namespace onnxmap::python
