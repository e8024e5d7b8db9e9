#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace onnxmap::write {

/// The lines of protobuf's text format, for `dump` and for `DebugString`. `Out` has `write` for
/// text, `put` for a character, and `failed`.
template <class Out>
class TextPrinter {
 public:
  explicit TextPrinter(Out& out, bool one_line = false) : out_(out), one_line_(one_line) {}

  void line(std::string_view first, std::string_view second = {}, std::string_view third = {}) {
    start(first);
    out_.write(second);
    out_.write(third);
    end();
  }
  void open(std::string_view name) {
    line(name, " {");
    ++depth_;
  }
  void close() {
    --depth_;
    line("}");
  }

  void value(std::string_view name, std::string_view spelled) { line(name, ": ", spelled); }
  void integer(std::string_view name, std::integral auto number,
               std::span<const std::string_view> enum_names = {}) {
    const auto place = static_cast<std::uint64_t>(number);
    if (place < enum_names.size()) return value(name, enum_names[static_cast<std::size_t>(place)]);
    value(name, std::to_string(number));
  }
  void text(std::string_view name, std::string_view bytes, bool keeps_utf8) {
    start(name);
    out_.write(": \"");
    for (const char character : bytes) {
      if (out_.failed()) return;
      put_escaped(character, keeps_utf8);
    }
    out_.put('"');
    end();
  }

 private:
  void start(std::string_view first) {
    for (std::size_t level = 0; level < depth_ && !one_line_; ++level) out_.write("  ");
    out_.write(first);
  }
  void end() { out_.put(one_line_ ? ' ' : '\n'); }

  void put_escaped(char character, bool keeps_utf8) {
    switch (character) {
      case '\n': return out_.write("\\n");
      case '\r': return out_.write("\\r");
      case '\t': return out_.write("\\t");
      case '"': return out_.write("\\\"");
      case '\'': return out_.write("\\'");
      case '\\': return out_.write("\\\\");
      default: break;
    }
    const auto byte = static_cast<unsigned char>(character);
    if ((byte >= 0x20 && byte < 0x7F) || (keeps_utf8 && byte >= 0x80)) return out_.put(character);
    out_.put('\\');
    for (const unsigned shift : {6U, 3U, 0U}) {
      out_.put(static_cast<char>('0' + (byte >> shift & 7U)));
    }
  }

  Out& out_;
  bool one_line_;
  std::size_t depth_ = 0;
};

}  // namespace onnxmap::write
