#include "digest/hasher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <span>

namespace onnxmap::detail {

Hasher::Hasher(Algorithm algorithm) noexcept
    : algorithm_(algorithm), context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  restart();
}

void Hasher::restart() noexcept {
  const EVP_MD* const method = algorithm_ == Algorithm::sha1 ? EVP_sha1() : EVP_sha256();
  sound_ = context_ && EVP_DigestInit_ex(context_.get(), method, nullptr) == 1;
}

void Hasher::update(Bytes bytes) noexcept {
  sound_ = sound_ && EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1;
}

Result<std::string> Hasher::finish() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  const bool finished = sound_ && EVP_DigestFinal_ex(context_.get(), digest.data(), &size) == 1;
  restart();
  if (!finished) return Error(ErrorCode::unsupported, "libcrypto could not compute the digest");
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(size), ""));
}

}  // namespace onnxmap::detail
