#include "onnxmap/rewriter.hpp"

#include <algorithm>
#include <ostream>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/reflection.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "tensor/shape.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"
#include "views/fetching.hpp"
#include "write/edits.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/publication.hpp"
#include "write/splice.hpp"
#include "write/storage.hpp"
#include "write/values.hpp"

namespace onnxmap {

namespace {

using detail::concat;
using write::Edits;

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

Result<const detail::FieldSpec*> editable_field(const Edits& edits, const View& message,
                                                std::string_view name) {
  ONNXMAP_TRY(require_own(edits, message));
  const MessageType type = message.message_type();
  if (find_field(type, name)) return &write::field_named(type, name);
  return detail::error_at(message, ErrorCode::invalid_argument,
                          concat(name_of(type), " has no field ", detail::quote(name)));
}

struct CheckedValue {
  const detail::FieldSpec* field;
  write::NewValue value;
};

Result<CheckedValue> check_value(const Edits& edits, const View& message, std::string_view name,
                                 const FieldValue& value, bool for_list) {
  ONNXMAP_TRY_SET(const detail::FieldSpec* field, editable_field(edits, message, name));
  if (field->is_list() != for_list) {
    return detail::error_at(message, ErrorCode::invalid_argument,
                            concat(name, for_list ? " is not a list; set it"
                                                  : " is a list; clear it and append to it"));
  }
  Result<write::NewValue> encoded = write::encode_value(message, *field, value);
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
  ONNXMAP_TRY_SET(const detail::FieldSpec* spec, editable_field(*edits_, message, field));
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
    return Error(ErrorCode::invalid_argument,
                 concat("the buffer has ", out.size(), " bytes, but the result has ", plan.size()));
  }
  return write::write_to(out, plan, edits_->document(), options.progress);
}

}  // namespace onnxmap
