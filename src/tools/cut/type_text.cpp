#include "cut/type_text.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/decimal.hpp"
#include "base/text.hpp"
#include "schema/tensor_type.hpp"

namespace onnxmap::cutting {

namespace {

using schema::Encoder;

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
  if (text == "?" || text == "-1") return std::string_view();
  if (text.empty() || text.starts_with('-') || text.find_first_of("[]") != std::string_view::npos) {
    return std::nullopt;
  }
  if (text.find_first_not_of("0123456789") != std::string_view::npos) return text;
  if (const auto size = detail::decimal(text)) return static_cast<std::int64_t>(*size);
  return std::nullopt;
}

/// A symbol such as `Min(a, b)` has commas of its own.
std::size_t end_of_dimension(std::string_view text, std::size_t at) noexcept {
  for (int depth = 0; at < text.size() && (text[at] != ',' || depth > 0); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')') --depth;
  }
  return at;
}

std::optional<std::vector<schema::Dimension>> parse_shape(std::string_view text) {
  if (!text.ends_with(']')) return std::nullopt;
  text = detail::trimmed(text.substr(1, text.size() - 2));
  std::vector<schema::Dimension> shape;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = end_of_dimension(text, start);
    const auto dimension = parse_dimension(detail::trimmed(text.substr(start, end - start)));
    if (!dimension) return std::nullopt;
    shape.push_back(*dimension);
    start = end + 1;
  }
  return shape;
}

/// A serialized `TypeProto.Tensor`, which a `SparseTensor` is too.
std::optional<std::string> parse_tensor(std::string_view text) {
  const std::size_t bracket = std::min(text.find('['), text.size());
  const std::optional<DataType> element = parse_element_type(text.substr(0, bracket));
  const std::string_view dims = detail::trimmed(text.substr(bracket));
  const bool has_any_rank = dims == "[...]";
  const auto shape = has_any_rank ? std::nullopt : parse_shape(dims);
  if (!element || !(shape || has_any_rank)) return std::nullopt;
  return schema::encode_shaped(*element, shape);
}

std::string encode_opaque(std::string_view text) {
  Encoder opaque(MessageType::opaque_type);
  if (const std::size_t colons = text.find("::"); colons != std::string_view::npos) {
    opaque.add("domain", text.substr(0, colons));
    text.remove_prefix(colons + 2);
  }
  return opaque.add("name", text).bytes;
}

/// The reverse of `printing::type_text`.
std::optional<std::string> parse_any(std::string_view text, unsigned depth_left) {
  const auto type_with = [](std::string_view field, const std::optional<std::string>& content) {
    return content ? std::optional(Encoder(MessageType::type).add(field, *content).bytes) : content;
  };
  text = detail::trimmed(text);
  const std::size_t angle = text.find('<');
  if (angle == std::string_view::npos || !text.ends_with('>')) {
    return type_with("tensor_type", parse_tensor(text));
  }
  const std::string kind = detail::lower_case(detail::trimmed(text.substr(0, angle)));
  std::string_view inside = detail::trimmed(text.substr(angle + 1, text.size() - angle - 2));
  if (kind == "sparse") return type_with("sparse_tensor_type", parse_tensor(inside));
  if (kind == "opaque") return type_with("opaque_type", encode_opaque(inside));

  const bool is_map = kind == "map";
  if (depth_left == 0 || !(is_map || kind == "sequence" || kind == "optional")) return std::nullopt;
  // An optional has the fields of a sequence.
  Encoder container(is_map ? MessageType::map_type : MessageType::sequence_type);
  if (is_map) {
    const std::size_t comma = inside.find(',');
    const std::optional<DataType> key = parse_element_type(inside.substr(0, comma));
    if (!key || comma == std::string_view::npos) return std::nullopt;
    container.add("key_type", *key);
    inside.remove_prefix(comma + 1);
  }
  const std::optional<std::string> element = parse_any(inside, depth_left - 1);
  if (!element) return std::nullopt;
  return type_with(kind + "_type",
                   container.add(is_map ? "value_type" : "elem_type", *element).bytes);
}

}  // namespace

Result<std::string> parse_type(std::string_view text) {
  constexpr unsigned deepest = 32;
  if (std::optional<std::string> type = parse_any(text, deepest)) return *std::move(type);
  return Error(ErrorCode::invalid_argument,
               detail::concat(detail::quote(text),
                              " is not a type such as FLOAT[batch, ?, 384] or "
                              "sequence<INT64[]>"));
}

}  // namespace onnxmap::cutting
