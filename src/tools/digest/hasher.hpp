#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

// This keeps libcrypto's headers from its users.
struct evp_md_ctx_st;

namespace onnxmap::detail {

/// The digest of bytes that come in pieces. A failure is held back until `finish`.
class ONNXMAP_API Hasher {
 public:
  enum class Algorithm : std::uint8_t { sha256, sha1 };

  Hasher() noexcept : Hasher(Algorithm::sha256) {}
  explicit Hasher(Algorithm algorithm) noexcept;

  void update(Bytes bytes) noexcept;
  /// Gives lower-case hex digits, and starts afresh.
  Result<std::string> finish();

 private:
  void restart() noexcept;

  Algorithm algorithm_;
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  bool sound_ = false;
};

}  // namespace onnxmap::detail
