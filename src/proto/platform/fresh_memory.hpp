#pragma once

#include <cstddef>

// Memory that has never been written costs a fault for each page, which takes longer than filling
// the page does. These calls spare most of those faults on Linux, and change nothing but speed.
namespace onnxmap::platform {

/// All of this memory is about to be written, in one or more steps.
void expect_writes(void* start, std::size_t size) noexcept;
/// This is the next step.
void prepare_pages(void* start, std::size_t size) noexcept;

/// Gives up what was written to the pages of a private file mapping, and their memory.
void discard_private_pages(const void* start, std::size_t size) noexcept;

}  // namespace onnxmap::platform
