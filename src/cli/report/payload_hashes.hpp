#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "digest/hasher.hpp"
#include "onnxmap/stream.hpp"

namespace onnxmap::report {

/// Hashes streamed payloads in `raw_data` layout without keeping them. A tensor's type may come
/// after its typed list, so a list is hashed in each layout that its field can stand for.
class PayloadHashes final : public StreamHandler {
 public:
  /// Null for strings and external data.
  const Result<std::string>* find(const View& tensor) const;

  bool wants_payload(const PayloadStart& start) override;
  Result<void> on_chunk(const PayloadChunk& chunk) override;
  Result<void> on_tensor(const StreamedTensor& streamed) override;

 private:
  struct Candidate {
    DataType type{};
    /// None for `raw_data`.
    std::optional<PayloadDecoder> decoder{};
    detail::Hasher hasher{};
    Result<void> sound{};
  };
  struct FieldHashes {
    DataType stated{};
    bool begun = false;
    std::vector<Candidate> candidates{};
  };

  Result<std::string> finish(const StreamedTensor& streamed);

  // Both go by the tensor's offset.
  std::map<std::uint64_t, std::map<PayloadField, FieldHashes>> tensors_;
  std::map<std::uint64_t, Result<std::string>> digests_;
};

}  // namespace onnxmap::report
