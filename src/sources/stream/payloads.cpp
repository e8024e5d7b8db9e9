#include "stream/payloads.hpp"

#include "base/try.hpp"
#include "tensor/shape.hpp"
#include "tensor/typed_reader.hpp"
#include "views/errors.hpp"

namespace onnxmap::stream {

std::pair<Tally*, bool> Payloads::tally(std::uint64_t tensor, PayloadField field) {
  const auto [entry, fresh] = tallies_.try_emplace({tensor, field});
  return {&entry->second, fresh};
}

void Payloads::forget_from(std::uint64_t offset) {
  tallies_.erase(tallies_.lower_bound({offset, PayloadField::none}), tallies_.end());
}

Tally Payloads::tally_of(const TensorView& tensor, PayloadField field) const {
  const auto found = tallies_.find({tensor.offset(), field});
  return found != tallies_.end() ? found->second : Tally();
}

Result<Payload> Payloads::judge(const TensorView& tensor) const {
  if (tensor.storage() == Storage::external) return Payload();
  if (tensor.data_type() == DataType::string) return judge_strings(tensor);
  ONNXMAP_TRY_SET(const detail::Layout layout, detail::layout_of(tensor));

  const bool raw = tensor.storage() == Storage::raw;
  Payload payload{raw ? PayloadField::raw_data : typed_field_of(tensor.data_type())};
  const Tally tally = tally_of(tensor, payload.field);
  if (raw && tally.size != layout.size) {
    return detail::size_error(tensor, "raw_data", tally.size, layout.size, "bytes");
  }
  if (tally.ragged) {
    return detail::tensor_error(tensor, ErrorCode::malformed,
                                detail::explain(wire::Fault::ragged_run, {}));
  }
  if (const std::uint64_t needed = entries_needed(layout); !raw && tally.entries != needed) {
    return detail::size_error(tensor, layout.spec->typed_field, tally.entries, needed, "entries");
  }
  const bool fixed_width = detail::entry_wire_type(*layout.spec) != wire::WireType::varint;
  if (tally.size != 0 && (raw || (fixed_width && tally.runs == 1))) payload.offset = tally.offset;
  return payload;
}

Result<Payload> Payloads::judge_strings(const TensorView& tensor) const {
  ONNXMAP_TRY_SET(const std::uint64_t count, tensor.element_count());
  if (tally_of(tensor, PayloadField::raw_data).size != 0) {
    return detail::misplaced_strings_error(tensor);
  }
  const std::uint64_t found = tally_of(tensor, PayloadField::string_data).entries;
  if (found != count) return detail::size_error(tensor, "string_data", found, count, "entries");
  return Payload{PayloadField::string_data};
}

}  // namespace onnxmap::stream
