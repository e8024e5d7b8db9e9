#include "cut/type_text.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/decimal.hpp"
#include "base/text.hpp"
#include "schema/tensor_type.hpp"

namespace onnxmap::cutting {

namespace {

std::optional<DataType> parse_element_type(std::string_view text) {
  const std::string name = detail::lower_case(detail::trimmed(text));
  if (name == "float32") return DataType::float32;
  if (name == "float64") return DataType::float64;
  for (std::int32_t number = 1; !name_of(DataType{number}).empty(); ++number) {
    if (detail::lower_case(name_of(DataType{number})) == name) return DataType{number};
  }
  return std::nullopt;
}

std::optional<schema::Dimension> parse_dimension(std::string_view text) {
  if (text == "?") return std::string_view();
  if (text.empty() || text.starts_with('-') || text.find_first_of("[]") != std::string_view::npos) {
    return std::nullopt;
  }
  if (text.find_first_not_of("0123456789") != std::string_view::npos) return text;
  if (const auto size = detail::decimal(text)) return static_cast<std::int64_t>(*size);
  return std::nullopt;
}

std::optional<std::vector<schema::Dimension>> parse_shape(std::string_view text) {
  if (!text.ends_with(']')) return std::nullopt;
  text = detail::trimmed(text.substr(1, text.size() - 2));
  std::vector<schema::Dimension> shape;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const auto dimension = parse_dimension(detail::trimmed(text.substr(start, end - start)));
    if (!dimension) return std::nullopt;
    shape.push_back(*dimension);
    start = end + 1;
  }
  return shape;
}

}  // namespace

Result<std::string> parse_type(std::string_view text) {
  const std::size_t bracket = std::min(text.find('['), text.size());
  const std::optional<DataType> element = parse_element_type(text.substr(0, bracket));
  const std::string_view dims = detail::trimmed(text.substr(bracket));
  const bool has_any_rank = dims == "[...]";
  const auto shape = has_any_rank ? std::nullopt : parse_shape(dims);
  if (element && (shape || has_any_rank)) return schema::encode_tensor_type(*element, shape);
  return Error(ErrorCode::invalid_argument,
               detail::concat(detail::quote(text), " is not a type such as FLOAT[batch, ?, 384]"));
}

}  // namespace onnxmap::cutting
