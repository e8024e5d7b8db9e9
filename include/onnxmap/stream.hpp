#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/message_type.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"

// Reading forward only: from a pipe, a download or a compressed file. Link to `onnxmap::stream`.
namespace onnxmap {

/// The fields of a tensor that arrive in chunks.
enum class PayloadField : std::uint8_t {
  none = 0,
  float_data = 4,
  int32_data = 5,
  string_data = 6,
  int64_data = 7,
  raw_data = 9,
  double_data = 10,
  uint64_data = 11,
};

/// The list that holds this type when `raw_data` does not. `none` for an unknown type.
ONNXMAP_API PayloadField typed_field_of(DataType type) noexcept;

/// A tensor's payload field is about to give its first chunk.
struct PayloadStart {
  std::uint64_t tensor = 0;  ///< The tensor's identity: the `offset()` of its closing view.
  PayloadField field{};
  /// The fields just before the payload. Only a hint: any of them may still come, or change.
  TensorView so_far{};
};

/// At most 256 KiB of a payload, cut anywhere.
struct PayloadChunk {
  std::uint64_t tensor = 0;
  PayloadField field{};
  /// Of these bytes in the field. Zero begins anew: a `raw_data` that replaces the one before, or
  /// the next string of `string_data`.
  std::uint64_t offset = 0;
  /// A list of numbers comes as its entries are encoded, back to back: see `PayloadDecoder`.
  Bytes bytes{};
};

/// Which of a tensor's chunks hold its values.
struct Payload {
  /// `none` for external data, which the tensor's own calls give.
  PayloadField field{};
  /// Where the elements lay in the stream, if there are any and they lay in `raw_data` layout.
  std::optional<std::uint64_t> offset{};
};

struct StreamedTensor {
  TensorView tensor{};
  std::string_view name{""};  ///< As `AllTensors` gives it.
  /// Fails as a mapped tensor would, if the data disagrees with the type and shape.
  Result<Payload> payload = Payload();
};

enum class ValueRole : std::uint8_t { input, output, value_info };

/// Takes a stream's messages as they complete, each after everything inside it. Views and bytes
/// last only for the call. An error ends the reading, and is passed on as it is.
///
/// A view has all its message's fields, and its `offset()` and `field_path()`, except payloads and
/// the list elements that were delivered singly: those of a graph, a function's nodes and value
/// infos, and a model's functions and training infos.
class ONNXMAP_API StreamHandler {
 public:
  virtual ~StreamHandler();

  /// A model that holds just one record of the header, such as `ir_version` or one opset.
  virtual Result<void> on_header(const ModelView& /*record*/) { return {}; }
  virtual Result<void> on_node(const NodeView& /*node*/) { return {}; }
  virtual Result<void> on_value_info(const ValueInfoView& /*value*/, ValueRole /*role*/) {
    return {};
  }
  virtual Result<void> on_function(const FunctionView& /*function*/) { return {}; }
  /// A sparse initializer, a training info, or any other element of a sequence than a tensor.
  virtual Result<void> on_message(const View& /*message*/) { return {}; }

  /// Asked once for each payload field of each tensor. False skips its chunks.
  virtual bool wants_payload(const PayloadStart& /*start*/) { return true; }
  virtual Result<void> on_chunk(const PayloadChunk& /*chunk*/) { return {}; }
  /// Every tensor, after its last chunk. One in an attribute comes just before its node.
  virtual Result<void> on_tensor(const StreamedTensor& /*tensor*/) { return {}; }

  /// The root message, once the whole stream has proved sound. `size` is after decompression.
  virtual Result<void> on_end(const View& /*root*/, std::uint64_t /*size*/) { return {}; }
};

/// Turns the chunks of a tensor's typed list into `raw_data` layout.
class ONNXMAP_API PayloadDecoder {
 public:
  explicit PayloadDecoder(DataType type);
  PayloadDecoder(PayloadDecoder&& other) noexcept;
  PayloadDecoder& operator=(PayloadDecoder&& other) noexcept;
  ~PayloadDecoder();

  /// What these bytes complete, valid until the next call. Fails for a damaged number, for strings
  /// and for an unknown type.
  Result<Bytes> decode(Bytes encoded);
  /// After the last chunk: the byte that 6-bit elements may have left unfilled.
  Bytes finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Bounds on what a stream can demand. Past one comes `ErrorCode::limit_exceeded`.
struct StreamLimits {
  /// Bytes held at once: the messages that are open, without payloads or delivered elements. For
  /// `open_stream`, that is all but the large payloads.
  std::uint64_t max_record = std::uint64_t{256} << 20U;
  /// The stream's length, before and after decompression.
  std::uint64_t max_stream = std::uint64_t{1} << 40U;
  /// How many times over compressed input may expand, beyond `free_expansion`. Zero allows any.
  std::uint64_t max_expansion = 200;
  /// By default, any model that libprotobuf can read passes, however well it compresses.
  std::uint64_t free_expansion = std::uint64_t{2} << 30U;
};

struct StreamOptions {
  MessageType message_type = MessageType::model;
  /// What errors call the stream. By default its path, if it has one.
  std::string name{};
  /// `limits`, `external` and, for data files, `loading` apply.
  OpenOptions open{};
  StreamLimits limits{};
  /// Told of the bytes taken in. `total` is zero while unknown, and equals `done` at the end.
  Progress progress{};
};

/// Reads bytes that the caller pushes as they arrive, plain or compressed with gzip, zstd, xz or
/// bzip2. How they are cut changes only how chunks are cut. After a failure, every call repeats it.
class ONNXMAP_API StreamReader {
 public:
  /// The handler must outlive the reader, and not call it.
  explicit StreamReader(StreamHandler& handler, const StreamOptions& options = {});
  StreamReader(StreamReader&& other) noexcept;
  StreamReader& operator=(StreamReader&& other) noexcept;
  ~StreamReader();

  /// The bytes are not needed afterwards.
  Result<void> push(Bytes bytes);
  /// Says that no more will come. Only its success shows that the stream was whole.
  Result<void> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A descriptor or a `std::istream` is read from where it stands, and left open.
using StreamInput = std::variant<std::filesystem::path, int, std::reference_wrapper<std::istream>,
                                 std::shared_ptr<ByteSource>>;

/// Reads all of an input, and opens it as a model that is read by ranges. The plain bytes go to an
/// unnamed temporary file, which lasts as long as the model. The encoding is always verified.
///
///     const auto model = onnxmap::open_stream("model.onnx.zst");
ONNXMAP_API Result<Model> open_stream(const StreamInput& input, const StreamOptions& options = {});
/// The same for any `message_type`.
ONNXMAP_API Result<Document> open_stream_document(const StreamInput& input,
                                                  const StreamOptions& options);

/// Pushes all of an input through a reader. A path's data files are looked for beside it.
ONNXMAP_API Result<void> read_stream(const StreamInput& input, StreamHandler& handler,
                                     const StreamOptions& options = {});

/// Whether a path names a pipe, a device or a compressed file, which `Model::open` refuses. It
/// takes nothing from a pipe.
ONNXMAP_API bool needs_streaming(const std::filesystem::path& path);
/// Whether a source is compressed.
ONNXMAP_API bool needs_streaming(const std::shared_ptr<ByteSource>& source);

}  // namespace onnxmap
