#pragma once

#include "cpu/compiler.hpp"

// RapidJSON 1.1 adds to a null pointer to find that its stack has no room yet.
ONNXMAP_BEGIN_NULL_ARITHMETIC
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
ONNXMAP_END_NULL_ARITHMETIC
