#include <google/protobuf/arena.h>
#include <onnx/onnx-ml.pb.h>

#include <algorithm>
#include <stdexcept>

#include "peers/accessor_walk.hpp"
#include "peers/contenders.hpp"
#include "peers/plain_mapping.hpp"

namespace onnxmap::bench::libprotobuf {

namespace {

/// Libprotobuf at its best: straight from a mapping, into an arena of large blocks.
template <class Work>
Digest with_parsed(const path& file, Work work) {
  const PlainMapping mapping(file);
  google::protobuf::ArenaOptions options;
  options.max_block_size = std::size_t{1} << 20U;
  google::protobuf::Arena arena(options);
  onnx::ModelProto* model = onnx::ModelProto::default_instance().New(&arena);
  if (!model->ParseFromArray(mapping.text().data(), static_cast<int>(mapping.text().size()))) {
    throw std::runtime_error("libprotobuf cannot parse " + file.string());
  }
  return work(*model);
}

}  // namespace

Digest list_tensors(const path& file) {
  return with_parsed(file, [](const onnx::ModelProto& model) {
    Digest sum = 0;
    for (const onnx::TensorProto& tensor : model.graph().initializer()) {
      sum += accessors::value(8, tensor.name()) + accessors::values(1, tensor.dims()) +
             accessors::value(9, tensor.raw_data());
    }
    return sum;
  });
}

Digest read_fields(const path& file) {
  return with_parsed(file, [](const onnx::ModelProto& model) { return accessors::model(model); });
}

Digest round_trip(const path& file) {
  return with_parsed(file, [](const onnx::ModelProto& model) {
    return accessors::value(1, model.SerializeAsString());
  });
}

Digest decode_halves(const path& file, Halves out) {
  return with_parsed(file, [&](const onnx::ModelProto& model) {
    Digest sum = 0;
    for (const onnx::TensorProto& tensor : model.graph().initializer()) {
      const Halves values = out.first(tensor.int32_data_size());
      std::copy(tensor.int32_data().begin(), tensor.int32_data().end(), values.begin());
      sum += digest_of_halves(values);
    }
    return sum;
  });
}

}  // namespace onnxmap::bench::libprotobuf
