#pragma once

#include "cpu/compiler.hpp"

// RapidJSON 1.1 adds to a null pointer to find that its stack has no room yet.
ONNXMAP_BEGIN_NULL_ARITHMETIC
#include <rapidjson/prettywriter.h>
#include <rapidjson/writer.h>
ONNXMAP_END_NULL_ARITHMETIC

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "onnxmap/escape.hpp"
#include "print/output.hpp"
#include "print/wording.hpp"

namespace onnxmap::printing {

/// An `Output`, as the stream that RapidJSON writes to.
struct JsonStream {
  using Ch = char;
  void Put(char character) const { out.put(character); }
  static void Flush() {}

  Output& out;
};

/// RapidJSON's encoders find this by the stream's namespace.
inline void PutUnsafe(JsonStream& stream, char character) { stream.Put(character); }

// Both write ASCII alone, so that no character of a model can steer a terminal.
using CompactWriter = rapidjson::Writer<JsonStream, rapidjson::UTF8<>, rapidjson::ASCII<>>;
using IndentedWriter = rapidjson::PrettyWriter<JsonStream, rapidjson::UTF8<>, rapidjson::ASCII<>>;

/// A RapidJSON writer that takes any value of a model.
template <class Writer>
class Json : public Writer {
 public:
  explicit Json(Output& out) : stream_{out} {
    restart();
    if constexpr (std::same_as<Writer, IndentedWriter>) {
      this->SetIndent(' ', 2);
      // RapidJSON 1.1 leaves this unset in a writer that was made without a stream.
      this->SetFormatOptions(rapidjson::kFormatDefault);
    }
  }
  Json(const Json&) = delete;
  Json& operator=(const Json&) = delete;
  ~Json() = default;

  /// Allows another top-level value.
  void restart() { this->Reset(stream_); }

  /// JSON cannot hold text that is not UTF-8, so that goes in its escaped form.
  void value(std::string_view text) { is_utf8(text) ? utf8(text) : utf8(escape(text)); }
  void value(const std::string& text) { value(std::string_view(text)); }
  void value(std::same_as<bool> auto flag) { this->Bool(flag); }
  void value(std::int32_t number) { this->Int(number); }
  void value(std::int64_t number) { this->Int64(number); }
  void value(std::uint64_t number) { this->Uint64(number); }

  /// What is not finite is a string, as in protobuf's JSON form.
  void value(std::floating_point auto number) {
    if (std::isnan(number)) return utf8("NaN");
    if (std::isinf(number)) return utf8(number < 0 ? "-Infinity" : "Infinity");
    const std::string text = real_text(number);
    this->RawValue(text.data(), text.size(), rapidjson::kNumberType);
  }

  template <class T>
  void value(const std::optional<T>& maybe) {
    if (maybe) return value(*maybe);
    this->Null();
  }
  template <class... T>
  void value(const std::variant<T...>& any) {
    std::visit([this](const auto& held) { this->value(held); }, any);
  }
  template <class T>
  void value(const std::vector<T>& values) {
    this->StartArray();
    for (const T& each : values) value(each);
    this->EndArray();
  }

  void key(std::string_view name) { utf8(name); }
  void member(std::string_view name, const auto& content) {
    key(name);
    value(content);
  }

  /// A member that is an array of objects, whose members `write` gives for each item.
  void objects(std::string_view name, const std::ranges::range auto& items, const auto& write) {
    key(name);
    this->StartArray();
    for (const auto& item : items) {
      this->StartObject();
      write(item);
      this->EndObject();
    }
    this->EndArray();
  }

 private:
  void utf8(std::string_view text) {
    if (text.size() > std::numeric_limits<rapidjson::SizeType>::max()) {
      stream_.out.fail({ErrorCode::unsupported, "a string of 4 GiB or more cannot go into JSON"});
      text = {};
    }
    this->String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
  }

  JsonStream stream_;
};

/// One JSON array of objects, each on a line of its own.
class JsonRows {
 public:
  explicit JsonRows(Output& out) : out_(out), json_(out) {}

  /// `write` gives the object's members.
  void add(const std::invocable<Json<CompactWriter>&> auto& write) {
    out_.write(std::exchange(empty_, false) ? "[\n" : ",\n");
    json_.restart();
    json_.StartObject();
    write(json_);
    json_.EndObject();
  }
  void close() { out_.write(empty_ ? "[]\n" : "\n]\n"); }

 private:
  Output& out_;
  Json<CompactWriter> json_;
  bool empty_ = true;
};

}  // namespace onnxmap::printing
