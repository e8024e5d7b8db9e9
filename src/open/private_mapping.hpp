#pragma once

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"

namespace onnxmap::detail {

/// Bytes of a tensor, for a consumer that may write to them although it was told not to.
struct PrivateBytes {
  enum class Kind : std::uint8_t {
    mapping,  ///< A write copies its page.
    copy,
    /// The bytes themselves, with no owner: they are the caller's own, or memory is short.
    shared,
  };

  Memory memory;
  Kind kind;
};

/// `part` lies in the tensor's `bytes()`, or else in its own message. Less than a page is copied,
/// unless `may_copy` is false.
ONNXMAP_API Result<PrivateBytes> private_bytes(const TensorView& tensor, Bytes part, bool may_copy);

}  // namespace onnxmap::detail
