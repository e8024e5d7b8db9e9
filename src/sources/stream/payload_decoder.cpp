#include <optional>
#include <span>
#include <vector>

#include "onnxmap/reflection.hpp"
#include "onnxmap/stream.hpp"
#include "schema/element_types.hpp"
#include "tensor/entry_decoder.hpp"
#include "views/errors.hpp"

namespace onnxmap {

PayloadField typed_field_of(DataType type) noexcept {
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  const std::optional<Field> field =
      spec != nullptr ? find_field(MessageType::tensor, spec->typed_field) : std::nullopt;
  return field ? static_cast<PayloadField>(field->number()) : PayloadField::none;
}

struct PayloadDecoder::State {
  explicit State(const schema::ElementSpec& spec) noexcept : entries(spec) {}

  /// An entry of one byte can stand for this many.
  static constexpr std::size_t widest_entry = 8;

  std::span<std::byte> room_for(std::size_t encoded) {
    const std::size_t size = (encoded + 1) * widest_entry;
    if (buffer.size() < size) buffer.resize(size);
    return buffer;
  }

  detail::EntryDecoder entries;
  std::vector<std::byte> buffer;
};

PayloadDecoder::PayloadDecoder(DataType type) {
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  if (spec != nullptr && spec->bits != 0) state_ = std::make_unique<State>(*spec);
}

PayloadDecoder::PayloadDecoder(PayloadDecoder&& other) noexcept = default;
PayloadDecoder& PayloadDecoder::operator=(PayloadDecoder&& other) noexcept = default;
PayloadDecoder::~PayloadDecoder() = default;

Result<Bytes> PayloadDecoder::decode(Bytes encoded) {
  if (!state_) return Error(ErrorCode::type_mismatch, "this type has no fixed-width layout");
  std::span<std::byte> room = state_->room_for(encoded.size());
  const wire::Fault fault = state_->entries.decode(encoded, room);
  if (fault != wire::Fault::none) return Error(ErrorCode::malformed, detail::explain(fault, {}));
  return Bytes(state_->buffer.data(), room.data());
}

Bytes PayloadDecoder::finish() {
  if (!state_) return {};
  std::span<std::byte> room = state_->room_for(0);
  state_->entries.finish(room);
  return {state_->buffer.data(), room.data()};
}

}  // namespace onnxmap
