#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// Bytes that something else owns.
using Bytes = std::span<const std::byte>;

/// Keeps some bytes alive for as long as any copy of it exists.
using Owner = std::shared_ptr<const void>;

/// Bytes in the caller's memory. Without an owner they are borrowed, and must outlive every reader.
struct Memory {
  Bytes bytes{};
  Owner owner{};
};

}  // namespace onnxmap
