#pragma once

#include <cpuid.h>
#include <immintrin.h>

#include <atomic>

// Some toolchains lack the runtime behind `__builtin_cpu_supports`, so this asks the processor.
namespace onnxmap::platform::x86 {

enum Feature : unsigned {
  asked = 1,
  avx2 = 2,  ///< With FMA, F16C and POPCNT, and a system that saves its registers.
  clflushopt = 4,
};

[[gnu::target("xsave")]] inline unsigned ask() noexcept {
  unsigned basic = 0;
  unsigned extended = 0;
  unsigned other = 0;
  if (__get_cpuid(1, &other, &other, &basic, &other) == 0 ||
      __get_cpuid_count(7, 0, &other, &extended, &other, &other) == 0) {
    return asked;
  }
  constexpr unsigned needed = bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_POPCNT;
  constexpr unsigned vector_state = 6;
  const bool has_avx2 = (basic & needed) == needed && (extended & bit_AVX2) != 0 &&
                        (_xgetbv(0) & vector_state) == vector_state;
  return asked | (has_avx2 ? avx2 : 0U) | ((extended & bit_CLFLUSHOPT) != 0 ? clflushopt : 0U);
}

/// Asking is slow in a virtual machine, and a local static's guard could stay locked in a child.
inline bool has(Feature feature) noexcept {
  static constinit std::atomic<unsigned> answer = 0;
  if (answer == 0) answer = ask();
  return (answer & feature) != 0;
}

}  // namespace onnxmap::platform::x86
