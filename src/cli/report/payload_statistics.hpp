#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "onnxmap/statistics.hpp"
#include "onnxmap/stream.hpp"
#include "statistics/tally.hpp"

namespace onnxmap::report {

/// Tallies streamed payloads without keeping them. That needs a tensor's type before its data,
/// which is where every standard writer puts it.
class PayloadStatistics {
 public:
  void begin(const PayloadStart& start);
  void add(const PayloadChunk& chunk);
  /// For a tensor whose numbers were streamed, and whose type has statistics.
  Result<Statistics> finish(const StreamedTensor& streamed);
  void forget(std::uint64_t tensor) { tensors_.erase(tensor); }

 private:
  /// One payload field, read as the type that came before it.
  struct Reading {
    Reading(const schema::ElementSpec& stated, PayloadField field);
    void add(Bytes elements);

    const schema::ElementSpec* spec;
    /// None for `raw_data`.
    std::optional<PayloadDecoder> decoder;
    measuring::Tally tally;
    /// The last piece waits for the shape, which tells its padding from elements.
    std::vector<std::byte> piece;
    std::uint64_t elements_tallied = 0;
    Result<void> sound;
  };

  std::map<std::uint64_t, std::map<PayloadField, Reading>> tensors_;
};

}  // namespace onnxmap::report
