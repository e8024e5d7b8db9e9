#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxmap/reflection.hpp"
#include "support/encode.hpp"

// Seeded random messages, and every legal way to encode one. It needs no libprotobuf, and a seed
// gives the same bytes on every machine.
namespace onnxmap::test {

/// What a message means, whatever its encoding: a scalar, or the values of the fields that are set.
struct Tree {
  bool operator==(const Tree&) const = default;

  std::uint32_t number = 0;  ///< Of the field that holds it.
  std::uint64_t bits = 0;    ///< A float's bit pattern, or an integer with its sign extended.
  std::string text{};
  std::vector<Tree> fields{};  ///< By rising number, and a list's elements in order.
};

/// What the library reads, without the unknown fields.
inline Tree tree_of(const MessageView& view) {
  Tree tree;
  for (const Field field : view.set_fields()) {
    const auto add = [&]<class T>(const T& value) {
      Tree& added = tree.fields.emplace_back();
      if constexpr (std::is_same_v<T, MessageView>) {
        added = tree_of(value);
      } else if constexpr (std::is_same_v<T, std::string_view>) {
        added.text = value;
      } else if constexpr (std::is_floating_point_v<T>) {
        using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
        added.bits = std::bit_cast<Bits>(value);
      } else {
        added.bits = static_cast<std::uint64_t>(value);
      }
      added.number = field.number();
    };
    view.visit(field, [&]<class T>(const T& value) {
      if constexpr (std::is_same_v<T, std::string_view> || !requires { value.begin(); }) {
        add(value);
      } else {
        for (const auto& element : value) add(element);
      }
    });
  }
  return tree;
}

/// The liberties that an encoder takes. With none, it writes what protobuf's own would.
struct Liberties {
  bool shuffle = false;    ///< Interleaves the fields in any order.
  bool split = false;      ///< Writes a singular message as several records, which merge.
  bool repack = false;     ///< Mixes packed runs, even empty ones, with single numbers.
  bool pad = false;        ///< Lengthens tags, lengths and numbers.
  bool overwrite = false;  ///< Writes earlier values and members of a oneof, which lose.
  bool unknown = false;    ///< Adds unknown fields, groups, wrong wire types and stray enum values.
};
inline constexpr Liberties every_liberty{true, true, true, true, true, true};

class RandomMessages {
 public:
  explicit RandomMessages(std::uint64_t seed) : random_(seed) {}

  /// Well-formed, but senseless, with `depth` levels of messages below it. A model has a graph.
  Tree make(MessageType type, int depth = 4) {
    Tree tree;
    bool chosen = false;
    for (const Field field : fields_of(type)) {
      const bool needed = type == MessageType::model && field.name() == "graph";
      const bool nests = field.message_type().has_value();
      if (!needed && (one_in(2) || (nests && depth <= 0))) continue;
      if (!field.oneof().empty() && std::exchange(chosen, true)) continue;
      // Now and then a list is long enough for the library to index it.
      const std::uint64_t most = !field.is_repeated() ? 1 : !nests && one_in(30) ? 300 : 3;
      for (std::uint64_t left = 1 + below(most); left != 0; --left) {
        tree.fields.push_back(make_value(field, depth));
      }
    }
    return tree;
  }

  /// Each call makes its choices afresh.
  std::string encode(const Tree& tree, MessageType type, const Liberties& liberties = {}) {
    liberties_ = liberties;
    std::string bytes;
    for (const std::string& record : records_of(tree, type)) bytes += record;
    return bytes;
  }

  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

 private:
  using Records = std::vector<std::string>;

  bool one_in(std::uint64_t odds) { return below(odds) == 0; }

  Tree make_value(Field field, int depth) {
    Tree value;
    const std::uint64_t shift = below(64);
    std::uint64_t bits = random_() >> shift;
    if (one_in(4)) bits = ~bits;
    switch (field.type()) {
      case FieldType::int32:
        value.bits = static_cast<std::uint64_t>(static_cast<std::int32_t>(bits));
        break;
      case FieldType::float32: value.bits = static_cast<std::uint32_t>(bits); break;
      case FieldType::enumeration: value.bits = below(field.enum_names().size()); break;
      case FieldType::string:
      case FieldType::bytes:
        value.text.resize(below(one_in(40) ? 1500 : 6));
        for (char& each : value.text) {
          each = static_cast<char>(field.type() == FieldType::bytes ? below(256) : 'a' + below(4));
        }
        break;
      case FieldType::message: value = make(child_of(field), depth - 1); break;
      default: value.bits = bits;
    }
    value.number = field.number();
    return value;
  }

  static MessageType child_of(Field field) { return field.message_type().value_or(MessageType{}); }

  static unsigned wire_type_of(Field field) {
    switch (field.type()) {
      case FieldType::float32: return 5;
      case FieldType::float64: return 1;
      case FieldType::string:
      case FieldType::bytes:
      case FieldType::message: return 2;
      default: return 0;
    }
  }

  std::string padded(std::uint64_t value, std::size_t widest) {
    return varint(value, liberties_.pad && one_in(3) ? 1 + below(widest) : 0);
  }

  std::string record(std::uint32_t number, unsigned wire_type, std::string_view body) {
    std::string out = padded(std::uint64_t{number} << 3U | wire_type, 5);
    if (wire_type == 2) out += padded(body.size(), 5);
    return out.append(body);
  }

  std::string scalar(Field field, const Tree& value) {
    switch (wire_type_of(field)) {
      case 1: return little_endian(value.bits);
      case 2: return value.text;
      case 5: return little_endian(static_cast<std::uint32_t>(value.bits));
      default: break;
    }
    const bool narrow = field.type() == FieldType::int32 && liberties_.pad && one_in(2);
    return padded(narrow ? value.bits & 0xFFFF'FFFFU : value.bits, 10);
  }

  void add_value(Records& out, Field field, const Tree& value) {
    if (!field.message_type()) {
      out.push_back(record(field.number(), wire_type_of(field), scalar(field, value)));
      return;
    }
    std::string piece;
    for (const std::string& inner : records_of(value, child_of(field))) {
      while (liberties_.split && !field.is_repeated() && one_in(4)) {
        out.push_back(record(field.number(), 2, std::exchange(piece, {})));
      }
      piece += inner;
    }
    out.push_back(record(field.number(), 2, piece));
  }

  void add_numbers(Records& out, Field field, const std::vector<const Tree*>& values) {
    for (std::size_t done = 0; done < values.size();) {
      if (liberties_.repack ? one_in(2) : !field.is_packed()) {
        add_value(out, field, *values[done++]);
        continue;
      }
      const std::size_t left = values.size() - done;
      const std::size_t end = done + (liberties_.repack ? below(left + 1) : left);
      std::string run;
      while (done < end) run += scalar(field, *values[done++]);
      out.push_back(record(field.number(), 2, run));
    }
  }

  /// Records that the field's true value, coming later, leaves no trace of.
  void add_losers(Records& out, Field field) {
    const bool merges = field.message_type().has_value();
    if (!merges || !field.oneof().empty()) add_value(out, field, make_value(field, 1));
    if (field.oneof().empty()) return;
    for (const Field rival : fields_of(field.owner())) {
      if (rival != field && !rival.oneof().empty()) add_value(out, rival, make_value(rival, 1));
    }
  }

  std::string unknown_record(MessageType type, int depth) {
    const std::span<const Field> fields = fields_of(type);
    const Field known = fields[below(fields.size())];
    const auto unused = static_cast<std::uint32_t>(100 + below(one_in(2) ? 100 : 536'870'812));
    switch (below(6)) {
      case 0: return record(unused, 0, padded(random_(), 10));
      case 1: return record(unused, 2, std::string(below(one_in(20) ? 1500 : 9), '\xFF'));
      case 2: return record(unused, 5, "1234");
      case 3:
        if (known.type() == FieldType::enumeration) return record(known.number(), 0, varint(99));
        return record(known.type() == FieldType::float64 ? unused : known.number(), 1, "12345678");
      default: break;
    }
    // What a group holds does not belong to the message around it.
    const std::uint32_t number = one_in(2) ? unused : known.number();
    Records inner;
    add_value(inner, known, make_value(known, 0));
    if (depth > 0) inner.push_back(unknown_record(type, depth - 1));
    std::string group = record(number, 3, "");
    for (const std::string& each : inner) group += each;
    return group + record(number, 4, "");
  }

  Records records_of(const Tree& tree, MessageType type) {
    std::vector<Records> queues;
    for (const Field field : fields_of(type)) {
      std::vector<const Tree*> values;
      for (const Tree& value : tree.fields) {
        if (value.number == field.number()) values.push_back(&value);
      }
      if (values.empty()) continue;
      Records& queue = queues.emplace_back();
      if (liberties_.overwrite && !field.is_repeated() && one_in(3)) add_losers(queue, field);
      if (field.is_repeated() && wire_type_of(field) != 2) {
        add_numbers(queue, field, values);
      } else {
        for (const Tree* value : values) add_value(queue, field, *value);
      }
    }
    while (liberties_.unknown && one_in(3)) queues.push_back({unknown_record(type, 2)});
    return interleaved(std::move(queues));
  }

  /// Keeps the order within each queue.
  Records interleaved(std::vector<Records> queues) {
    Records out;
    for (Records& queue : queues) std::ranges::reverse(queue);
    while (!queues.empty()) {
      const auto queue = queues.begin() +
                         static_cast<std::ptrdiff_t>(liberties_.shuffle ? below(queues.size()) : 0);
      out.push_back(std::move(queue->back()));
      queue->pop_back();
      if (queue->empty()) queues.erase(queue);
    }
    return out;
  }

  std::mt19937_64 random_;
  Liberties liberties_;
};

}  // namespace onnxmap::test
