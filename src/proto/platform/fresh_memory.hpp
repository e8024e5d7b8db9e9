#pragma once

#include <cstddef>

// Memory that has never been written costs a fault for each page, which takes longer than filling
// the page does. These calls spare most of those faults on Linux, and change nothing but speed.
namespace onnxmap::platform {

/// Asks for huge pages, for memory that is walked many times. Weights do not: under a hypervisor,
/// a fresh huge page can cost more than the small ones that were just freed.
void prefer_huge_pages(void* start, std::size_t size) noexcept;
/// All of this memory is about to be written.
void prepare_pages(void* start, std::size_t size) noexcept;

/// Gives up what was written to the pages of a private file mapping, and their memory.
void discard_private_pages(const void* start, std::size_t size) noexcept;

}  // namespace onnxmap::platform
