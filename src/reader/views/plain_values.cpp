#include "views/plain_values.hpp"

#include <bit>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "schema/encoder.hpp"
#include "views/access.hpp"
#include "wire/encode.hpp"

namespace onnxmap::detail {

namespace {

std::string little_endian(float number) {
  return wire::encode_little_endian(std::bit_cast<std::uint32_t>(number), sizeof number);
}

std::string little_endian(std::int64_t number) {
  return wire::encode_little_endian(static_cast<std::uint64_t>(number), sizeof number);
}

std::string encode_as_tensor(const AttributeView& attribute) {
  const DataType type = plain_type_of(attribute);
  const std::vector<std::int64_t> dims = plain_dims_of(attribute);
  const std::uint64_t count = dims.empty() ? 1 : static_cast<std::uint64_t>(dims.front());

  schema::Encoder tensor(MessageType::tensor);
  if (!dims.empty()) tensor.add("dims", count);
  std::string& bytes = tensor.add("data_type", type).bytes;
  if (type == DataType::string) {
    if (dims.empty()) return tensor.add("string_data", attribute.s()).bytes;
    for (const std::string_view text : attribute.strings()) tensor.add("string_data", text);
    return std::move(bytes);
  }
  const std::uint64_t size = count * bit_width(type) / 8;
  tensor.begin("raw_data", size);
  bytes.reserve(bytes.size() + static_cast<std::size_t>(size));
  const auto add = [&](auto single, const auto& list) {
    if (dims.empty()) {
      bytes += little_endian(single);
    } else {
      for (const auto number : list) bytes += little_endian(number);
    }
  };
  type == DataType::float32 ? add(attribute.f(), attribute.floats())
                            : add(attribute.i(), attribute.ints());
  return std::move(bytes);
}

using Encoded = std::shared_ptr<const Source>;

Encoded open_as_tensor(const AttributeView& attribute) {
  Encoded opened = Access::extent(attribute).source->source_for(encode_as_tensor(attribute),
                                                                MessageType::tensor);
  const Source& source = *opened;
  const auto behind = [&] { return View(attribute); };
  if (source.memo().find_or_build<View>({source.root(), Topic::attribute}, behind) == nullptr) {
    throw std::bad_alloc();
  }
  return opened;
}

Result<TensorView> find_or_make_tensor(const View& holder) {
  const std::optional<AttributeView> attribute = holder.as<AttributeView>();
  if (!attribute || plain_type_of(*attribute) == DataType::undefined) {
    return holder.as<TensorView>().value_or(TensorView());
  }
  const Extent& message = Access::extent(holder);
  const auto* made = message.source->memo().find_or_build<Encoded>(
      {message, Topic::tensor}, [&] { return open_as_tensor(*attribute); });
  if (made == nullptr) {
    return Error(ErrorCode::out_of_memory, "memory ran out while copying an attribute's value",
                 {message.source->name()});
  }
  return TensorView((*made)->root());
}

}  // namespace

DataType plain_type_of(const AttributeView& attribute) noexcept {
  if (!attribute.ref_attr_name().empty()) return DataType::undefined;
  switch (attribute.value_type()) {
    case AttributeType::float32:
    case AttributeType::floats: return DataType::float32;
    case AttributeType::int64:
    case AttributeType::ints: return DataType::int64;
    case AttributeType::string:
    case AttributeType::strings: return DataType::string;
    default: return DataType::undefined;
  }
}

std::vector<std::int64_t> plain_dims_of(const AttributeView& attribute) {
  switch (attribute.value_type()) {
    case AttributeType::floats: return {std::ssize(attribute.floats())};
    case AttributeType::ints: return {std::ssize(attribute.ints())};
    case AttributeType::strings: return {std::ssize(attribute.strings())};
    default: return {};
  }
}

Result<TensorView> tensor_of(const View& holder) {
  return unless_changed(holder, [&] { return find_or_make_tensor(holder); });
}

View attribute_behind(const View& tensor) noexcept {
  const Extent& message = Access::extent(tensor);
  const bool is_root = message.type == MessageType::tensor && tensor.exists() &&
                       message.begin == message.source->root().begin;
  if (!is_root) return {};
  const View* attribute = message.source->memo().find<View>({message, Topic::attribute});
  return attribute != nullptr ? *attribute : View();
}

}  // namespace onnxmap::detail
