#include "onnxmap/rewriter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/reflection.hpp"
#include "onnxmap/result.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "tensor/shape.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"
#include "views/fetching.hpp"
#include "wire/encode.hpp"
#include "write/edits.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/publication.hpp"
#include "write/storage.hpp"

namespace onnxmap {

namespace {

using detail::concat;
using detail::FieldSpec;
using write::Edits;
using write::NewValue;

/// Nothing unless the value is an integer that fits.
template <class Integer>
std::optional<std::uint64_t> integer_bits(const FieldValue& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value.held)) {
    if (std::in_range<Integer>(*number)) return static_cast<std::uint64_t>(*number);
  }
  if (const auto* number = std::get_if<std::uint64_t>(&value.held)) {
    if (std::in_range<Integer>(*number)) return *number;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> real_bits(FieldType type, const FieldValue& value) {
  std::optional<double> real;
  if (const auto* number = std::get_if<double>(&value.held)) real = *number;
  if (const auto* number = std::get_if<std::int64_t>(&value.held))
    real = static_cast<double>(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value.held))
    real = static_cast<double>(*number);
  if (!real) return std::nullopt;
  if (type == FieldType::float64) return std::bit_cast<std::uint64_t>(*real);
  if (std::isfinite(*real) && std::abs(*real) > std::numeric_limits<float>::max()) {
    return std::nullopt;
  }
  return std::bit_cast<std::uint32_t>(static_cast<float>(*real));
}

std::optional<std::uint64_t> enum_bits(const FieldSpec& field, const FieldValue& value) {
  const std::span<const std::string_view> names = field.value.enum_names;
  std::optional<std::uint64_t> bits = integer_bits<std::uint64_t>(value);
  if (const auto* name = std::get_if<std::string_view>(&value.held)) {
    bits = static_cast<std::uint64_t>(std::ranges::find(names, *name) - names.begin());
  }
  return bits < names.size() ? bits : std::nullopt;
}

std::optional<std::uint64_t> number_bits(const FieldSpec& field, const FieldValue& value) {
  switch (field.value.type) {
    case FieldType::int32: return integer_bits<std::int32_t>(value);
    case FieldType::int64: return integer_bits<std::int64_t>(value);
    case FieldType::uint64: return integer_bits<std::uint64_t>(value);
    case FieldType::float32:
    case FieldType::float64: return real_bits(field.value.type, value);
    case FieldType::enumeration: return enum_bits(field, value);
    default: return std::nullopt;
  }
}

Error unsuitable_value(const FieldSpec& field) {
  std::string wanted;
  switch (field.value.type) {
    case FieldType::int32: wanted = "an integer that fits int32"; break;
    case FieldType::int64: wanted = "an integer that fits int64"; break;
    case FieldType::uint64: wanted = "an integer that is not negative"; break;
    case FieldType::float32: wanted = "a number that fits a float"; break;
    case FieldType::float64: wanted = "a number"; break;
    case FieldType::enumeration: wanted = "a name or number of its enum"; break;
    case FieldType::string:
    case FieldType::bytes: wanted = "a string"; break;
    case FieldType::message: wanted = concat("a ", name_of(field.value.message)); break;
  }
  return {ErrorCode::type_mismatch, concat(field.name, " takes ", wanted)};
}

/// Whether the bytes would read as the field's message, at that depth.
Result<void> require_message(const View& parent, const FieldSpec& field, Bytes bytes) {
  const std::int32_t depth_left = detail::Access::extent(parent).depth_left - 1;
  if (depth_left < 0) return Error(ErrorCode::limit_exceeded, "messages would nest too deeply");
  const Result<Document> opened =
      Document::open(Memory{bytes}, field.value.message,
                     {.limits = {.max_nesting = static_cast<std::uint32_t>(depth_left)}});
  if (opened) return {};
  return Error(opened.error().code(),
               concat("the value for ", field.name, " is not a sound ",
                      name_of(field.value.message), ": ", opened.error().reason()));
}

Result<NewValue> encode_view(const View& parent, const FieldSpec& field, const View& view) {
  if (field.value.type != FieldType::message || view.message_type() != field.value.message) {
    return unsuitable_value(field);
  }
  if (!view.exists()) return NewValue(wire::encode_head(field.number, 0));
  ONNXMAP_TRY(detail::fetch_serialized(view));
  for (const Bytes piece : view.serialized()) {
    ONNXMAP_TRY(require_message(parent, field, piece));
  }
  return NewValue(
      write::CopiedMessage{view, detail::Access::extent(view).source->shared_from_this()});
}

/// Holds a caller's value to a field's type and range. An error has a reason alone.
Result<NewValue> encode_value(const View& message, const FieldSpec& field,
                              const FieldValue& value) {
  if (const auto* view = std::get_if<View>(&value.held)) return encode_view(message, field, *view);
  if (const std::optional<std::uint64_t> bits = number_bits(field, value)) {
    return NewValue(wire::encode_number(field.number, field.wire_type(), *bits));
  }
  const auto* text = std::get_if<std::string_view>(&value.held);
  if (text == nullptr || field.wire_type() != wire::WireType::delimited) {
    return unsuitable_value(field);
  }
  const auto copy = std::make_shared<const std::string>(*text);
  const Bytes bytes = std::as_bytes(std::span(*copy));
  if (field.value.type == FieldType::message) {
    ONNXMAP_TRY(require_message(message, field, bytes));
  }
  return NewValue(Memory{bytes, copy});
}

Result<void> require_own(const Edits& edits, const View& message) {
  if (!message.exists()) {
    return Error(ErrorCode::invalid_argument,
                 concat("this ", name_of(message.message_type()), " is absent; set it whole"));
  }
  if (!detail::is_part_of(message, edits.document())) {
    return Error(ErrorCode::invalid_argument, "the view belongs to another document");
  }
  return {};
}

Result<const FieldSpec*> editable_field(const Edits& edits, const View& message,
                                        std::string_view name) {
  ONNXMAP_TRY(require_own(edits, message));
  const MessageType type = message.message_type();
  if (find_field(type, name)) return &write::field_named(type, name);
  return detail::error_at(message, ErrorCode::invalid_argument,
                          concat(name_of(type), " has no field ", detail::quote(name)));
}

struct CheckedValue {
  const FieldSpec* field;
  NewValue value;
};

Result<CheckedValue> check_value(const Edits& edits, const View& message, std::string_view name,
                                 const FieldValue& value, bool for_list) {
  ONNXMAP_TRY_SET(const FieldSpec* field, editable_field(edits, message, name));
  if (field->is_list() != for_list) {
    return detail::error_at(message, ErrorCode::invalid_argument,
                            concat(name, for_list ? " is not a list; set it"
                                                  : " is a list; clear it and append to it"));
  }
  Result<NewValue> encoded = encode_value(message, *field, value);
  if (!encoded) return detail::error_at(message, encoded.error().code(), encoded.error().reason());
  return CheckedValue{field, *std::move(encoded)};
}

Result<void> give_value(Edits& edits, const View& message, std::string_view name,
                        const FieldValue& value, bool to_list) {
  ONNXMAP_TRY_SET(CheckedValue checked, check_value(edits, message, name, value, to_list));
  edits.add(message, *checked.field, std::move(checked.value));
  return {};
}

Result<void> give_element(Edits& edits, const View& message, std::string_view name,
                          std::size_t index, const FieldValue& value, bool replaces) {
  ONNXMAP_TRY_SET(CheckedValue checked, check_value(edits, message, name, value, true));
  if (edits.is_cleared(message, *checked.field)) {
    return detail::error_at(message, ErrorCode::invalid_argument,
                            concat(name, " was cleared, so it has no indexes; append to it"));
  }
  ONNXMAP_TRY(detail::fetch_field(message, checked.field->number));
  const MessageType type = message.message_type();
  const std::size_t size = MessageView(message).size(fields_of(type)[detail::index_of(type, name)]);
  if (replaces ? index >= size : index > size) {
    return detail::error_at(message, ErrorCode::invalid_argument,
                            concat("index ", index, " is outside ", name, ", of size ", size));
  }
  write::ElementEdit& element = edits.element(message, *checked.field, index);
  if (replaces) {
    element.replacement = std::move(checked.value);
  } else {
    element.inserted.push_back(std::move(checked.value));
  }
  return {};
}

Result<std::uint64_t> size_for(const TensorView& tensor, DataType type,
                               std::span<const std::int64_t> dims) {
  if (bit_width(type) == 0) {
    return detail::tensor_error(tensor, ErrorCode::type_mismatch,
                                concat("raw_data cannot hold ", detail::type_text(type)));
  }
  const std::optional<std::uint64_t> count = detail::product_of(dims);
  if (const auto size = count ? detail::packed_size(*count, bit_width(type)) : std::nullopt)
    return *size;
  return detail::tensor_error(tensor, ErrorCode::bad_shape,
                              "the new shape has a negative dimension, or overflows");
}

Result<void> replace_data(Edits& edits, const TensorView& tensor, Memory data,
                          const Result<std::uint64_t>& size) {
  ONNXMAP_TRY(require_own(edits, tensor));
  if (!size) return size.error();
  if (data.bytes.size() != *size) {
    return detail::size_error(tensor, "the new data", data.bytes.size(), *size, "bytes");
  }
  write::clear_all_data(edits, tensor);
  edits.add(tensor, write::field_named(MessageType::tensor, "raw_data"), std::move(data));
  return {};
}

Result<write::Plan> plan_for(const Edits& edits, const WriteOptions& options) {
  const View message = options.part.value_or(edits.document().view());
  ONNXMAP_TRY(require_own(edits, message));
  ONNXMAP_TRY(write::require_sound(edits.document()));
  return write::splice(edits, message);
}

}  // namespace

struct Rewriter::State : Edits {
  using Edits::Edits;
};

Rewriter::Rewriter(const Document& document) : edits_(std::make_unique<State>(document)) {}
Rewriter::Rewriter(Rewriter&& other) noexcept = default;
Rewriter& Rewriter::operator=(Rewriter&& other) noexcept = default;
Rewriter::~Rewriter() = default;

Result<void> Rewriter::set(const View& message, std::string_view field, const FieldValue& value) {
  return give_value(*edits_, message, field, value, false);
}

Result<void> Rewriter::append(const View& message, std::string_view field,
                              const FieldValue& value) {
  return give_value(*edits_, message, field, value, true);
}

Result<void> Rewriter::insert(const View& message, std::string_view field, std::size_t index,
                              const FieldValue& value) {
  return give_element(*edits_, message, field, index, value, false);
}

Result<void> Rewriter::replace(const View& message, std::string_view field, std::size_t index,
                               const FieldValue& value) {
  return give_element(*edits_, message, field, index, value, true);
}

Result<void> Rewriter::clear(const View& message, std::string_view field) {
  ONNXMAP_TRY_SET(const FieldSpec* spec, editable_field(*edits_, message, field));
  edits_->clear(message, *spec);
  return {};
}

Result<void> Rewriter::drop(const View& message) {
  ONNXMAP_TRY(require_own(*edits_, message));
  if (message == edits_->document().view()) {
    return Error(ErrorCode::invalid_argument, "the root cannot be dropped");
  }
  edits_->drop(message);
  return {};
}

Result<void> Rewriter::set_data(const TensorView& tensor, Memory data) {
  return replace_data(*edits_, tensor, std::move(data), tensor.byte_size());
}

Result<void> Rewriter::set_data(const TensorView& tensor, Memory data, DataType type,
                                std::span<const std::int64_t> dims) {
  ONNXMAP_TRY(replace_data(*edits_, tensor, std::move(data), size_for(tensor, type, dims)));
  edits_->clear(tensor, "segment");
  edits_->clear(tensor, "dims");
  for (const std::int64_t dim : dims) edits_->add_plain(tensor, "dims", dim);
  edits_->add_plain(tensor, "data_type", type);
  return {};
}

Result<std::uint64_t> Rewriter::size(const WriteOptions& options) const {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(const write::Plan plan, plan_for(*edits_, options));
  return plan.size();
}

Result<void> Rewriter::save(const std::filesystem::path& path, const WriteOptions& options) const {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(const write::Plan plan, plan_for(*edits_, options));
  const Document& source = edits_->document();
  ONNXMAP_TRY(write::require_local(path));
  ONNXMAP_TRY(
      write::require_files_resolve(source, write::files_left_behind(plan, source, path), path));
  return write::publish(
      {.main = {path, &plan},
       .precondition = [&] { return write::require_own_data_beside(source, path); },
       .progress = options.progress},
      source);
}

Result<void> Rewriter::write(std::ostream& out, const WriteOptions& options) const {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(const write::Plan plan, plan_for(*edits_, options));
  const auto put = [&](Bytes bytes) -> Result<void> {
    const auto size = static_cast<std::streamsize>(bytes.size());
    if (out.write(reinterpret_cast<const char*>(bytes.data()), size).flush()) return {};
    return Error(ErrorCode::io_error, "cannot write the output: the stream has failed");
  };
  return write::write_to(put, plan, edits_->document(), options.progress);
}

Result<void> Rewriter::write(std::span<std::byte> out, const WriteOptions& options) const {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(const write::Plan plan, plan_for(*edits_, options));
  if (out.size() != plan.size()) {
    return Error(ErrorCode::invalid_argument, concat("the buffer holds ", out.size(),
                                                     " bytes, but the result has ", plan.size()));
  }
  return write::write_to(out, plan, edits_->document(), options.progress);
}

}  // namespace onnxmap
