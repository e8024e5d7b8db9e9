#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::write {

using Sink = std::function<Result<void>(Bytes bytes)>;
using Filler = std::function<Result<void>(std::span<std::byte> out)>;
/// Gives the sink some bytes in order, in any number of pieces. It may be asked more than once.
using Producer = std::function<Result<void>(const Sink& sink)>;

/// The elements of a tensor, in `raw_data` layout.
struct TensorData {
  View tensor;  ///< It holds them, in any storage form, unless there is a producer.
  std::uint64_t size = 0;
  const Producer* producer = nullptr;
};

/// An output, as a list of where its bytes will come from. It holds no payload, and whatever it
/// borrows must outlive it.
class ONNXMAP_API Plan {
 public:
  /// Copies the text.
  void add_text(std::string_view text);
  /// With a source, they are whole records of it, and are written as its file has them.
  void add_bytes(Bytes bytes, const detail::Source* source = nullptr);
  void add_zeros(std::uint64_t count);
  void add_data(const TensorData& data);
  /// Bytes that can only be made whole. They are held in memory while they are written.
  void add_filled(Filler filler, std::uint64_t size);

  std::uint64_t size() const noexcept { return size_; }
  /// Where each range that it copies from the source's file ends, by where it begins.
  std::map<std::uint64_t, std::uint64_t> ranges_copied_from(const detail::Source& source) const;

  /// Gives the sink a few megabytes at a time, in bounded memory.
  Result<void> write(const Sink& sink) const;

 private:
  friend class Outline;

  enum class Kind : std::uint8_t { text, bytes, range, zeros, tensor, produced };

  /// Tensors and producers are taken in turn from their own lists.
  struct Piece {
    Kind kind;
    std::uint64_t size;
    const std::byte* data = nullptr;
    const detail::Source* source = nullptr;
    std::size_t text = 0;  ///< Where it starts in `texts_`.
  };

  void add(const Piece& piece);
  void set_text(Piece& piece, std::string_view text);

  /// No vector, which would need three times the memory while it grows.
  std::deque<Piece> pieces_;
  const std::byte* copied_up_to_ = nullptr;
  std::string texts_;
  std::vector<View> tensors_;
  std::vector<Producer> producers_;
  std::uint64_t size_ = 0;
};

}  // namespace onnxmap::write
