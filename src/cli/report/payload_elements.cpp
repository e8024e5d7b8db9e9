#include "report/payload_elements.hpp"

#include <cstddef>
#include <span>
#include <utility>

#include "base/text.hpp"

namespace onnxmap::report {

// A type that is still to come may yet be one of numbers.
bool PayloadElements::wants(const PayloadStart& start) {
  return start.field != PayloadField::string_data &&
         (!start.so_far.has_data_type() || overview::is_small(start.so_far));
}

void PayloadElements::add(const PayloadChunk& chunk) {
  // More than any small tensor takes, so one that is cut here is not taken for small.
  constexpr std::size_t most_bytes = 128;
  std::string& payload = payloads_[chunk.tensor][chunk.field];
  if (chunk.offset == 0) payload.clear();
  payload += detail::as_text(chunk.bytes).substr(0, most_bytes - payload.size());
}

void PayloadElements::finish(const StreamedTensor& streamed) {
  const TensorView& tensor = streamed.tensor;
  auto held = payloads_.extract(tensor.offset());
  if (!held || !streamed.payload || !tensor.field_path().ends_with(".t")) return;
  std::string bytes = std::move(held.mapped()[streamed.payload->field]);
  if (streamed.payload->field != PayloadField::raw_data) {
    PayloadDecoder decoder(tensor.data_type());
    bytes = detail::as_text(decoder.decode(std::as_bytes(std::span(bytes))).value_or({}));
    bytes += detail::as_text(decoder.finish());
  }
  elements_[tensor.offset()] = overview::small_elements(tensor, std::as_bytes(std::span(bytes)));
}

std::vector<overview::SmallElement> PayloadElements::take(const TensorView& tensor) {
  auto held = elements_.extract(tensor.offset());
  return held ? std::move(held.mapped()) : std::vector<overview::SmallElement>();
}

}  // namespace onnxmap::report
