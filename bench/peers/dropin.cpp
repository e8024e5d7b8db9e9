#include <onnxmap/proto.hpp>
#include <stdexcept>

#include "peers/digest.hpp"

namespace onnxmap::bench {

/// The same size and ends as of any string, read without asking for an aligned pointer.
inline Digest digest(const proto::RawData& bytes) {
  return digest(std::string_view(bytes.unaligned_data(), bytes.size()));
}

}  // namespace onnxmap::bench

// The walk must come after the overload that it calls.
#include <fstream>

#include "peers/accessor_walk.hpp"
#include "peers/contenders.hpp"

namespace onnxmap::bench::dropin {

namespace {

/// As most loaders do it.
proto::ModelProto parsed(const path& file) {
  std::ifstream in(file, std::ios::binary);
  proto::ModelProto model;
  if (!model.ParseFromIstream(&in)) throw std::runtime_error(proto::last_error_message());
  return model;
}

}  // namespace

Digest read_fields(const path& file) { return accessors::model(parsed(file)); }

Digest read_fields_aligned(const path& file) {
  const proto::ModelProto model = parsed(file);
  for (const proto::TensorProto& tensor : model.graph().initializer()) {
    if (tensor.raw_data().data() == nullptr) throw std::logic_error("a string has no data");
  }
  return accessors::model(model);
}

Digest round_trip(const path& file) {
  return accessors::value(1, parsed(file).SerializeAsString());
}

}  // namespace onnxmap::bench::dropin
