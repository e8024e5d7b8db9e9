#include "tensor/shape.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/try.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"

namespace onnxmap {

namespace detail {

Error tensor_error(const TensorView& tensor, ErrorCode code, std::string_view reason) {
  const auto describe = [&]() -> Result<void> {
    const std::string_view name = tensor.name();
    const std::string subject = name.empty() ? "unnamed tensor" : concat("tensor ", quote(name));
    return error_at(tensor, code, concat(subject, ": ", reason));
  };
  return unless_changed(tensor, describe).error();
}

std::string shape_text(const List<std::int64_t>& dims) {
  constexpr std::size_t longest = 200;
  std::string text;
  for (const std::int64_t dim : dims) {
    if (text.size() > longest) return concat("[", text, ", ...]");
    text += concat(text.empty() ? "" : ", ", dim);
  }
  return concat("[", text, "]");
}

std::string type_text(DataType type) {
  const std::string_view name = name_of(type);
  return name.empty() ? concat("type ", static_cast<std::int32_t>(type)) : std::string(name);
}

std::string explain_bad_shape(const List<std::int64_t>& dims) {
  const bool negative = std::ranges::any_of(dims, [](std::int64_t dim) { return dim < 0; });
  return concat("the shape ", shape_text(dims),
                negative ? " has a negative dimension" : " is so large that its size overflows");
}

Error size_error(const TensorView& tensor, std::string_view holder, std::uint64_t found,
                 std::uint64_t needed, std::string_view unit) {
  return tensor_error(
      tensor, ErrorCode::size_mismatch,
      concat(holder, " has ", found, " ", unit, ", but ",
             tensor.has_segment() ? "its segment of " : "", type_text(tensor.data_type()), " ",
             shape_text(tensor.dims()), " needs ", needed));
}

Error misplaced_strings_error(const TensorView& tensor) {
  return tensor_error(tensor, ErrorCode::type_mismatch,
                      "strings can only be in string_data, not raw_data or a data file");
}

Result<void> require_buffer(const TensorView& tensor, std::uint64_t given, std::uint64_t needed,
                            std::string_view unit) {
  if (given == needed) return {};
  return tensor_error(
      tensor, ErrorCode::invalid_argument,
      concat("the buffer holds ", given, " ", unit, ", but the result has ", needed));
}

Result<Layout> layout_of(const TensorView& tensor) {
  const schema::ElementSpec* spec = schema::find_element_spec(tensor.data_type());
  if (spec == nullptr) {
    if (!tensor.exists()) return Error(ErrorCode::unknown_data_type, "there is no such tensor");
    return tensor_error(tensor, ErrorCode::unknown_data_type,
                        tensor.data_type() == DataType::undefined
                            ? "it has no data type"
                            : concat("this release does not know ", type_text(tensor.data_type())));
  }
  if (spec->kind == schema::ElementKind::text) {
    return tensor_error(tensor, ErrorCode::type_mismatch,
                        "it holds strings, which have no fixed-width layout");
  }
  ONNXMAP_TRY_SET(const std::uint64_t count, tensor.element_count());
  const std::optional<std::uint64_t> size = packed_size(count, spec->bits);
  if (!size) return tensor_error(tensor, ErrorCode::bad_shape, explain_bad_shape(tensor.dims()));
  return Layout{spec, count, *size};
}

}  // namespace detail

Storage TensorView::storage() const noexcept {
  if (data_location() == DataLocation::external) return Storage::external;
  return has_raw_data() ? Storage::raw : Storage::typed;
}

Result<std::uint64_t> TensorView::element_count() const {
  if (!exists()) return Error(ErrorCode::unknown_name, "there is no such tensor");
  const std::optional<std::uint64_t> whole = detail::product_of(dims());
  if (!whole) {
    return detail::tensor_error(*this, ErrorCode::bad_shape, detail::explain_bad_shape(dims()));
  }
  if (!has_segment()) return *whole;

  const std::int64_t begin = segment().begin();
  const std::int64_t end = segment().end();
  if (begin < 0 || end < begin || static_cast<std::uint64_t>(end) > *whole) {
    return detail::tensor_error(*this, ErrorCode::bad_segment,
                                detail::concat("the segment [", begin, ", ", end,
                                               ") is not a range of its ", *whole, " elements"));
  }
  return static_cast<std::uint64_t>(end - begin);
}

Result<std::uint64_t> TensorView::byte_size() const {
  ONNXMAP_TRY_SET(const detail::Layout layout, detail::layout_of(*this));
  return layout.size;
}

}  // namespace onnxmap
