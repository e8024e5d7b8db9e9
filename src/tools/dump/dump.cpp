#include "onnxmap/dump.hpp"

#include <cstdint>
#include <optional>

#include "dump/forms.hpp"
#include "onnxmap/attribute.hpp"
#include "onnxmap/tensor.hpp"
#include "open/input.hpp"
#include "print/wording.hpp"
#include "schema/tensor_holders.hpp"
#include "views/access.hpp"
#include "views/fetching.hpp"

namespace onnxmap {

bool dumping::has_too_large_a_value(const MessageView& message, const DumpOptions& options) {
  if (!options.max_attribute_bytes) return false;
  const std::optional<AttributeView> attribute = message.as<AttributeView>();
  return attribute && printing::has_a_value_over(*attribute, *options.max_attribute_bytes);
}

bool dumping::is_shown(const MessageView& message, Field field, const DumpOptions& options) {
  if (!options.data && schema::is_payload(field.owner(), detail::Access::spec(field))) return false;
  if (!message.has(field)) return false;
  const bool is_plain_value = field.name() == "s" || (field.is_repeated() && !field.message_type());
  return !is_plain_value || !has_too_large_a_value(message, options);
}

bool dumping::bring_in_payload(const View& message, const DumpOptions& options,
                               printing::Output& out) {
  if (options.data && !out.failed()) {
    if (const Result<void> read = detail::fetch_fields(message); !read) out.fail(read.error());
  }
  return !out.failed();
}

void dumping::release_payload(const View& message) {
  constexpr std::uint64_t worth_releasing = std::uint64_t{256} << 10U;
  const std::optional<TensorView> tensor = message.as<TensorView>();
  if (!tensor || tensor->storage() == Storage::external) return;
  // Only advice: a failure changes nothing that is printed.
  if (tensor->byte_size().value_or(0) >= worth_releasing) (void)tensor->release();
}

Result<void> dump(const Document& document, std::ostream& out, const DumpOptions& options) {
  if (options.part && !detail::is_part_of(*options.part, document)) {
    return Error(ErrorCode::invalid_argument, "the part is no message of this document");
  }
  const platform::CheckedRead reading;
  printing::Output output(out);
  const auto write =
      options.format == DumpFormat::json ? dumping::write_json_form : dumping::write_text_form;
  write(options.part.value_or(document.view()), options, output);
  return output.finish(document.damage());
}

}  // namespace onnxmap
