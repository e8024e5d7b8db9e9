#include "diff/describe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <concepts>
#include <string_view>
#include <vector>

#include "onnxmap/model_view.hpp"
#include "print/wording.hpp"

namespace onnxmap::diffing {

namespace {

constexpr std::size_t most_elements = 8;
constexpr std::size_t most_characters = 100;

std::string spell(std::integral auto number) { return fmt::to_string(number); }
std::string spell(std::floating_point auto number) { return printing::real_text(number); }
std::string spell(const MessageView& message) { return describe(message); }

std::string spell(std::string_view text, std::size_t from = 0) {
  // Cuts fall between UTF-8 characters, where the text has any.
  const auto boundary = [&](std::size_t at) {
    for (int back = 0; back < 3 && at != 0 && at < text.size(); ++back, --at) {
      if ((static_cast<unsigned char>(text[at]) >> 6U) != 2) break;
    }
    return std::min(at, text.size());
  };
  const std::size_t begin = from < most_characters ? 0 : boundary(from - most_characters / 4);
  const std::size_t end = boundary(begin + most_characters);
  return fmt::format("'{}{}{}'", begin != 0 ? "..." : "", text.substr(begin, end - begin),
                     end != text.size() ? "..." : "");
}

template <class T>
std::string spell(const List<T>& list, std::size_t from) {
  const std::size_t begin = from < most_elements ? 0 : from;
  const std::size_t end = std::min(list.size(), begin + most_elements);
  std::vector<std::string> parts;
  if (begin != 0) parts.push_back(fmt::format("({} more)", begin));
  for (std::size_t i = begin; i < end; ++i) parts.push_back(spell(list[i]));
  if (end < list.size()) parts.push_back(fmt::format("({} more)", list.size() - end));
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

/// The fields that say more than the message's name in a path does.
std::string describe_fields(const MessageView& message) {
  std::vector<std::string> parts;
  for (const Field field : message.set_fields()) {
    const std::string_view name = field.name();
    if (name == "name" || name == "key" || name == "domain" || name == "type") continue;
    parts.push_back(describe(message, field));
  }
  if (parts.size() == 1) return parts.front();
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

}  // namespace

std::string describe(const View& message) {
  if (const auto tensor = message.as<TensorView>()) {
    return printing::tensor_text(tensor->data_type(), tensor->dims());
  }
  if (const auto sparse = message.as<SparseTensorView>()) {
    return printing::tensor_text(*sparse);
  }
  if (const auto node = message.as<NodeView>()) {
    return fmt::format("{}({}) -> {}",
                       printing::operator_text(node->domain(), node->op_type(), node->overload()),
                       fmt::join(node->input(), ", "), fmt::join(node->output(), ", "));
  }
  if (const auto info = message.as<ValueInfoView>()) return printing::type_text(info->type());
  if (const auto type = message.as<TypeView>()) return printing::type_text(*type);
  if (const auto graph = message.as<GraphView>()) {
    return "a graph of " + printing::counted(graph->node_size(), "node");
  }
  if (const auto function = message.as<FunctionView>()) {
    return "a function of " + printing::counted(function->node_size(), "node");
  }
  return describe_fields(message);
}

std::string describe(const MessageView& message, Field field, std::size_t from) {
  if (field.type() == FieldType::enumeration) {
    return std::string(field.enum_names()[message.get<std::int32_t>(field)]);
  }
  if (field.name() == "data_type") {
    return printing::data_type_text(static_cast<DataType>(message.get<std::int32_t>(field)));
  }
  return message.visit(field, [&]<class T>(const T& value) {
    if constexpr (requires { value.begin(); }) {
      return spell(value, from);
    } else {
      return spell(value);
    }
  });
}

}  // namespace onnxmap::diffing
