#include "diff/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <type_traits>
#include <utility>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "diff/closeness.hpp"
#include "onnxmap/weight_stream.hpp"
#include "parameters/reading.hpp"
#include "schema/element_types.hpp"
#include "tensor/numbers.hpp"
#include "tensor/shape.hpp"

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

TensorView tensor_in(const Comparand& side) {
  return side.tensor.as<TensorView>().value_or(TensorView());
}

DataType type_of(const Comparand& side) {
  return side.computed != nullptr ? side.computed->data_type : tensor_in(side).data_type();
}

std::uint64_t count_of(const Comparand& side) {
  return side.computed != nullptr ? detail::product_of(side.computed->dims).value_or(0)
                                  : tensor_in(side).element_count().value_or(0);
}

std::vector<View> stored_ones(std::span<const Comparand> all) {
  std::vector<View> tensors;
  for (const Comparand& each : all) {
    if (each.computed == nullptr) tensors.push_back(each.tensor);
  }
  return tensors;
}

/// One side's place in its list, and in the chunks of the current tensor.
class Side {
 public:
  explicit Side(std::span<const Comparand> all)
      : weights_(stored_ones(all),
                 {.window = std::size_t{16} << 20U, .order = WeightOrder::listed}),
        chunks_(weights_.begin()) {}

  /// Goes on to the next in the list, and takes its elements to be of that type.
  void enter(const Comparand& next, DataType type) {
    type_ = type;
    offset_ = 0;
    bytes_ = {};
    pieces_.reset();
    next.computed != nullptr ? static_cast<void>(pieces_.emplace(*next.computed))
                             : static_cast<void>(++stored_seen_);
  }

  /// Goes to the chunk that holds the element, or else to the last.
  Result<void> seek(std::uint64_t element) {
    if (pieces_) {
      if (element < end()) return {};
      offset_ += bytes_.size();
      ONNXMAP_TRY_SET(bytes_, pieces_->next());
      return {};
    }
    for (;; ++chunks_) {
      if (weights_.position() + 1 < stored_seen_) continue;
      ONNXMAP_TRY(*chunks_);
      const WeightChunk& chunk = **chunks_;
      offset_ = chunk.offset;
      bytes_ = chunk.bytes;
      if (chunk.last || element < end()) return {};
    }
  }

  DataType type() const { return type_; }
  /// The element after the chunk's last.
  std::uint64_t end() const { return (offset_ + bytes_.size()) * 8 / bit_width(type_); }

  /// Those that hold elements [first, end) of the chunk.
  Bytes bytes_of(std::uint64_t first, std::uint64_t end) const {
    const std::uint64_t start = first * bit_width(type_) / 8;
    return bytes_.subspan(detail::held_size(start - offset_),
                          detail::held_size((end * bit_width(type_) + 7) / 8 - start));
  }

  void load(std::uint64_t element, std::size_t count, Block& out) const {
    const schema::ElementSpec& spec = *schema::find_element_spec(type_);
    // The other side's chunk may have ended inside one of this side's bytes.
    const std::size_t before = spec.bits < 8 ? element % 4 : 0;
    const std::byte* data = bytes_.data() + ((element - before) * spec.bits / 8 - offset_);
    detail::for_each_number(spec, data, before + count, [&](std::size_t i, auto number) {
      if (i >= before) out[i - before] = exactly(number);
    });
  }

 private:
  WeightStream weights_;
  WeightStream::iterator chunks_;
  std::size_t stored_seen_ = 0;
  std::optional<detail::PieceReader> pieces_;
  DataType type_{};
  std::uint64_t offset_ = 0;
  Bytes bytes_;
};

bool hold_the_same_bytes(const Side& before, const Side& after, std::uint64_t first,
                         std::uint64_t end) {
  return before.type() == after.type() && detail::as_text(before.bytes_of(first, end)) ==
                                              detail::as_text(after.bytes_of(first, end));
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

std::uint64_t byte_size_of(const Comparand& side) {
  return detail::packed_size(count_of(side), bit_width(type_of(side))).value_or(0);
}

bool holds_doubles(DataType type) {
  return type == DataType::float64 || type == DataType::complex128;
}

/// Reads two lists of tensors in step.
class PairReader {
 public:
  PairReader(std::span<const Comparand> before, std::span<const Comparand> after,
             const std::optional<Tolerance>& tolerance)
      : before_(before), after_(after), tolerance_(tolerance) {}

  /// Takes the next of each list. With `may_skip`, equal chunks before the first difference are
  /// only compared as bytes, which is far quicker. They are then missing from the relative error
  /// and the cosine.
  Result<ValueDifference> compare(const Comparand& was, const Comparand& is, bool may_skip,
                                  const std::function<void(std::uint64_t)>& reached) {
    // A side with fewer elements has the other's kind packed into bytes.
    const std::uint64_t elements = std::max(count_of(was), count_of(is));
    before_.enter(was, type_of(count_of(was) < elements ? is : was));
    after_.enter(is, type_of(count_of(is) < elements ? was : is));
    Comparison comparison(tolerance_,
                          holds_doubles(before_.type()) || holds_doubles(after_.type()));
    has_skipped_ = false;
    std::uint64_t done = 0;
    do {
      for (Side* side : {&before_, &after_}) ONNXMAP_TRY(side->seek(done));
      const std::uint64_t end = std::min({before_.end(), after_.end(), elements});
      if (end <= done && done < elements) {
        return Error(ErrorCode::changed, "a file changed while it was being read");
      }
      if (done < end && may_skip && !comparison.differs() &&
          hold_the_same_bytes(before_, after_, done, end)) {
        has_skipped_ = true;
      } else {
        compare_stretch(before_, after_, done, end, comparison);
      }
      reached(done / 8 * bit_width(before_.type()));
      done = end;
    } while (done < elements);
    return comparison.finish(elements);
  }

  bool has_skipped() const { return has_skipped_; }

 private:
  Side before_;
  Side after_;
  std::optional<Tolerance> tolerance_;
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

std::vector<Result<ValueDifference>> compare_values(std::span<const Comparand> before,
                                                    std::span<const Comparand> after,
                                                    const Progress& progress,
                                                    const std::optional<Tolerance>& tolerance) {
  std::vector<std::uint64_t> starts{0};
  for (const Comparand& tensor : before) starts.push_back(starts.back() + byte_size_of(tensor));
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
    Result<ValueDifference> values = reader.compare(before[next], after[next], true, reached);
    if (values && values->differing != 0 && reader.has_skipped()) {
      values = PairReader(before.subspan(next, 1), after.subspan(next, 1), tolerance)
                   .compare(before[next], after[next], false, reached);
    }
    found.push_back(std::move(values));
  }
  if (progress) progress(starts.back(), starts.back());
  return found;
}

}  // namespace onnxmap::diffing
