#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap {

/// As many bytes as `into` holds, from `offset` on. It never reaches past the source's size.
struct ReadRequest {
  std::uint64_t offset = 0;
  std::span<std::byte> into{};
};

/// The bytes of one file, wherever they are: in an archive, behind a cipher, or on a server.
/// Implement `size` and `read`, and give it to `Model::open`. The model shares it while it lives.
///
/// An error needs only a code and a reason. The library adds the name, and the tensor at fault.
class ONNXMAP_API ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource();

  /// Asked once, on opening.
  virtual std::uint64_t size() const = 0;
  /// Fills every request, in any order, and gives how many bytes it wrote in all. Fewer than were
  /// asked for make the call that needed them fail with `truncated`.
  virtual Result<std::uint64_t> read(std::span<const ReadRequest> requests) = 0;

  /// What errors and reports call it.
  virtual std::string name() const { return {}; }
  /// Any text that differs once the content does, such as an ETag. It is asked on opening, after
  /// each read, and after opening a data file. A difference fails that call with `changed`.
  virtual std::string identity() const { return {}; }
  /// Whether calls may overlap, and come from the library's own threads. If not, one model's calls
  /// come one at a time, from the threads that call into the library.
  virtual bool is_thread_safe() const { return false; }
  /// Whether a call takes long however little it asks for, as over a network, while a batch takes
  /// little longer. The library then spends bytes to save calls.
  virtual bool is_distant() const { return false; }
  /// All the bytes, if they can lie in memory at no cost. `read` is then never called.
  virtual std::optional<Memory> map() { return std::nullopt; }
  /// Advice that this range is about to be read. It should not wait.
  virtual void will_read(std::uint64_t /*offset*/, std::uint64_t /*length*/) {}
  /// The data file that a model in this source names, unless its options give a resolver or a base
  /// folder. The location is the model's own text, unchecked. A success is kept.
  virtual Result<std::shared_ptr<ByteSource>> open_data_file(std::string_view location);
};

/// A local file that is read by ranges, and never mapped. It knows of no data files: it is there to
/// be wrapped in a source of your own. To open a model so, use `Loading::ranges`.
ONNXMAP_API Result<std::shared_ptr<ByteSource>> file_source(const std::filesystem::path& path);
ONNXMAP_API std::shared_ptr<ByteSource> memory_source(Memory memory);

}  // namespace onnxmap
