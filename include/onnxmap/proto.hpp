#pragma once

// Protobuf's classes for ONNX, from the target onnxmap::proto. All of this is C++11.
#include "onnxmap/proto/coded_streams.hpp"
#include "onnxmap/proto/delimited.hpp"
#include "onnxmap/proto/json.hpp"
#include "onnxmap/proto/messages.hpp"
#include "onnxmap/proto/streams.hpp"
#include "onnxmap/proto/tensor_data.hpp"
#include "onnxmap/proto/text_format.hpp"
