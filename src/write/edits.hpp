#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "onnxmap/bytes.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"
#include "schema/encoder.hpp"
#include "write/plan.hpp"

namespace onnxmap::write {

using detail::FieldSpec;

/// A message as it lies in some document.
struct CopiedMessage {
  View view;
  Owner source;
};

/// A whole encoded record, or the payload of a delimited one. `raw_data` is always a payload.
using NewValue = std::variant<std::string, Memory, TensorData, CopiedMessage>;

struct ElementEdit {
  std::vector<NewValue> inserted;  ///< Before it.
  std::optional<NewValue> replacement;
};

struct FieldEdit {
  bool cleared = false;  ///< The original's records are left out.
  std::vector<NewValue> added{};
  /// By index in the original list. Its size stands for the place between it and what is added.
  std::map<std::uint64_t, ElementEdit> elements{};
};

struct MessageEdit {
  std::map<std::uint32_t, FieldEdit> fields;  ///< By number.
  /// For a tensor: what its padding is replaced with. Zero stands for none.
  std::optional<std::uint64_t> alignment;
  /// Its padding is of the kind that no parser shows, and any of the other kind stays.
  bool pads_unseen = false;
  bool dropped = false;
};

/// By where each message's content starts, which no two share.
using EditMap = std::map<const std::byte*, MessageEdit>;

using schema::field_named;

/// The edits to one document. The caller has checked each.
class Edits {
 public:
  explicit Edits(Document document) noexcept : document_(std::move(document)) {}

  const Document& document() const noexcept { return document_; }
  const EditMap& messages() const noexcept { return messages_; }

  void clear(const View& message, const FieldSpec& field);
  /// Sets a singular field, or appends to a list.
  void add(const View& message, const FieldSpec& field, NewValue value);
  bool is_cleared(const View& message, const FieldSpec& field) const;
  ElementEdit& element(const View& message, const FieldSpec& list, std::uint64_t index) {
    return of(message).fields[list.number].elements[index];
  }
  void drop(const View& message) { of(message).dropped = true; }
  void align(const View& tensor, std::uint64_t alignment) { of(tensor).alignment = alignment; }
  void align_unseen(const View& tensor, std::uint64_t alignment) {
    align(tensor, alignment);
    of(tensor).pads_unseen = true;
  }

  void clear(const View& message, std::string_view field) {
    clear(message, field_named(message.message_type(), field));
  }
  /// The same for a number, a string, or a key and its value.
  void add_plain(const View& message, std::string_view field, const auto&... value) {
    const MessageType type = message.message_type();
    add(message, field_named(type, field), schema::Encoder(type).add(field, value...).bytes);
  }

 private:
  MessageEdit& of(const View& message);

  Document document_;
  EditMap messages_;
};

/// A message of a sound document, with the edits in it applied. The plan borrows from `edits`.
Result<Plan> splice(const Edits& edits, const View& message);

}  // namespace onnxmap::write
