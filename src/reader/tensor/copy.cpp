#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/element_cursor.hpp"
#include "tensor/numbers.hpp"
#include "tensor/place.hpp"
#include "tensor/typed_reader.hpp"
#include "views/access.hpp"

// The calls of `TensorView` that fill a caller's buffer.
namespace onnxmap {

namespace {

using schema::ElementKind;
using schema::ElementSpec;

/// Elements converted at a time. A multiple of four, so each step starts on a byte.
constexpr std::size_t conversion_step = 1024;

/// Converts at most a step of elements.
using Converter = void (*)(const ElementSpec& from, const std::byte* in, std::size_t count,
                           std::byte* out);

constexpr bool converts(const ElementSpec& from, const ElementSpec& to) noexcept {
  if (from.kind == ElementKind::complex) return false;
  if (to.kind == ElementKind::floating || from.kind == ElementKind::boolean) return true;
  if (from.kind == to.kind) return from.bits <= to.bits;
  return from.kind == ElementKind::unsigned_int && from.bits < to.bits;
}

template <class To>
void convert_into(const ElementSpec& from, const std::byte* in, std::size_t count,
                  std::byte* out_bytes) noexcept {
  To* const out = reinterpret_cast<To*>(out_bytes);
  if constexpr (std::is_same_v<To, float>) {
    // These are widened where they are wanted, which spares a pass.
    if (from.kind == ElementKind::floating && from.bits < 32)
      return detail::widen_floats(from.type, in, {out, count});
  }
  detail::for_each_number(from, in, count, [out]<class From>(std::size_t i, From number) {
    // The caller has refused the others, and this keeps their loops out of the library.
    if constexpr (sizeof(From) == 1 || converts(*schema::find_element_spec(data_type_of<From>),
                                                *schema::find_element_spec(data_type_of<To>))) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): INT8 elements are numbers.
      out[i] = static_cast<To>(number);
    }
  });
}

Converter converter_to(DataType target) noexcept {
  switch (target) {
    case DataType::float32: return convert_into<float>;
    case DataType::float64: return convert_into<double>;
    case DataType::int8: return convert_into<std::int8_t>;
    case DataType::int16: return convert_into<std::int16_t>;
    case DataType::int32: return convert_into<std::int32_t>;
    case DataType::int64: return convert_into<std::int64_t>;
    case DataType::uint8: return convert_into<std::uint8_t>;
    case DataType::uint16: return convert_into<std::uint16_t>;
    case DataType::uint32: return convert_into<std::uint32_t>;
    default: return convert_into<std::uint64_t>;
  }
}

void spread_bits(const ElementSpec& from, const std::byte* in, std::size_t count,
                 std::byte* out) noexcept {
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = static_cast<std::byte>(detail::load_bits(in, i, from.bits));
  }
}

Result<void> convert_all(const TensorView& tensor, Converter convert, std::size_t out_size,
                         std::span<std::byte> out) {
  ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(tensor));
  const auto [spec, count, size] = place.layout;
  ONNXMAP_TRY(detail::require_buffer(tensor, out.size() / out_size, count, "elements"));
  detail::ElementCursor cursor(tensor, place);
  for (std::uint64_t done = 0; done < count;) {
    ONNXMAP_TRY_SET(const detail::ElementCursor::Block block, cursor.block_at(done));
    const std::uint64_t inside = done - block.first;
    const auto step = std::min<std::uint64_t>(conversion_step, block.count - inside);
    convert(*spec, block.data + inside * spec->bits / 8, detail::held_size(step),
            out.data() + done * out_size);
    done += step;
  }
  return {};
}

}  // namespace

Result<void> TensorView::copy_bytes(std::span<std::byte> out) const {
  ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(*this));
  ONNXMAP_TRY(detail::require_buffer(*this, out.size(), place.layout.size));
  if (place.needs_decoding) return detail::TypedReader(*this, place.layout).read(out);
  return detail::read_elements(*this, place, 0, out);
}

Result<void> TensorView::convert_to(DataType target, std::span<std::byte> out) const {
  ONNXMAP_TRY_SET(const detail::Layout layout,
                  detail::unless_changed(*this, [&] { return detail::layout_of(*this); }));
  const ElementSpec& to = *schema::find_element_spec(target);
  if (!converts(*layout.spec, to)) {
    return detail::tensor_error(
        *this, ErrorCode::type_mismatch,
        detail::concat(to.name, " cannot hold every value of ", layout.spec->name));
  }
  return convert_all(*this, converter_to(target), to.bits / 8, out);
}

Result<void> TensorView::unpack_bytes(std::span<std::byte> out) const {
  return bit_width(data_type()) >= 8 ? copy_bytes(out) : convert_all(*this, spread_bits, 1, out);
}

}  // namespace onnxmap
