#include "report/payload_statistics.hpp"

#include <algorithm>
#include <limits>

#include "base/try.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::report {

using measuring::piece_size;
using measuring::Tally;

PayloadStatistics::Reading::Reading(const schema::ElementSpec& stated, PayloadField field)
    : spec(&stated), tally(stated, false) {
  if (field != PayloadField::raw_data) decoder.emplace(stated.type);
}

void PayloadStatistics::Reading::add(Bytes elements) {
  while (!elements.empty()) {
    if (piece.size() == piece_size) {
      tally.merge(Tally::of(*spec, false, piece, std::numeric_limits<std::uint64_t>::max()));
      elements_tallied += piece_size * 8 / spec->bits;
      piece.clear();
    }
    const Bytes taken = elements.first(std::min(elements.size(), piece_size - piece.size()));
    piece.insert(piece.end(), taken.begin(), taken.end());
    elements = elements.subspan(taken.size());
  }
}

void PayloadStatistics::begin(const PayloadStart& start) {
  const DataType type = start.so_far.data_type();
  if (!has_statistics(type)) return;
  if (start.field != PayloadField::raw_data && start.field != typed_field_of(type)) return;
  tensors_[start.tensor].try_emplace(start.field, *schema::find_element_spec(type), start.field);
}

void PayloadStatistics::add(const PayloadChunk& chunk) {
  auto& fields = tensors_[chunk.tensor];
  const auto found = fields.find(chunk.field);
  if (found == fields.end()) return;
  Reading& reading = found->second;
  if (chunk.offset == 0) reading = Reading(*reading.spec, chunk.field);
  if (!reading.sound) return;
  const Result<Bytes> elements =
      reading.decoder ? reading.decoder->decode(chunk.bytes) : chunk.bytes;
  if (elements) return reading.add(*elements);
  reading.sound = elements.error();
}

Result<Statistics> PayloadStatistics::finish(const StreamedTensor& streamed) {
  ONNXMAP_TRY(streamed.payload);
  const TensorView& tensor = streamed.tensor;
  ONNXMAP_TRY_SET(const std::uint64_t count, tensor.element_count());
  if (count == 0) return Statistics();

  auto& fields = tensors_[tensor.offset()];
  const auto found = fields.find(streamed.payload->field);
  if (found == fields.end() || found->second.spec->type != tensor.data_type()) {
    return detail::tensor_error(
        tensor, ErrorCode::unsupported,
        "its type does not come just before its data, so its statistics need a plain file");
  }
  Reading& reading = found->second;
  if (!reading.sound) {
    return detail::tensor_error(tensor, reading.sound.error().code(),
                                reading.sound.error().reason());
  }
  if (reading.decoder) reading.add(reading.decoder->finish());
  reading.tally.merge(
      Tally::of(*reading.spec, false, reading.piece, count - reading.elements_tallied));
  return reading.tally.statistics();
}

}  // namespace onnxmap::report
