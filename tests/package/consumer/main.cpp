#include <onnxmap/onnxmap.hpp>

#ifdef BOOST_CONFIG_HPP
#error "A public header includes Boost"
#endif

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  // The library catches its own exceptions, even in a program that has none.
  if (onnxmap::Model::open("no such file")) return 1;
  const auto model = onnxmap::Model::open(argv[1]);
  return model && model->graph().node(0).op_type() == "Gemm" ? 0 : 1;
}
