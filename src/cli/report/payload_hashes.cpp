#include "report/payload_hashes.hpp"

#include <algorithm>
#include <utility>

#include "schema/element_types.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::report {

namespace {

/// Past this much of a list, a type that came before it is trusted not to be replaced after it.
constexpr std::uint64_t trusted_from = std::uint64_t{256} << 10U;

/// Whether the same entries give the same bytes for both types.
bool decode_alike(DataType a, DataType b) noexcept {
  const schema::ElementSpec* first = schema::find_element_spec(a);
  const schema::ElementSpec* second = schema::find_element_spec(b);
  return first != nullptr && second != nullptr && first->typed_field == second->typed_field &&
         first->entry_bits == second->entry_bits &&
         (a == DataType::boolean) == (b == DataType::boolean);
}

}  // namespace

const Result<std::string>* PayloadHashes::find(const View& tensor) const {
  const auto found = digests_.find(tensor.offset());
  return found != digests_.end() ? &found->second : nullptr;
}

bool PayloadHashes::wants_payload(const PayloadStart& start) {
  if (start.field == PayloadField::string_data) return false;
  FieldHashes& field = tensors_[start.tensor][start.field];
  field.stated = start.so_far.data_type();
  if (start.field == PayloadField::raw_data) {
    field.candidates.emplace_back();
    return true;
  }
  for (const schema::ElementSpec& spec : schema::element_types) {
    const auto covers = [&](const Candidate& each) { return decode_alike(each.type, spec.type); };
    if (typed_field_of(spec.type) == start.field &&
        std::ranges::none_of(field.candidates, covers)) {
      field.candidates.push_back({spec.type, PayloadDecoder(spec.type)});
    }
  }
  return true;
}

Result<void> PayloadHashes::on_chunk(const PayloadChunk& chunk) {
  FieldHashes& field = tensors_[chunk.tensor][chunk.field];
  if (chunk.offset >= trusted_from && typed_field_of(field.stated) == chunk.field) {
    std::erase_if(field.candidates,
                  [&](const Candidate& each) { return !decode_alike(each.type, field.stated); });
  }
  const bool replaces = std::exchange(field.begun, true) && chunk.offset == 0;
  for (Candidate& candidate : field.candidates) {
    if (replaces) candidate.hasher = detail::Hasher();
    if (!candidate.sound) continue;
    const Result<Bytes> bytes =
        candidate.decoder ? candidate.decoder->decode(chunk.bytes) : chunk.bytes;
    if (bytes) {
      candidate.hasher.update(*bytes);
    } else {
      candidate.sound = bytes.error();
    }
  }
  return {};
}

Result<void> PayloadHashes::on_tensor(const StreamedTensor& streamed) {
  const TensorView& tensor = streamed.tensor;
  if (tensor.storage() != Storage::external && tensor.data_type() != DataType::string) {
    digests_.emplace(tensor.offset(), finish(streamed));
  }
  tensors_.erase(tensor.offset());
  return {};
}

Result<std::string> PayloadHashes::finish(const StreamedTensor& streamed) {
  if (!streamed.payload) return streamed.payload.error();
  const TensorView& tensor = streamed.tensor;
  FieldHashes& field = tensors_[tensor.offset()][streamed.payload->field];
  if (field.candidates.empty()) return detail::Hasher().finish();

  for (Candidate& candidate : field.candidates) {
    if (candidate.decoder && !decode_alike(candidate.type, tensor.data_type())) continue;
    if (!candidate.sound) {
      const Error& error = candidate.sound.error();
      return detail::tensor_error(tensor, error.code(), error.reason());
    }
    if (candidate.decoder) candidate.hasher.update(candidate.decoder->finish());
    return candidate.hasher.finish();
  }
  return detail::tensor_error(tensor, ErrorCode::unsupported,
                              "it states one type before its data and another after it, so only a "
                              "plain file can be hashed");
}

}  // namespace onnxmap::report
