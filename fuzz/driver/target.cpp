#include "driver/target.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <map>

namespace onnxmap::fuzz {

namespace {

using Run = void (*)(std::string_view input);

std::map<std::string_view, Run>& targets() {
  static std::map<std::string_view, Run> all;
  return all;
}

Run chosen_target() {
  const char* const name = std::getenv("ONNXMAP_FUZZ_TARGET");
  const auto found = targets().find(name != nullptr ? name : "");
  if (found != targets().end()) return found->second;
  std::cerr << "Set ONNXMAP_FUZZ_TARGET to one of:";
  for (const auto& each : targets()) std::cerr << ' ' << each.first;
  std::cerr << '\n';
  std::_Exit(2);
}

}  // namespace

Target::Target(std::string_view name, Run run) noexcept { targets()[name] = run; }

void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::cerr << "This does not hold: " << claim << '\n';
  std::abort();
}

MessageType other_root(std::string_view input) noexcept {
  using enum MessageType;
  constexpr MessageType roots[] = {graph, function, sequence, map, optional, operator_set, type};
  return roots[input.empty() ? 0 : static_cast<unsigned char>(input.back()) % std::size(roots)];
}

}  // namespace onnxmap::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto run = onnxmap::fuzz::chosen_target();
  run({reinterpret_cast<const char*>(data), size});
  return 0;
}
