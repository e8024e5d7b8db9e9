#include <onnxmap/onnxmap.hpp>

#include "peers/accessor_walk.hpp"
#include "peers/contenders.hpp"

namespace onnxmap::bench::ours {

Digest list_tensors(const path& file) { return list_tensors_of(file); }

Digest list_tensors_of(const Input& input) {
  const Model model = *Model::open(input);
  Digest sum = 0;
  for (const TensorView tensor : model.graph().initializer()) {
    const Bytes bytes = *tensor.bytes();
    const std::string_view payload(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    sum += accessors::value(8, tensor.name()) + accessors::values(1, tensor.dims()) +
           accessors::value(9, payload);
  }
  return sum;
}

Digest read_fields(const path& file) {
  const Model model = *Model::open(file);
  return accessors::model(model);
}

Digest read_fields_unguarded(const path& file) {
  set_guard_enabled(false);
  const Digest sum = read_fields(file);
  set_guard_enabled(true);
  return sum;
}

Digest read_fields_lazily(const path& file) {
  const Model model = *Model::open(file, {.verify = Verify::lazy});
  return accessors::model(model);
}

Digest read_versions_lazily(const path& file) {
  const Model model = *Model::open(file, {.verify = Verify::lazy});
  return accessors::versions(model);
}

Digest decode_halves(const path& file, Halves out) {
  const Model model = *Model::open(file);
  Digest sum = 0;
  for (const TensorView tensor : model.graph().initializer()) {
    const Halves values = out.first(*tensor.element_count());
    tensor.copy_bytes(std::as_writable_bytes(values)).value();
    sum += digest_of_halves(values);
  }
  return sum;
}

}  // namespace onnxmap::bench::ours
