#include "parameters/reading.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>
#include <utility>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "io/resident_set.hpp"
#include "onnxmap/segments.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "open/input.hpp"
#include "parameters/box.hpp"
#include "parameters/casting.hpp"
#include "parameters/dequantizer.hpp"
#include "platform/guarded_mapping.hpp"
#include "views/errors.hpp"
#include "views/plain_values.hpp"

namespace onnxmap::detail {

namespace {

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;
constexpr std::size_t resident_budget = 16 * mebibyte;

Error parameter_error(const Parameter& parameter, ErrorCode code, std::string_view reason) {
  return error_at(parameter.tensors.front(), code,
                  concat("parameter ", quote(parameter.name), ": ", reason));
}

Box whole_box(const Dims& dims) {
  Box box;
  for (const std::int64_t dim : dims) box.sides.push_back({0, static_cast<std::uint64_t>(dim)});
  return box;
}

Result<Box> box_of(const Parameter& parameter, std::span<const AxisRange> ranges) {
  Box box = whole_box(parameter.dims);
  std::vector<bool> named(box.sides.size());
  for (const auto& [given, begin, end] : ranges) {
    const auto axis = static_cast<std::size_t>(given < 0 ? given + std::ssize(named) : given);
    if (axis >= named.size() || named[axis] || begin < 0 || end < begin ||
        end > parameter.dims[axis]) {
      return parameter_error(parameter, ErrorCode::invalid_argument,
                             concat("cannot take [", begin, ", ", end, ") along axis ", given));
    }
    named[axis] = true;
    box.sides[axis] = {static_cast<std::uint64_t>(begin), static_cast<std::uint64_t>(end - begin)};
  }
  return box;
}

/// Writes `rows` by `columns` elements as columns of `out`, whose rows have `stride` elements.
template <std::size_t Width>
void transpose_elements(const std::byte* in, std::size_t rows, std::size_t columns, std::byte* out,
                        std::size_t stride) noexcept {
  constexpr std::size_t tile = 32;
  for (std::size_t left = 0; left < columns; left += tile) {
    for (std::size_t top = 0; top < rows; top += tile) {
      for (std::size_t column = left; column < std::min(left + tile, columns); ++column) {
        for (std::size_t row = top; row < std::min(top + tile, rows); ++row) {
          std::memcpy(out + (column * stride + row) * Width, in + (row * columns + column) * Width,
                      Width);
        }
      }
    }
  }
}

auto transposer_for(std::size_t width) {
  switch (width) {
    case 1: return transpose_elements<1>;
    case 2: return transpose_elements<2>;
    case 4: return transpose_elements<4>;
    case 8: return transpose_elements<8>;
    default: return transpose_elements<16>;
  }
}

}  // namespace

/// Reads boxes of one parameter.
class BoxReader {
 public:
  BoxReader(const Parameter& parameter, io::ResidentSet* resident)
      : parameter_(parameter), resident_(resident), width_(bit_width(parameter.data_type) / 8) {}

  /// Opens its data, and gives its size.
  Result<std::uint64_t> open() {
    if (parameter_.tensors.empty())
      return Error(ErrorCode::invalid_argument, "the parameter is absent");
    ONNXMAP_TRY(parameter_.is_quantized() ? open_quantized() : open_plain());
    const std::optional<std::uint64_t> count = product_of(parameter_.dims);
    const std::optional<std::uint64_t> size =
        count ? packed_size(*count, bit_width(parameter_.data_type)) : std::nullopt;
    Dims expected = stored_dims_;
    if (is_transposed() && expected.size() >= 2) std::swap(expected.back(), expected.end()[-2]);
    const bool is_flattened = parameter_.dims.size() == 1 && count == product_of(expected) &&
                              std::ranges::count(expected, 1) + 1 >= std::ssize(expected);
    if (!size || (parameter_.dims != expected && !is_flattened) ||
        (is_transposed() && (width_ == 0 || parameter_.dims.size() < 2))) {
      return parameter_error(parameter_, ErrorCode::bad_shape,
                             "its shape does not fit what is stored");
    }
    return *size;
  }

  Result<void> open_and_read(std::span<const AxisRange> ranges, std::span<std::byte> out) {
    const platform::CheckedRead reading;
    ONNXMAP_TRY(open());
    ONNXMAP_TRY_SET(const Box box, box_of(parameter_, ranges));
    const std::uint64_t size =
        packed_size(box.count(), bit_width(parameter_.data_type)).value_or(0);
    if (size == out.size()) return read(box, out);
    return parameter_error(
        parameter_, ErrorCode::invalid_argument,
        concat("the buffer holds ", out.size(), " bytes, but the result has ", size));
  }

  /// Whether reading a part of each row would fetch much of the rest too.
  bool is_read_by_ranges() const noexcept { return !place_.in_place; }

  Result<void> read(Box box, std::span<std::byte> out) {
    if (out.empty()) return {};
    if (box.sides.size() != stored_dims_.size()) {
      const Box::Side only = box.sides.front();
      box = whole_box(stored_dims_);
      for (Box::Side& side : box.sides) side = side.length != 1 ? only : side;
    }
    if (!is_transposed()) return read_stored(box, out);
    std::swap(box.sides.back(), box.sides.end()[-2]);
    return read_transposed(box, out.data());
  }

 private:
  bool is_transposed() const noexcept { return !parameter_.permutation.empty(); }

  Result<void> open_quantized() {
    stored_dims_ = parameter_.quantization->dims;
    for (std::size_t i = parameter_.tensors.size(); i-- != 0;) {
      ONNXMAP_TRY_SET(const TensorView tensor, tensor_of(parameter_.tensors[i]));
      ONNXMAP_TRY_SET(place_, place_of(tensor));
    }
    return require_type(parameter_.quantization->type);
  }

  Result<void> open_plain() {
    if (const auto sparse = parameter_.tensors.front().as<SparseTensorView>()) {
      stored_dims_.assign(sparse->dims().begin(), sparse->dims().end());
      ONNXMAP_TRY(sparse->dense_byte_size());
      return require_type(sparse->values().data_type());
    }
    for (const View& part : parameter_.tensors) {
      ONNXMAP_TRY_SET(tensor_, tensor_of(part));
      ONNXMAP_TRY_SET(place_, place_of(tensor_));
      if (tensor_.has_segment()) chunks_.push_back(tensor_);
    }
    if (!chunks_.empty()) ONNXMAP_TRY(Segments::of(chunks_));
    stored_dims_.assign(tensor_.dims().begin(), tensor_.dims().end());
    return require_type(tensor_.data_type());
  }

  Result<void> require_type(DataType stored) const {
    if (stored == parameter_.data_type) return {};
    return parameter_error(parameter_, ErrorCode::type_mismatch,
                           "its type is not that of what is stored");
  }

  /// A band of stored rows at a time, small enough to stay in the cache.
  Result<void> read_transposed(const Box& box, std::byte* out) {
    const std::size_t axis = box.sides.size() - 2;
    const auto [first, rows] = box.sides[axis];
    const std::size_t columns = held_size(box.sides.back().length);
    const std::uint64_t stored_row = static_cast<std::uint64_t>(stored_dims_.back()) * width_;
    const std::uint64_t fitting =
        is_read_by_ranges() ? 16 * mebibyte / (columns * width_)
                            : std::min(mebibyte / (columns * width_), 8 * mebibyte / stored_row);
    const std::uint64_t band = std::max<std::uint64_t>(fitting, 1);
    std::vector<std::uint64_t> index = box.corner();
    Box part = box;
    do {
      for (std::size_t outer = 0; outer < axis; ++outer) part.sides[outer] = {index[outer], 1};
      for (std::uint64_t done = 0; done < rows; done += band) {
        const std::size_t count = held_size(std::min(band, rows - done));
        part.sides[axis] = {first + done, count};
        band_.resize(count * columns * width_);
        ONNXMAP_TRY(read_stored(part, band_));
        transposer_for(width_)(band_.data(), count, columns, out + done * width_, held_size(rows));
      }
      out += rows * columns * width_;
    } while (box.advance(index, axis));
    return {};
  }

  Result<void> read_stored(const Box& box, std::span<std::byte> out) {
    if (parameter_.is_quantized())
      return dequantize(*parameter_.quantization, box, out.data(), resident_);
    if (!tensor_.exists() || !chunks_.empty()) return read_assembled(box, out);
    std::vector<AxisRange> ranges;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    for (const auto& [begin, length] : box.sides) {
      const auto dim = static_cast<std::uint64_t>(stored_dims_[ranges.size()]);
      first = first * dim + begin;
      last = last * dim + begin + length - 1;
      ranges.push_back({std::ssize(ranges), static_cast<std::int64_t>(begin),
                        static_cast<std::int64_t>(begin + length)});
    }
    if (resident_ != nullptr && place_.in_place) {
      resident_->touch(region_of(place_),
                       place_.needs_decoding
                           ? place_.bytes
                           : place_.bytes.subspan(held_size(first * width_),
                                                  held_size((last + 1 - first) * width_)));
    }
    ONNXMAP_TRY_SET(const Slice slice, Slice::of(tensor_, ranges));
    return slice.copy_bytes(out);
  }

  Result<void> assemble(std::span<std::byte> out) const {
    if (const auto sparse = parameter_.tensors.front().as<SparseTensorView>())
      return sparse->densify(out);
    ONNXMAP_TRY_SET(const Segments segments, Segments::of(chunks_));
    return segments.assemble(out);
  }

  /// A sparse or segmented weight can only be put together whole.
  Result<void> read_assembled(const Box& box, std::span<std::byte> out) {
    const std::uint64_t count = product_of(stored_dims_).value_or(0);
    if (box.count() == count) return assemble(out);
    if (width_ == 0) {
      return parameter_error(parameter_, ErrorCode::unsupported, "it can only be read whole");
    }
    if (whole_.empty()) {
      ONNXMAP_TRY_SET(const std::size_t size, size_to_hold(count * width_));
      whole_.resize(size);
      ONNXMAP_TRY(assemble(whole_));
    }
    const std::size_t run = held_size(box.sides.back().length) * width_;
    std::vector<std::uint64_t> index = box.corner();
    for (; !out.empty(); box.advance(index, index.size() - 1), out = out.subspan(run)) {
      std::uint64_t first = 0;
      for (std::size_t axis = 0; axis < index.size(); ++axis) {
        first = first * static_cast<std::uint64_t>(stored_dims_[axis]) + index[axis];
      }
      std::memcpy(out.data(), &whole_[held_size(first) * width_], run);
    }
    return {};
  }

  const Parameter& parameter_;
  io::ResidentSet* resident_;
  std::size_t width_;
  Dims stored_dims_;
  TensorView tensor_;
  Place place_;
  std::vector<TensorView> chunks_;
  std::vector<std::byte> band_;
  std::vector<std::byte> whole_;
};

void transpose(Parameter& parameter) {
  std::swap(parameter.dims.back(), parameter.dims.end()[-2]);
  std::vector<std::size_t>& axes = parameter.permutation;
  if (!axes.empty()) return axes.clear();
  axes.resize(parameter.dims.size());
  std::iota(axes.begin(), axes.end(), std::size_t{0});
  std::swap(axes.back(), axes.end()[-2]);
}

Result<void> read_and_release(const Parameter& parameter, AxisRange range,
                              std::span<std::byte> out) {
  io::ResidentSet resident(resident_budget);
  return BoxReader(parameter, &resident).open_and_read({&range, 1}, out);
}

struct PieceReader::State {
  explicit State(const Parameter& of) : parameter(of), reader(of, &resident) {}

  /// A piece is some steps along one axis, with all of the later axes.
  Result<void> start() {
    ONNXMAP_TRY_SET(const std::uint64_t size, reader.open());
    is_started = true;
    is_done = size == 0;
    whole = whole_box(parameter.dims);
    index = whole.corner();
    // Each piece of a transposed matrix has a part of every stored row, so there must be few.
    std::uint64_t most = 4 * mebibyte;
    if (!parameter.permutation.empty()) {
      most =
          reader.is_read_by_ranges() ? 128 * mebibyte : std::clamp(size / 4, most, 32 * mebibyte);
    }
    step_size = bit_width(parameter.data_type) / 8;
    axis = index.empty() ? 0 : index.size() - 1;
    while (!is_done && axis != 0 && step_size * whole.sides[axis].length <= most) {
      step_size *= whole.sides[axis--].length;
    }
    steps = most / std::max<std::uint64_t>(step_size, 1);
    return {};
  }

  Box take_box() {
    Box box = whole;
    is_done = index.empty();
    if (is_done) return box;
    for (std::size_t outer = 0; outer < axis; ++outer) box.sides[outer] = {index[outer], 1};
    box.sides[axis] = {index[axis], std::min(steps, whole.sides[axis].length - index[axis])};
    index[axis] += box.sides[axis].length - 1;
    is_done = !whole.advance(index, axis + 1);
    return box;
  }

  const Parameter& parameter;
  io::ResidentSet resident{resident_budget};
  BoxReader reader;
  Box whole{};
  std::vector<std::uint64_t> index{};
  std::size_t axis = 0;
  std::uint64_t step_size = 0;
  std::uint64_t steps = 0;
  bool is_started = false;
  bool is_done = false;
  std::vector<std::byte> piece{};
};

PieceReader::PieceReader(const Parameter& parameter) : state_(std::make_unique<State>(parameter)) {}
PieceReader::~PieceReader() = default;

Result<Bytes> PieceReader::next() {
  const platform::CheckedRead reading;
  State& state = *state_;
  if (!state.is_started) ONNXMAP_TRY(state.start());
  if (state.is_done) return Bytes();
  const Box box = state.take_box();
  state.piece.resize(held_size(box.count() * (bit_width(state.parameter.data_type) / 8)));
  ONNXMAP_TRY(state.reader.read(box, state.piece));
  return Bytes(state.piece);
}

Result<void> for_each_piece(const Parameter& parameter, DataType type,
                            const std::function<Result<void>(Bytes)>& sink) {
  const DataType own = parameter.data_type;
  std::vector<std::byte> cast;
  for (PieceReader pieces(parameter);;) {
    ONNXMAP_TRY_SET(Bytes piece, pieces.next());
    if (piece.empty()) return {};
    if (type == own) ONNXMAP_TRY(sink(std::exchange(piece, {})));
    while (!piece.empty()) {
      const Bytes some = piece.first(std::min(piece.size(), held_size(mebibyte)));
      piece = piece.subspan(some.size());
      cast.resize(some.size() * bit_width(type) / bit_width(own));
      if (!cast_floats(some, own, type, cast.data())) {
        return parameter_error(parameter, ErrorCode::type_mismatch,
                               concat("it has a value that would overflow ", name_of(type)));
      }
      ONNXMAP_TRY(sink(cast));
    }
  }
}

}  // namespace onnxmap::detail

namespace onnxmap {

Result<std::uint64_t> Parameter::byte_size() const {
  const platform::CheckedRead reading;
  return detail::BoxReader(*this, nullptr).open();
}

Result<void> Parameter::read(std::span<const AxisRange> ranges, std::span<std::byte> out) const {
  return detail::BoxReader(*this, nullptr).open_and_read(ranges, out);
}

}  // namespace onnxmap
