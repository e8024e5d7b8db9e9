#include "write/padding.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/repack.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"
#include "wire/record.hpp"

namespace onnxmap::write {

bool is_padding(const UnknownField& field) noexcept {
  return field.number == padding_field_number &&
         field.wire_type == static_cast<std::uint8_t>(wire::WireType::delimited) &&
         detail::is_all_zeros(field.payload);
}

bool has_padding(const View& tensor) {
  return std::ranges::any_of(tensor.unknown_fields(), is_padding);
}

PaddedTensors find_padded_tensors(const View& root) {
  PaddedTensors padded;
  for (const FoundTensor& found : AllTensors(root)) {
    if (!found.tensor.has_raw_data()) continue;
    const Bytes payload = detail::Access::held_raw_data(found.tensor);
    const detail::Range range = detail::raw_data_range(found.tensor);
    const auto leads_to_payload = [&](const UnknownField& field) {
      wire::Head next;
      const std::byte* const after = field.record.data() + field.record.size();
      return is_padding(field) && after < payload.data() &&
             wire::read_head(after, payload.data(), next) == wire::Fault::none &&
             next.body == payload.data();
    };
    if (range.length == 0 ||
        std::ranges::none_of(found.tensor.unknown_fields(), leads_to_payload)) {
      continue;
    }
    const detail::Extent& tensor = detail::Access::extent(found.tensor);
    padded.starts.insert(tensor.begin);
    while (range.offset % padded.alignment != 0) padded.alignment /= 2;
  }
  return padded;
}

}  // namespace onnxmap::write
