#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "onnxmap/all_tensors.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/reflection.hpp"
#include "onnxmap/stream.hpp"
#include "support/encode.hpp"

// Holds the stream reader to the mapped views, on any bytes. It needs no test framework.
namespace onnxmap::test {

/// Everything that a reader told, one line a fact.
class Facts {
 public:
  /// The message and all below it, except tensors.
  void add_structure(const MessageView& view) {
    if (view.message_type() != MessageType::tensor) add_fields(view);
  }

  void add_tensor(const TensorView& tensor, std::string_view name) {
    add_fields(tensor);
    add(tensor, "is called", name);
    add(tensor, "is stored as", std::to_string(static_cast<int>(tensor.storage())));
  }

  void add(const View& view, std::string_view topic, std::string_view value) {
    lines.push_back(view.field_path() + " @" + std::to_string(view.offset()) + " ");
    lines.back().append(topic).append(": ").append(escape(value));
  }

  static bool is_payload(Field field) {
    return field.owner() == MessageType::tensor && field.name().ends_with("_data") &&
           field.name() != "external_data";
  }

  /// A number in `raw_data` layout; a string with its end marked.
  template <class T>
  static std::string spelled(const T& value) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return std::string(value) + "|";
    } else {
      using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
      return little_endian(std::bit_cast<Bits>(value));
    }
  }

  /// A field's values in a row. Messages are added as facts of their own.
  std::string values_of(const MessageView& view, Field field) {
    std::string text;
    const auto take = [&]<class T>(const T& value) {
      if constexpr (std::is_same_v<T, MessageView>) {
        add_structure(value);
      } else {
        text += spelled(value);
      }
    };
    view.visit(field, [&]<class T>(const T& value) {
      if constexpr (std::is_same_v<T, std::string_view> || !requires { value.begin(); }) {
        take(value);
      } else {
        for (const auto& element : value) take(element);
      }
    });
    return text;
  }

  std::vector<std::string> lines;

 private:
  void add_fields(const MessageView& view) {
    add(view, "is a", name_of(view.message_type()));
    for (const UnknownField& unknown : view.unknown_fields()) {
      add(view, "unknown", as_text(unknown.record));
    }
    for (const Field field : fields_of(view.message_type())) {
      if (is_payload(field) || !view.has(field)) continue;
      const std::string values = values_of(view, field);
      if (!values.empty()) add(view, field.name(), values);
    }
  }
};

inline void add_mapped_values(Facts& facts, const TensorView& tensor) {
  if (tensor.storage() == Storage::external) return;
  std::string values;
  Result<void> read;
  if (tensor.data_type() == DataType::string) {
    const auto strings = tensor.strings();
    if (!strings) read = strings.error();
    for (const std::string_view each : strings.value_or({})) values += Facts::spelled(each);
  } else if (const Result<Owner> plausible = tensor.owner(); !plausible) {
    read = plausible.error();
  } else {
    values.resize(*tensor.byte_size());
    read = tensor.copy_bytes(std::as_writable_bytes(std::span(values)));
  }
  facts.add(tensor, "values", read ? values : "refused");

  const Bytes in_place = tensor.bytes().value_or({});
  if (in_place.empty()) return;
  const auto into_message = in_place.data() - tensor.serialized().front().data();
  facts.add(tensor, "lies at", std::to_string(tensor.offset() + into_message));
}

inline Facts mapped_facts(const Document& document) {
  Facts facts;
  facts.add_structure(document.view());
  for (const FoundTensor& found : AllTensors(document.view())) {
    facts.add_tensor(found.tensor, found.name);
    add_mapped_values(facts, found.tensor);
    for (const Field field : fields_of(MessageType::tensor)) {
      if (!Facts::is_payload(field) || !MessageView(found.tensor).has(field)) continue;
      const std::string values = facts.values_of(found.tensor, field);
      if (!values.empty()) facts.add(found.tensor, "payload", std::string(field.name()) + values);
    }
  }
  return facts;
}

/// Builds the same facts from a stream's events.
class FactsHandler final : public StreamHandler {
 public:
  Result<void> on_node(const NodeView& node) override { return on_message(node); }
  Result<void> on_function(const FunctionView& function) override { return on_message(function); }
  Result<void> on_end(const View& root, std::uint64_t /*size*/) override {
    return on_message(root);
  }
  Result<void> on_value_info(const ValueInfoView& value, ValueRole /*role*/) override {
    return on_message(value);
  }
  Result<void> on_message(const View& message) override {
    facts.add_structure(message);
    return {};
  }

  Result<void> on_chunk(const PayloadChunk& chunk) override {
    std::vector<std::string>& records = payloads_[chunk.tensor][chunk.field];
    if (chunk.offset == 0 && chunk.field == PayloadField::raw_data) records.clear();
    if (chunk.offset == 0) records.emplace_back();
    records.back().resize(chunk.offset);
    records.back() += as_text(chunk.bytes);
    return {};
  }

  Result<void> on_tensor(const StreamedTensor& streamed) override {
    const TensorView& tensor = streamed.tensor;
    facts.add_tensor(tensor, streamed.name);
    for (const auto& [field, records] : payloads_[tensor.offset()]) {
      const Field named = fields_of(MessageType::tensor)[static_cast<std::size_t>(field) - 1];
      const std::string values = decoded(records, field, widest_type(field)).value_or("");
      facts.add(tensor, "payload", std::string(named.name()) + values);
    }
    if (tensor.storage() != Storage::external) add_values(streamed);
    payloads_.erase(tensor.offset());
    return {};
  }

  Facts facts;

 private:
  static DataType widest_type(PayloadField field) {
    using enum DataType;
    for (const DataType type : {float32, float64, int32, int64, uint64}) {
      if (typed_field_of(type) == field) return type;
    }
    return undefined;
  }

  static Result<std::string> decoded(const std::vector<std::string>& records, PayloadField field,
                                     DataType type) {
    std::string values;
    PayloadDecoder decoder(type);
    for (const std::string_view record : records) {
      if (field == PayloadField::raw_data || field == PayloadField::string_data) {
        values += Facts::spelled(record);
        continue;
      }
      const Result<Bytes> bytes = decoder.decode(std::as_bytes(std::span(record)));
      if (!bytes) return bytes.error();
      values += as_text(*bytes);
    }
    return values.append(as_text(decoder.finish()));
  }

  void add_values(const StreamedTensor& streamed) {
    const TensorView& tensor = streamed.tensor;
    if (!streamed.payload) return facts.add(tensor, "values", "refused");
    const auto [field, offset] = *streamed.payload;
    const std::vector<std::string>& records = payloads_[tensor.offset()][field];
    facts.add(tensor, "values",
              field == PayloadField::raw_data
                  ? records.at(0)
                  : decoded(records, field, tensor.data_type()).value_or("refused"));
    if (offset) facts.add(tensor, "lies at", std::to_string(*offset));
  }

  std::map<std::uint64_t, std::map<PayloadField, std::vector<std::string>>> payloads_;
};

/// Gives the size of the next piece to push: at least one.
using Splitter = std::function<std::size_t()>;

/// Each piece is a copy that ends with its push.
inline Result<void> push_in_pieces(std::string_view bytes, StreamHandler& handler,
                                   const StreamOptions& options, const Splitter& next_size) {
  StreamReader reader(handler, options);
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, next_size());
    bytes.remove_prefix(piece.size());
    if (Result<void> pushed = reader.push(in_memory(piece).bytes); !pushed) return pushed;
  }
  return reader.finish();
}

/// A mapping sees at once that a file is cut, or zero at its end; a stream meets the damage before.
inline bool same_refusal(const Error& mapped, const Error& streamed) {
  if (mapped.code() == ErrorCode::truncated && streamed.code() != mapped.code()) return true;
  if (mapped.code() == ErrorCode::wrong_format && !streamed.offset()) return true;
  const auto kind = [](const Error& error) {
    return error.code() == ErrorCode::zero_padded ? ErrorCode::malformed : error.code();
  };
  return kind(mapped) == kind(streamed) && mapped.offset() == streamed.offset();
}

/// How the two readers differ on these plain bytes, whole or in those pieces. Empty if they agree.
inline std::string stream_disagreement(std::string_view bytes, const StreamOptions& options,
                                       const Splitter& next_size) {
  const auto verdict = [](const auto& result) {
    return result ? "sound" : result.error().message();
  };
  FactsHandler whole;
  FactsHandler split;
  const Result<void> streamed = push_in_pieces(bytes, whole, options, [&] { return bytes.size(); });
  const Result<void> in_pieces = push_in_pieces(bytes, split, options, next_size);
  if (verdict(streamed) != verdict(in_pieces) || whole.facts.lines != split.facts.lines) {
    return "the split matters: " + verdict(streamed) + " / " + verdict(in_pieces);
  }

  const Result<Document> mapped =
      Document::open(in_memory(bytes), options.message_type, options.open);
  if (!mapped || !streamed) {
    if (!mapped && !streamed && same_refusal(mapped.error(), streamed.error())) return {};
    return "mapped: " + verdict(mapped) + "; streamed: " + verdict(streamed);
  }
  Facts expected = mapped_facts(*mapped);
  const bool has_bad_numbers = mapped->damage().has_value();
  for (std::vector<std::string>* lines : {&expected.lines, &whole.facts.lines}) {
    std::erase_if(*lines, [&](const std::string& line) {
      return has_bad_numbers && line.find(" payload: ") != std::string::npos;
    });
    std::ranges::sort(*lines);
  }
  const auto [a, b] = std::ranges::mismatch(expected.lines, whole.facts.lines);
  if (a == expected.lines.end() && b == whole.facts.lines.end()) return {};
  return "mapped: " + (a != expected.lines.end() ? *a : "nothing") +
         "; streamed: " + (b != whole.facts.lines.end() ? *b : "nothing");
}

}  // namespace onnxmap::test
