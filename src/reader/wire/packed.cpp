#include "wire/packed.hpp"

#include <cstdint>

namespace onnxmap::wire {

namespace {

bool ends_a_varint(std::byte byte) noexcept {
  return std::to_integer<unsigned>(byte) < detail::varint_continues;
}

}  // namespace

std::size_t count_packed(Bytes run, WireType type) noexcept {
  if (const std::size_t size = fixed_size(type); size != 0) return run.size() / size;

  // A byte-wide sum over a short block is what compilers turn into vector code.
  constexpr std::size_t block = 128;
  std::size_t count = 0;
  for (; run.size() >= block; run = run.subspan(block)) {
    std::uint8_t in_block = 0;
    for (const std::byte byte : run.first<block>()) in_block += ends_a_varint(byte) ? 1 : 0;
    count += in_block;
  }
  for (const std::byte byte : run) count += ends_a_varint(byte) ? 1 : 0;
  return count;
}

Fault check_packed_varints(Bytes run) noexcept {
  constexpr std::size_t longest = 10;
  // Looking ten bytes ahead from each place of a short block is, again, what becomes vector code.
  constexpr std::size_t block = 128;
  for (; run.size() >= block + longest; run = run.subspan(block)) {
    std::byte overlong{};
    for (std::size_t start = 0; start < block; ++start) {
      std::byte all = run[start];
      for (std::size_t i = 1; i < longest; ++i) all &= run[start + i];
      overlong |= all;
    }
    if (!ends_a_varint(overlong)) return Fault::overlong_varint;
  }

  unsigned unfinished = 0;
  for (const std::byte byte : run) {
    unfinished = (unfinished + 1) * (std::to_integer<unsigned>(byte) >> 7U);
    if (unfinished == longest) return Fault::overlong_varint;
  }
  return unfinished == 0 ? Fault::none : Fault::ragged_run;
}

}  // namespace onnxmap::wire
