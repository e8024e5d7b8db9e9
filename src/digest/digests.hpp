#pragma once

#include <memory>
#include <string>
#include <vector>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/view.hpp"

// Digests for the reports, which do not include libcrypto's headers.
namespace onnxmap::detail {

class Hasher;

/// The SHA-256 of bytes that come in pieces.
class ONNXMAP_API Sha256 {
 public:
  Sha256();
  Sha256(Sha256&& other) noexcept;
  Sha256& operator=(Sha256&& other) noexcept;
  ~Sha256();

  void update(Bytes bytes) noexcept;
  /// Gives 64 lower-case hex digits, and starts afresh. Fails only if libcrypto did.
  Result<std::string> finish();

 private:
  std::unique_ptr<Hasher> hasher_;
};

/// The verdict on one tensor's `checksum` key.
struct ChecksumFinding {
  TensorView tensor{};
  /// Success, `checksum_mismatch`, or why the data file could not be hashed.
  Result<void> outcome{};
};

/// One finding for each external tensor at or below `root` that has a `checksum`, which is the
/// SHA-1 of its whole data file. Each file is read once, with bounded resident memory.
ONNXMAP_API std::vector<ChecksumFinding> verify_checksums(const View& root);

}  // namespace onnxmap::detail
