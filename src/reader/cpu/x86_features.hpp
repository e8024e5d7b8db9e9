#pragma once

#include <cpuid.h>
#include <immintrin.h>

#include <atomic>

// Some toolchains lack the runtime behind `__builtin_cpu_supports`, so this asks the processor.
namespace onnxmap::platform::x86 {

[[gnu::target("xsave")]] inline bool ask_for_avx2() noexcept {
  unsigned basic = 0;
  unsigned extended = 0;
  unsigned other = 0;
  if (__get_cpuid(1, &other, &other, &basic, &other) == 0 ||
      __get_cpuid_count(7, 0, &other, &extended, &other, &other) == 0) {
    return false;
  }
  constexpr unsigned needed = bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_POPCNT;
  constexpr unsigned vector_state = 6;
  return (basic & needed) == needed && (extended & bit_AVX2) != 0 &&
         (_xgetbv(0) & vector_state) == vector_state;
}

/// With FMA, F16C and POPCNT, and a system that saves its registers. Asking is slow in a virtual
/// machine, and a local static's guard could stay locked in a child.
inline bool has_avx2() noexcept {
  enum Answer : unsigned { unknown, no, yes };
  static constinit std::atomic<Answer> answer = unknown;
  if (answer == unknown) answer = ask_for_avx2() ? yes : no;
  return answer == yes;
}

}  // namespace onnxmap::platform::x86
