// Usage: checker MODEL
//
// Runs ONNX's checker and shape inference, which read the file through a std::fstream, and prints
// how many types were inferred, with a hash of them.
#include <onnx/checker.h>
#include <onnx/common/file_utils.h>
#include <onnx/shape_inference/implementation.h>

#include <exception>
#include <functional>
#include <iostream>
#include <string>

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  onnx::checker::check_model(argv[1]);

  onnx::ModelProto model;
  onnx::LoadProtoFromPath(argv[1], model);
  onnx::checker::check_model(model);
  onnx::shape_inference::InferShapes(model);
  std::string types;
  for (const onnx::ValueInfoProto& value : model.graph().value_info()) value.AppendToString(&types);
  std::cout << "Inferred " << model.graph().value_info_size() << " types, with the hash "
            << std::hash<std::string>()(types) << '\n';
} catch (const std::exception& refusal) {
  std::cout << refusal.what() << '\n';
  return 1;
}
