#pragma once

#include <cstdint>
#include <functional>

#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// Told every few megabytes, on the calling thread, how many bytes a long call has dealt with.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

}  // namespace onnxmap
