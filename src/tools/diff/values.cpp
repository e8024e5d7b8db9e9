#include "diff/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <type_traits>
#include <utility>

#include "base/try.hpp"
#include "diff/closeness.hpp"
#include "onnxmap/weight_stream.hpp"
#include "schema/element_types.hpp"
#include "tensor/numbers.hpp"

namespace onnxmap::diffing {

namespace {

template <class T>
Number exactly(T value) {
  if constexpr (std::is_integral_v<T> && sizeof value == 8) {
    // Each half is a double, and so is what rounding takes from their sum.
    const T low_half = value & 0xFFFFFFFF;
    const auto low = static_cast<double>(low_half);
    const auto high = static_cast<double>(value - low_half);
    const double nearest = high + low;
    return {nearest, low - (nearest - high)};
  } else {
    return {static_cast<double>(value), 0};
  }
}

constexpr std::size_t block_size = 512;
using Block = std::array<Number, 2 * block_size>;

using schema::is_complex;

/// Negative if the elements are the same. An optional would double the time of the whole loop.
template <std::size_t Parts>
double distance_between(const Number* before, const Number* after) {
  double distance = -1;
  for (std::size_t part = 0; part < Parts; ++part) {
    if (is_same_number(before[part], after[part])) continue;
    const double gap = gap_between(before[part], after[part]);
    distance = distance < 0 ? std::abs(gap) : std::hypot(distance, gap);
  }
  return distance;
}

/// Counts the elements of one pair of tensors.
class Comparison {
 public:
  Comparison(const std::optional<Tolerance>& tolerance, bool has_doubles)
      : tolerance_(tolerance), closeness_(has_doubles) {}

  /// Elements of one or two parts each.
  template <std::size_t Parts>
  void add(const Block& before, const Block& after, std::size_t count) {
    closeness_.add(std::span(before).first(count * Parts), std::span(after).first(count * Parts));
    std::uint64_t differing = 0;
    double widest = found_.max_abs_difference;
    for (std::size_t i = 0; i < count * Parts; i += Parts) {
      const double distance = distance_between<Parts>(&before[i], &after[i]);
      if (distance < 0 || is_tolerated(distance, &after[i], Parts)) continue;
      ++differing;
      if (std::isnan(distance)) {
        ++found_.nan_mismatches;
      } else {
        widest = std::max(widest, distance);
      }
    }
    found_.differing += differing;
    found_.max_abs_difference = widest;
  }

  bool differs() const { return found_.differing != 0; }

  ValueDifference finish(std::uint64_t elements) {
    found_.elements = elements;
    closeness_.report_to(found_);
    return found_;
  }

 private:
  bool is_tolerated(double distance, const Number* after, std::size_t parts) const {
    if (!tolerance_) return false;
    const double size =
        parts == 1 ? std::abs(after[0].nearest) : std::hypot(after[0].nearest, after[1].nearest);
    return std::isfinite(size) && distance <= tolerance_->atol + tolerance_->rtol * size;
  }

  std::optional<Tolerance> tolerance_;
  ValueDifference found_;
  Closeness closeness_;
};

/// One side's place in its range of chunks.
class Side {
 public:
  explicit Side(std::span<const View> tensors)
      : weights_(tensors, {.window = std::size_t{16} << 20U, .order = WeightOrder::listed}),
        chunks_(weights_.begin()) {}

  /// Goes to the chunk of that tensor which holds the element, or else to its last.
  Result<void> seek(std::size_t position, std::uint64_t element) {
    while (weights_.position() < position || (*chunks_ && !chunk().last && element >= end())) {
      ++chunks_;
    }
    return *chunks_ ? Result<void>() : (*chunks_).error();
  }

  const WeightChunk& chunk() const { return **chunks_; }
  DataType type() const { return chunk().tensor.data_type(); }
  /// The element after the chunk's last.
  std::uint64_t end() const { return elements_in(chunk().offset + chunk().bytes.size()); }

  void load(std::uint64_t element, std::size_t count, Block& out) const {
    const schema::ElementSpec& spec = *schema::find_element_spec(type());
    // The other side's chunk may have ended inside one of this side's bytes.
    const std::size_t before = spec.bits < 8 ? element % 4 : 0;
    const std::byte* data =
        chunk().bytes.data() + ((element - before) * spec.bits / 8 - chunk().offset);
    detail::for_each_number(spec, data, before + count, [&](std::size_t i, auto number) {
      if (i >= before) out[i - before] = exactly(number);
    });
  }

 private:
  std::uint64_t elements_in(std::uint64_t bytes) const { return bytes * 8 / bit_width(type()); }

  WeightStream weights_;
  WeightStream::iterator chunks_;
};

bool hold_the_same_bytes(const Side& before, const Side& after) {
  const Bytes x = before.chunk().bytes;
  const Bytes y = after.chunk().bytes;
  return before.type() == after.type() && x.size() == y.size() &&
         std::memcmp(x.data(), y.data(), x.size()) == 0;
}

/// Elements [first, end), which the current chunks of both sides hold.
void compare_stretch(const Side& before, const Side& after, std::uint64_t first, std::uint64_t end,
                     Comparison& comparison) {
  Block xs;
  Block ys;
  for (; first < end; first += block_size) {
    const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(block_size, end - first));
    before.load(first, count, xs);
    after.load(first, count, ys);
    is_complex(before.type()) ? comparison.add<2>(xs, ys, count) : comparison.add<1>(xs, ys, count);
  }
}

std::uint64_t byte_size_of(const View& tensor) {
  return tensor.as<TensorView>().value_or(TensorView()).byte_size().value_or(0);
}

bool holds_doubles(const View& tensor) {
  const DataType type = tensor.as<TensorView>().value_or(TensorView()).data_type();
  return type == DataType::float64 || type == DataType::complex128;
}

/// Reads two lists of tensors in step.
class PairReader {
 public:
  PairReader(std::span<const View> before, std::span<const View> after,
             const std::optional<Tolerance>& tolerance)
      : before_(before), after_(after), tolerance_(tolerance) {
    for (std::size_t i = 0; i < before.size(); ++i) {
      has_doubles_.push_back(holds_doubles(before[i]) || holds_doubles(after[i]));
    }
  }

  /// With `may_skip`, equal chunks before the first difference are only compared as bytes, which is
  /// far quicker. They are then missing from the relative error and the cosine.
  Result<ValueDifference> compare(std::size_t position, bool may_skip,
                                  const std::function<void(std::uint64_t)>& reached) {
    Comparison comparison(tolerance_, has_doubles_[position]);
    has_skipped_ = false;
    std::uint64_t elements = 0;
    std::uint64_t done = 0;
    do {
      for (Side* side : {&before_, &after_}) {
        ONNXMAP_TRY(side->seek(position, done));
      }
      elements = before_.chunk().tensor.element_count().value_or(0);
      const std::uint64_t end = std::min({before_.end(), after_.end(), elements});
      if (end <= done && done < elements) {
        return Error(ErrorCode::changed, "a file changed while it was being read");
      }
      if (done < end && may_skip && !comparison.differs() && hold_the_same_bytes(before_, after_)) {
        has_skipped_ = true;
      } else {
        compare_stretch(before_, after_, done, end, comparison);
      }
      reached(before_.chunk().offset);
      done = end;
    } while (done < elements);
    return comparison.finish(elements);
  }

  bool has_skipped() const { return has_skipped_; }

 private:
  Side before_;
  Side after_;
  std::optional<Tolerance> tolerance_;
  std::vector<bool> has_doubles_;
  bool has_skipped_ = false;
};

}  // namespace

bool have_comparable_types(DataType before, DataType after) {
  return bit_width(before) != 0 && bit_width(after) != 0 && is_complex(before) == is_complex(after);
}

bool have_comparable_values(const TensorView& before, const TensorView& after) {
  return have_comparable_types(before.data_type(), after.data_type()) &&
         std::ranges::equal(before.dims(), after.dims()) &&
         before.has_segment() == after.has_segment() &&
         before.segment().begin() == after.segment().begin() &&
         before.segment().end() == after.segment().end();
}

std::vector<Result<ValueDifference>> compare_values(std::span<const View> before,
                                                    std::span<const View> after,
                                                    const Progress& progress,
                                                    const std::optional<Tolerance>& tolerance) {
  std::vector<std::uint64_t> starts{0};
  for (const View& tensor : before) starts.push_back(starts.back() + byte_size_of(tensor));
  PairReader reader(before, after, tolerance);
  std::vector<Result<ValueDifference>> found;
  std::uint64_t reported = 0;
  const auto reached = [&](std::uint64_t offset) {
    constexpr std::uint64_t least_step = std::uint64_t{1} << 20U;
    const std::uint64_t done = starts[found.size()] + offset;
    if (progress && done >= reported + least_step) progress(reported = done, starts.back());
  };
  while (found.size() < before.size()) {
    const std::size_t next = found.size();
    Result<ValueDifference> values = reader.compare(next, true, reached);
    if (values && values->differing != 0 && reader.has_skipped()) {
      values = PairReader(before.subspan(next, 1), after.subspan(next, 1), tolerance)
                   .compare(0, false, reached);
    }
    found.push_back(std::move(values));
  }
  if (progress) progress(starts.back(), starts.back());
  return found;
}

}  // namespace onnxmap::diffing
