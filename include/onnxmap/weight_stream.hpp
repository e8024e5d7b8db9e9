#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <string_view>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap {

enum class WeightOrder : std::uint8_t {
  file,    ///< As the data lies: the model's own first, then each data file's by offset.
  listed,  ///< That of the caller's list, or of `AllTensors`.
};

struct WeightOptions {
  /// About how many bytes stay resident, and at most how far ahead is read. The kernel maps up to
  /// 2 MiB at a touch, so a window under 8 MiB only makes the chunks smaller.
  std::size_t window = std::size_t{32} << 20U;
  WeightOrder order = WeightOrder::file;
};

/// A stretch of one tensor in `raw_data` layout: a whole number of elements. Where a tensor is cut
/// depends on its size and the window alone, so two ranges can be read in step.
struct WeightChunk {
  TensorView tensor{};
  std::string_view name{""};  ///< As `AllTensors` gives it; from a list, the tensor's own.
  std::size_t position = 0;   ///< Of the tensor in the list, or in `AllTensors`.
  std::uint64_t offset = 0;   ///< Of these bytes in the tensor.
  Bytes bytes{};              ///< Valid until the range advances.
  bool last = false;
};

/// A single-pass range over the data of many tensors, which reads ahead and releases pages behind.
///
/// Each tensor gives one or more chunks in a row; an empty tensor gives one empty chunk, and
/// strings are skipped. A tensor that cannot be read gives an error, perhaps after some chunks, and
/// the range goes on with the next. The models must outlive the range.
class ONNXMAP_API WeightStream {
 public:
  class iterator {
   public:
    using value_type = Result<WeightChunk>;
    using difference_type = std::ptrdiff_t;

    const Result<WeightChunk>& operator*() const noexcept { return range_->current_; }
    iterator& operator++() {
      range_->advance();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const noexcept { return range_->ended_; }

   private:
    friend class WeightStream;
    explicit iterator(WeightStream* range) noexcept : range_(range) {}

    WeightStream* range_;
  };

  /// Every tensor at or below a view. A Constant with a value such as `value_floats` gives a tensor
  /// too, which is a copy that the model then holds. Those are listed after all of `AllTensors`.
  explicit WeightStream(const View& root, const WeightOptions& options = {});
  /// The list is not needed afterwards. Its tensors may belong to several models.
  explicit WeightStream(std::span<const TensorView> tensors, const WeightOptions& options = {});
  /// The same, from the small form of each tensor's view.
  explicit WeightStream(std::span<const View> tensors, const WeightOptions& options = {});
  WeightStream(WeightStream&& other) noexcept;
  WeightStream& operator=(WeightStream&& other) noexcept;
  ~WeightStream();

  /// Stands at the current chunk. The first call starts the reading.
  iterator begin();
  static std::default_sentinel_t end() noexcept { return {}; }

  /// The position of the tensor that the current chunk, or error, belongs to.
  std::size_t position() const noexcept { return position_; }

 private:
  class Reader;
  void advance();

  std::unique_ptr<Reader> reader_;
  Result<WeightChunk> current_ = WeightChunk();
  std::size_t position_ = 0;
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace onnxmap
