#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/message_type.hpp"

// What a file really is, when it is not what it was taken for.
namespace onnxmap::detail {

/// No byte after this many is looked at.
inline constexpr std::size_t identifying_size = 512;

/// Names the kind of file that starts with these bytes, and the cure. `start` is the whole file, or
/// at least `identifying_size` bytes of it. Gives nothing for what may be a `wanted` message, even
/// a damaged one. Protobuf has no signature of its own, so ask only once reading has gone wrong.
ONNXMAP_API std::optional<Error> identify(Bytes start, MessageType wanted, const std::string& file);

/// What the first bytes of a file say, when no particular kind is expected.
enum class Appearance : std::uint8_t {
  known_format,  ///< A signature that bare tensor data would hardly have by chance.
  maybe_a_model,
  unknown,
};

Appearance appearance_of(Bytes start);

/// Whether a file starts as a serialized `TensorProto` does, and no model would. This is worth
/// asking of a model that reads well, since `int64_data` has the field number of `graph`.
ONNXMAP_API bool starts_as_a_tensor(Bytes start) noexcept;

}  // namespace onnxmap::detail
