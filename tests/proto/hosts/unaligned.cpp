#include <onnx.pb.h>
