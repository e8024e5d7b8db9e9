#pragma once

#include <cstdint>
#include <iosfwd>

// What protobuf's stream classes need of a descriptor.
namespace onnxmap::platform {

/// Zero at the end, or a negative `errno`.
int read_some(int descriptor, char* out, int most) noexcept;
/// These two give zero, or an `errno`.
int write_all(int descriptor, const char* data, int size) noexcept;
int close_descriptor(int descriptor) noexcept;

bool seek_to(int descriptor, std::uint64_t position) noexcept;

/// The descriptor under a plain file stream that converts nothing, or a negative number.
int descriptor_of(std::streambuf& buffer);

}  // namespace onnxmap::platform
