#include "print/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>
#include <vector>

#include "onnxmap/escape.hpp"
#include "schema/domains.hpp"
#include "views/fetching.hpp"

namespace onnxmap::printing {

namespace {

template <class Real>
std::string shortest_real(Real value) {
  if (std::isnan(value)) return "nan";
  std::string text = fmt::to_string(value);
  // Without a point, a JSON reader takes -0 for an integer and loses its sign.
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

double parsed_real(const std::string& text) {
  double parsed = 0;
#ifdef __cpp_lib_to_chars
  std::from_chars(text.data(), text.data() + text.size(), parsed);
#else  // Apple's library has that only from macOS 26 on.
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  in >> parsed;
#endif
  return parsed;
}

std::string dimension_text(const DimensionView& dim) {
  if (dim.has_dim_value()) return fmt::to_string(dim.dim_value());
  return dim.dim_param().empty() ? "?" : std::string(dim.dim_param());
}

template <class Shaped>
std::string shaped_text(const Shaped& type) {
  if (!type.has_shape()) return data_type_text(type.elem_type()) + "[...]";
  std::vector<std::string> dims;
  for (const DimensionView dim : type.shape().dim()) dims.push_back(dimension_text(dim));
  return fmt::format("{}[{}]", data_type_text(type.elem_type()), fmt::join(dims, ", "));
}

}  // namespace

std::string real_text(double value) { return shortest_real(value); }

std::string real_text(float value) {
  std::string text = shortest_real(value);
  if (!std::isfinite(value)) return text;
  // Readers parse a double and narrow it. That rounds twice, and overshoots the largest float.
  const double parsed = parsed_real(text);
  const bool survives =
      std::abs(parsed) <= std::numeric_limits<float>::max() && static_cast<float>(parsed) == value;
  return survives ? text : shortest_real(static_cast<double>(value));
}

std::string grouped(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string size_text(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array units = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1023.95; ++unit) size /= 1024;
  return fmt::format("{:.1f} {}", size, units[unit]);
}

std::string shown(std::string_view text) { return text.empty() ? "\"\"" : escape(text); }

std::string clipped(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return shown(text);
  const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; };
  while (longest != 0 && continues(text[longest])) --longest;
  return escape(text.substr(0, longest)) + "...";
}

std::string data_type_text(DataType type) {
  const std::string_view name = name_of(type);
  return name.empty() ? fmt::format("UNKNOWN({})", static_cast<int>(type)) : std::string(name);
}

std::string shape_text(std::span<const std::int64_t> dims) {
  return fmt::format("[{}]", fmt::join(dims, ", "));
}

std::string tensor_text(DataType type, const List<std::int64_t>& dims) {
  return data_type_text(type) + shape_text(std::vector(dims.begin(), dims.end()));
}

std::string tensor_text(const SparseTensorView& sparse) {
  return fmt::format("sparse<{}>", tensor_text(sparse.values().data_type(), sparse.dims()));
}

std::string type_text(const TypeView& type) {
  using enum TypeView::ValueCase;
  switch (type.value_case()) {
    case tensor_type: return shaped_text(type.tensor_type());
    case sparse_tensor_type:
      return fmt::format("sparse<{}>", shaped_text(type.sparse_tensor_type()));
    case sequence_type:
      return fmt::format("sequence<{}>", type_text(type.sequence_type().elem_type()));
    case optional_type:
      return fmt::format("optional<{}>", type_text(type.optional_type().elem_type()));
    case map_type:
      return fmt::format("map<{}, {}>", data_type_text(type.map_type().key_type()),
                         type_text(type.map_type().value_type()));
    case opaque_type:
      return fmt::format("opaque<{}>",
                         operator_text(type.opaque_type().domain(), type.opaque_type().name()));
    case not_set: break;
  }
  return "?";
}

std::string operator_text(std::string_view domain, std::string_view name,
                          std::string_view overload) {
  std::string text(schema::custom_domain(domain));
  if (!text.empty()) text += "::";
  text += name;
  if (!overload.empty()) text.append(":").append(overload);
  return text;
}

bool has_a_value_over(const AttributeView& attribute, std::uint64_t bytes) {
  const bool is_plain = attribute.has_s() || !attribute.strings().empty() ||
                        !attribute.floats().empty() || !attribute.ints().empty();
  return is_plain && detail::serialized_size(attribute) > bytes;
}

}  // namespace onnxmap::printing
