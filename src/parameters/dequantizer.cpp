#include "parameters/dequantizer.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "base/sizes.hpp"
#include "base/try.hpp"
#include "open/input.hpp"
#include "parameters/casting.hpp"
#include "tensor/element_cursor.hpp"
#include "tensor/numbers.hpp"
#include "views/plain_values.hpp"

namespace onnxmap::detail {

namespace {

/// A stored tensor's numbers as floats, a stretch at a time.
class NumberReader {
 public:
  NumberReader(const Grid& grid, io::ResidentSet* resident) : grid_(grid), resident_(resident) {}

  Result<void> read(std::uint64_t first, std::size_t count, std::vector<float>& out) {
    out.resize(count);
    const unsigned bits = grid_.packed_bits;
    if (bits == 0) {
      ONNXMAP_TRY(load(first, count));
      for_each_number(*place_.layout.spec, bytes_.data(), count,
                      [numbers = out.data()](std::size_t i, auto number) {
                        numbers[i] = static_cast<float>(number);
                      });
      return {};
    }
    const std::size_t each = 8 / bits;
    const auto skipped = static_cast<std::size_t>(first % each);
    ONNXMAP_TRY(load(first / each, (skipped + count + each - 1) / each));
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = (skipped + i) * bits;
      out[i] = static_cast<float>(byte_at(&bytes_[at / 8]) >> at % 8 & ((1U << bits) - 1));
    }
    return {};
  }

  /// The tensor's own elements, in `raw_data` layout.
  Result<void> load(std::uint64_t first, std::size_t count) {
    if (!tensor_.exists()) {
      ONNXMAP_TRY_SET(tensor_, tensor_of(grid_.tensor));
      ONNXMAP_TRY_SET(place_, place_of(tensor_));
    }
    const unsigned bits = place_.layout.spec->bits;
    if (first + count > place_.layout.count || schema::is_complex(place_.layout.spec->type)) {
      return tensor_error(tensor_, ErrorCode::changed, "the file changed while it was being read");
    }
    // A cursor goes only forward, but still has the last element that it gave.
    ElementCursor& cursor =
        cursor_ && first + 1 >= end_ ? *cursor_ : cursor_.emplace(tensor_, place_);
    end_ = first + count;
    bytes_.resize((count * bits + 7) / 8);
    if (resident_ != nullptr && place_.in_place && !place_.needs_decoding) {
      resident_->touch(region_of(place_),
                       place_.bytes.subspan(held_size(first * bits / 8), count * bits / 8));
    }
    return cursor.copy(first, count, bytes_, 0);
  }

  Bytes loaded() const noexcept { return bytes_; }

 private:
  const Grid& grid_;
  io::ResidentSet* resident_;
  TensorView tensor_;
  Place place_;
  std::optional<ElementCursor> cursor_;
  std::uint64_t end_ = 0;
  std::vector<std::byte> bytes_;
};

/// Neighbouring elements along the last axis.
struct Run {
  std::span<const std::uint64_t> index;  ///< Its last entry does not count.
  std::uint64_t column;
  std::size_t length;
};

/// Gives each element of a run its scale, or its zero point.
class Spreader {
 public:
  Spreader(const Quantization& rule, const Grid& grid, float fallback, io::ResidentSet* resident)
      : rule_(rule), grid_(grid), fallback_(fallback), reader_(grid, resident) {}

  /// `groups` are those of the run's elements, if the rule has any.
  Result<const float*> spread(const Run& run, std::span<const float> groups) {
    if (!grid_.tensor.exists()) {
      spread_.resize(std::max(spread_.size(), run.length), fallback_);
      return spread_.data();
    }
    std::uint64_t row = 0;
    for (std::size_t axis = 0; axis + 1 < run.index.size(); ++axis) {
      row += run.index[axis] / rule_.blocks[axis] * grid_.strides[axis];
    }
    std::uint64_t column = grid_.strides.back() != 0 ? run.column : 0;
    if (rule_.table != nullptr) column += run.index[0] * static_cast<std::uint64_t>(rule_.dims[1]);
    if (const std::tuple wanted(row, column, run.length); last_ != wanted) {
      spread_.resize(run.length);
      ONNXMAP_TRY(groups.empty() || grid_.strides.back() == 0 ? by_blocks(row, column)
                                                              : by_groups(row, groups));
      last_ = wanted;
    }
    return spread_.data();
  }

 private:
  Result<void> by_blocks(std::uint64_t row, std::uint64_t column) {
    const std::uint64_t block = grid_.strides.back() != 0 ? rule_.blocks.back() : spread_.size();
    const std::uint64_t first = column / block;
    const std::uint64_t last = (column + spread_.size() - 1) / block;
    ONNXMAP_TRY(reader_.read(row + first, held_size(last - first + 1), numbers_));
    std::span<float> rest(spread_);
    std::uint64_t left = block - column % block;
    for (const float number : numbers_) {
      const std::size_t count = held_size(std::min<std::uint64_t>(left, rest.size()));
      std::fill_n(rest.begin(), count, number);
      rest = rest.subspan(count);
      left = block;
    }
    return {};
  }

  Result<void> by_groups(std::uint64_t row, std::span<const float> groups) {
    const std::uint64_t blocks =
        (static_cast<std::uint64_t>(rule_.dims[1]) - 1) / rule_.blocks[1] + 1;
    ONNXMAP_TRY(reader_.read(row, held_size(blocks), numbers_));
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (groups[i] < 0 ||
          groups[i] >= static_cast<float>(std::min<std::uint64_t>(blocks, 1U << 24U))) {
        return tensor_error(rule_.groups.as<TensorView>().value_or(TensorView()),
                            ErrorCode::size_mismatch, "it names a block that has no scale");
      }
      spread_[i] = numbers_[static_cast<std::size_t>(groups[i])];
    }
    return {};
  }

  const Quantization& rule_;
  const Grid& grid_;
  float fallback_;
  NumberReader reader_;
  std::vector<float> numbers_;
  std::vector<float> spread_;
  std::tuple<std::uint64_t, std::uint64_t, std::size_t> last_{};
};

/// A convolution's last axes are too short to make runs of. Where they share a scale, and the box
/// takes the last whole, they become one.
void join_last_axes(Quantization& rule, Box& box) {
  const auto is_uniform = [&](std::size_t axis) {
    return rule.scales.strides[axis] == 0 &&
           (!rule.zero_points.tensor.exists() || rule.zero_points.strides[axis] == 0);
  };
  for (std::size_t last = rule.dims.size() - 1; last != 0 && rule.codes.packed_bits == 0; --last) {
    const auto length = static_cast<std::uint64_t>(rule.dims[last]);
    if (box.sides[last].length != length || !is_uniform(last) || !is_uniform(last - 1)) return;
    box.sides.pop_back();
    box.sides.back() = {box.sides.back().begin * length, box.sides.back().length * length};
    rule.dims.pop_back();
    rule.dims.back() *= static_cast<std::int64_t>(length);
    rule.blocks.pop_back();
    for (Grid* grid : {&rule.codes, &rule.scales, &rule.zero_points}) grid->strides.resize(last);
  }
}

class Dequantizer {
 public:
  Dequantizer(const Quantization& rule, io::ResidentSet* resident)
      : rule_(rule),
        groups_grid_{rule.groups},
        codes_(rule.codes, resident),
        groups_reader_(groups_grid_, resident),
        scales_(rule, rule.scales, 1, resident),
        zero_points_(rule, rule.zero_points, rule.default_zero_point, resident) {}

  Result<void> write(const Box& box, std::byte* out) {
    constexpr std::uint64_t longest_run = std::uint64_t{1} << 16U;
    if (rule_.factor.exists()) {
      const Grid factor{rule_.factor};
      ONNXMAP_TRY(NumberReader(factor, nullptr).read(0, 1, values_));
      factor_ = values_[0];
    }
    const auto [begin, length] = box.sides.back();
    std::vector<std::uint64_t> index = box.corner();
    do {
      for (std::uint64_t done = 0; done < length; done += longest_run) {
        const Run run{index, begin + done, held_size(std::min(longest_run, length - done))};
        ONNXMAP_TRY(compute(run));
        store_floats(values_, rule_.type, out);
        out += run.length * (bit_width(rule_.type) / 8);
      }
    } while (box.advance(index, index.size() - 1));
    return {};
  }

 private:
  Result<void> read_codes(const Run& run) {
    std::uint64_t first = run.column;
    for (std::size_t axis = 0; axis + 1 < run.index.size(); ++axis) {
      first += run.index[axis] * rule_.codes.strides[axis];
    }
    if (rule_.table == nullptr) return codes_.read(first, run.length, values_);
    const auto skipped = static_cast<std::size_t>(first % 2);
    ONNXMAP_TRY(codes_.load(first / 2, (skipped + run.length + 1) / 2));
    values_.resize(run.length);
    for (std::size_t i = 0; i < run.length; ++i) {
      values_[i] = (*rule_.table)[load_bits(codes_.loaded().data(), (skipped + i) ^ 1U, 4)];
    }
    return {};
  }

  Result<void> compute(const Run& run) {
    ONNXMAP_TRY(read_codes(run));
    if (rule_.groups.exists() && (groups_.empty() || groups_column_ != run.column)) {
      ONNXMAP_TRY(groups_reader_.read(groups_column_ = run.column, run.length, groups_));
    }
    ONNXMAP_TRY_SET(const float* const scales, scales_.spread(run, groups_));
    ONNXMAP_TRY_SET(const float* const zero_points, zero_points_.spread(run, groups_));
    float* const values = values_.data();
    const float factor = factor_;
    for (std::size_t i = 0; i < run.length; ++i) {
      values[i] = (values[i] - zero_points[i]) * (scales[i] * factor);
    }
    return {};
  }

  const Quantization& rule_;
  Grid groups_grid_;
  NumberReader codes_;
  NumberReader groups_reader_;
  Spreader scales_;
  Spreader zero_points_;
  float factor_ = 1;
  std::vector<float> values_;
  std::vector<float> groups_;
  std::uint64_t groups_column_ = 0;
};

}  // namespace

Result<void> dequantize(const Quantization& rule, Box box, std::byte* out,
                        io::ResidentSet* resident) {
  Quantization simpler = rule;
  if (box.sides.empty()) {
    box.sides = {{0, 1}};
    simpler.dims = {1};
    simpler.blocks = {1};
    simpler.codes.strides = simpler.scales.strides = simpler.zero_points.strides = {0};
  }
  join_last_axes(simpler, box);
  return Dequantizer(simpler, resident).write(box, out);
}

}  // namespace onnxmap::detail
