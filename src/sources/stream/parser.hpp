#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/detail/wire.hpp"
#include "onnxmap/stream.hpp"
#include "stream/open_messages.hpp"
#include "stream/payloads.hpp"
#include "wire/record.hpp"

namespace onnxmap::stream {

/// Whose fault an error was.
enum class Refusal : std::uint8_t {
  none,  ///< The handler's, if there was one.
  input,
  zeros,  ///< The input's, which has only zeros from the error's offset to the parser's.
};

/// Passing `StreamLimits::max_record`.
Error too_much_to_hold(std::uint64_t limit, ErrorSite site = {});

/// Calls `visit` with the encoded number of each whole, ordinary record of a list of numbers at the
/// front of `in`. Gives those records.
template <class Visit>
Bytes visit_repeats(const detail::FieldSpec& field, Bytes in, Visit visit) {
  const unsigned tag = field.short_tag();
  const detail::WireType type = field.wire_type();
  const std::byte* at = in.data();
  const std::byte* const end = at + in.size();
  for (detail::Slot value{};;) {
    const std::byte* const after = wire::with_wire_type(
        type, [&](auto known) { return detail::read_tagged<known()>(at, end, tag, value); });
    if (after == nullptr) break;
    visit(Bytes(at + 1, after));
    at = after;
  }
  return {in.data(), at};
}

/// Turns plain bytes into a handler's events. It enters the messages that can hold tensors, passes
/// payloads on, and gathers every other record whole for the verifier and the views.
class Parser {
 public:
  /// The folders in the options must be absolute.
  Parser(StreamHandler& handler, const detail::Origin& origin, const StreamOptions& options);

  Result<void> push(Bytes in);
  /// Fails unless the bytes so far are a whole message of the type wanted.
  Result<void> check_end();
  Result<void> deliver_root();

  /// How many bytes it has taken.
  std::uint64_t offset() const noexcept { return offset_; }
  Refusal refusal() const noexcept { return refusal_; }
  /// Whether the root has had a record of this field. Needs every other message to have closed.
  bool root_has(std::string_view field) const noexcept;
  /// The bytes that it holds.
  std::uint64_t footprint() const noexcept { return open_.footprint() + payloads_.footprint(); }

 private:
  /// The record that is being read.
  struct Current {
    Step step{};
    std::uint64_t offset = 0;
    std::uint64_t body = 0;  ///< The offset after its head.
    std::uint64_t end = 0;
  };

  // Framing: parser.cpp. These take from the front of `in`.
  void consume(Bytes& in, std::size_t size) noexcept;
  Bytes within_message(Bytes in) const noexcept;
  Result<void> take_head(Bytes& in);
  Result<void> begin_record(const wire::Head& head, Bytes& in);
  Result<void> follow_group(const wire::Head& head);
  Result<void> hold_head(const wire::Head& head);
  void hold_repeats(const FieldSpec& field, Bytes& in);
  Result<void> hold_body(Bytes& in);
  Result<void> close_message();
  std::uint64_t room() const noexcept;

  // Events: parser_events.cpp.
  std::optional<NodeView> plain_node(Bytes in);
  Result<void> deliver_record();
  Result<void> deliver_tensors(const View& holder);
  Result<void> deliver_innermost();
  Result<void> begin_payload(const wire::Head& head, Bytes& in);
  Result<void> pass_numbers(const wire::Head& head, Bytes& in);
  Result<void> pass_body(Bytes& in);
  Result<void> pass_chunk(Bytes bytes);

  // Refusals: parser_errors.cpp.
  Error damaged(wire::Fault fault, ErrorSite site);
  Error damaged(wire::Fault fault);
  Error damaged(const detail::Extent& shown, detail::Damage damage);
  Error too_large();
  Error cut_short(std::string_view sizes);

  StreamHandler* handler_;
  std::string name_;
  Limits limits_;
  std::uint64_t max_record_;
  OpenMessages open_;
  Payloads payloads_;

  Refusal refusal_ = Refusal::none;
  std::uint64_t offset_ = 0;
  Current record_;
  /// The latest record of the root message.
  Current outermost_;
  /// Set while the record is a payload.
  Tally* tally_ = nullptr;
  /// The start of a head that the input ended in.
  std::array<std::byte, wire::max_head_size> partial_{};
  std::size_t partial_size_ = 0;
  /// The field numbers of the groups that are open. All of them count as one record.
  std::vector<std::uint32_t> groups_;
  std::vector<std::byte> numbers_;
};

}  // namespace onnxmap::stream
