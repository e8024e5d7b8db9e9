#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "onnxmap/stream.hpp"
#include "overview/small_tensors.hpp"

namespace onnxmap::report {

/// Keeps the elements of an attribute's small tensor, which a stream gives before its node.
class PayloadElements {
 public:
  static bool wants(const PayloadStart& start);
  void add(const PayloadChunk& chunk);
  void finish(const StreamedTensor& streamed);
  /// Gives them once.
  std::vector<overview::SmallElement> take(const TensorView& tensor);

 private:
  // Both go by the tensor's offset.
  std::map<std::uint64_t, std::map<PayloadField, std::string>> payloads_;
  std::map<std::uint64_t, std::vector<overview::SmallElement>> elements_;
};

}  // namespace onnxmap::report
