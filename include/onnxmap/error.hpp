#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// Why a call failed. The numbers never change; later releases may add more.
enum class ErrorCode : std::int32_t {
  invalid_argument = 1,  ///< The call itself is wrong, such as a buffer of another size.
  unsupported = 2,     ///< The request is sound, but this input, format or machine cannot meet it.
  limit_exceeded = 3,  ///< The input asks for more than a limit allows.
  out_of_memory = 4,
  cancelled = 5,  ///< The caller asked to stop.

  not_found = 10,
  permission_denied = 11,
  not_a_regular_file = 12,  ///< A folder, pipe, socket or device.
  io_error = 13,
  changed = 14,  ///< A file is no longer the one that was opened. Open the model again.

  empty_file = 20,
  lfs_pointer = 21,   ///< A Git LFS pointer in place of the file.
  truncated = 22,     ///< The file or stream ends early.
  zero_padded = 23,   ///< Zero bytes follow, or replace, the content.
  wrong_format = 24,  ///< Some other kind of file; the message says which.
  no_graph = 25,      ///< Well-formed protobuf, but not a model.
  malformed = 26,     ///< The protobuf encoding is damaged.

  unknown_data_type = 40,
  type_mismatch = 41,  ///< The value is not of the type asked for.
  bad_shape = 42,      ///< A negative dimension, or a product that overflows.
  size_mismatch = 43,  ///< The data disagrees with the shape.
  not_in_place = 44,   ///< The elements need decoding or reading, so they can only be copied.
  misaligned = 45,
  bad_segment = 46,
  bad_sparse_index = 47,
  streamed = 48,  ///< The payload went by in chunks, and the view does not hold it.

  bad_external_data = 60,   ///< The `external_data` entries make no sense.
  forbidden_location = 61,  ///< The location leads somewhere that it may not.

  unknown_name = 70,  ///< The model has no value, weight, dimension or data file of that name.
  bad_graph = 71,     ///< It has a cycle, or lacks an input or a type that the job needs.
};

/// The enumerator's own name, such as "truncated".
ONNXMAP_API std::string_view name_of(ErrorCode code) noexcept;

/// Where an error was found. Any part may be unknown.
struct ErrorSite {
  std::string file{};
  std::string field_path{};               ///< Such as `graph.node[3].attribute[0].t`.
  std::optional<std::uint64_t> offset{};  ///< From the model's first byte.
};

/// A failure: its kind, its cause in words, and its place. Cheap to copy.
class ONNXMAP_API Error {
 public:
  Error(ErrorCode code, std::string reason, ErrorSite site = {});

  // Moving copies, so an error that was moved from, or a `Result` that held it, still reads. These
  // are not inline, which keeps the path of every failure short.
  Error(const Error& other) noexcept;
  Error& operator=(const Error& other) noexcept;
  ~Error();

  ErrorCode code() const noexcept;
  /// The file, the reason and the place, in one line. Text from the model is already escaped.
  const std::string& message() const noexcept;
  /// The cause alone, with the cure where one is known.
  const std::string& reason() const noexcept;
  /// Empty for a model in memory.
  const std::string& file() const noexcept;
  /// Empty for the root message, and where no field is at fault.
  const std::string& field_path() const noexcept;
  std::optional<std::uint64_t> offset() const noexcept;

 private:
  struct Details;
  std::shared_ptr<const Details> details_;
};

}  // namespace onnxmap
