#pragma once

#include "onnxmap/document.hpp"
#include "onnxmap/onnxmap.h"

struct onnxmap_model {
  onnxmap::Document document;
};
