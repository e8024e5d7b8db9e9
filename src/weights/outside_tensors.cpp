#include "weights/outside_tensors.hpp"

namespace onnxmap::detail {

std::optional<std::string_view> engine_file_of(const NodeView& node) {
  if (node.op_type() != "EPContext" || node.domain() != "com.microsoft") return std::nullopt;
  const auto is_off = [&](std::string_view name) {
    const std::optional<AttributeView> setting = node.find_attribute(name);
    return setting && setting->i() == 0;
  };
  const std::optional<AttributeView> context = node.find_attribute("ep_cache_context");
  if (!is_off("embed_mode") || is_off("main_context") || !context || context->s().empty()) {
    return std::nullopt;
  }
  return context->s();
}

std::uint64_t constant_list_size(const NodeView& node) noexcept {
  if (!is_constant(node)) return 0;
  std::uint64_t size = 0;
  for (const AttributeView value : node.attribute())
    size += value.floats_size() + value.ints_size();
  return size;
}

}  // namespace onnxmap::detail
