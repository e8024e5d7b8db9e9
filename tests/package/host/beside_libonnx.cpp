// One process, in which libonnx checks and libprotobuf parses what onnxmap has mapped.
#include <onnx/checker.h>

#include <onnxmap/onnxmap.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const onnxmap::Model model = onnxmap::Model::open(argv[1]).value();
  onnx::ModelProto parsed;
  if (!parsed.ParseFromArray(model.bytes().data(), static_cast<int>(model.bytes().size()))) {
    return 1;
  }
  onnx::checker::check_model(parsed);

  const onnxmap::Bytes piece = model.graph().initializer(2).serialized().front();
  onnx::TensorProto tensor;
  const bool same = tensor.ParseFromArray(piece.data(), static_cast<int>(piece.size())) &&
                    tensor.name() == parsed.graph().initializer(2).name() &&
                    tensor.raw_data() == model.graph().initializer(2).raw_data();
  return same ? 0 : 1;
}
