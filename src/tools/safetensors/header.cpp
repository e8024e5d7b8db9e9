#include "safetensors/header.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <system_error>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/escape.hpp"
#include "safetensors/json_reader.hpp"
#include "schema/foreign_names.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::safetensors {

namespace {

using detail::concat;
using detail::quote;

/// Takes RapidJSON's events. It passes over a tensor's unknown keys, as the reference does, and
/// refuses all else that the format has no place for.
class HeaderBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, HeaderBuilder> {
 public:
  bool StartObject() {
    if (next_ == Next::unknown) return enter_unknown();
    if (next_ == Next::header) return expect(Next::name);
    if (next_ == Next::entry) return expect(Next::field);
    return next_ == Next::metadata ? expect(Next::metadata_key) : Default();
  }

  bool EndObject(rapidjson::SizeType /*members*/) {
    if (next_ == Next::unknown) return leave_unknown();
    if (next_ != Next::field) return expect(Next::name);
    for (std::size_t field = 0; field < field_names.size(); ++field) {
      if (!seen_[field]) return refuse_entry(concat("it has no ", field_names[field]));
    }
    if (entry().offsets.size() != 2) return refuse_entry("its data_offsets must be two numbers");
    return expect(Next::name);
  }

  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view key(text, size);
    if (!is_utf8(key)) return refuse(concat("the key ", quote(key), " is not UTF-8"));
    if (next_ == Next::unknown) return true;
    if (next_ == Next::field) return take_field(key);
    if (next_ == Next::metadata_key) {
      header_.metadata.emplace_back(key, "");
      return expect(Next::metadata_value);
    }
    if (key == "__metadata__") {
      return std::exchange(has_metadata_, true) ? refuse("__metadata__ occurs twice")
                                                : expect(Next::metadata);
    }
    header_.tensors.push_back({.name = std::string(key)});
    seen_ = {};
    return expect(Next::entry);
  }

  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view value(text, size);
    if (next_ == Next::dtype) return take_type(value);
    if (next_ != Next::metadata_value || !is_utf8(value)) return Default();
    header_.metadata.back().second = value;
    return expect(Next::metadata_key);
  }

  bool StartArray() {
    if (next_ == Next::unknown) return enter_unknown();
    return next_ == Next::list ? expect(Next::number) : Default();
  }
  bool EndArray(rapidjson::SizeType /*elements*/) {
    return next_ == Next::unknown ? leave_unknown() : expect(Next::field);
  }

  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    std::uint64_t number = 0;
    const auto [end, failure] = std::from_chars(text, text + size, number);
    const bool is_whole = failure == std::errc() && end == text + size;
    if (next_ != Next::number || !is_whole || number > detail::largest_size) return Default();
    (field_ == "shape" ? entry().shape : entry().offsets).push_back(number);
    return true;
  }

  bool Null() { return next_ == Next::metadata ? expect(Next::name) : Default(); }

  /// A value of the wrong kind, or of an unknown key.
  bool Default() {
    switch (next_) {
      case Next::unknown: return unknown_depth_ != 0 || expect(Next::field);
      case Next::entry: return refuse_entry("it must be an object");
      case Next::dtype: return refuse_entry("its dtype must be a string");
      case Next::list:
      case Next::number:
        return refuse_entry(concat("its ", field_, " must be a list of whole numbers below 2^63"));
      case Next::header: return refuse("it must be an object");
      default: return refuse("__metadata__ must be an object of UTF-8 strings");
    }
  }

  const std::optional<Error>& refusal() const noexcept { return refusal_; }
  Header header() && { return std::move(header_); }

 private:
  enum class Next : std::uint8_t {
    header,
    name,
    entry,
    field,
    dtype,
    list,
    number,
    unknown,
    metadata,
    metadata_key,
    metadata_value,
  };
  static constexpr std::array<std::string_view, 3> field_names{"dtype", "shape", "data_offsets"};

  Entry& entry() { return header_.tensors.back(); }

  bool expect(Next next) {
    next_ = next;
    return true;
  }

  /// The limit bounds the reader's recursion.
  bool enter_unknown() {
    constexpr unsigned deepest = 128;
    return ++unknown_depth_ <= deepest || refuse_entry("it is nested too deeply");
  }
  bool leave_unknown() { return --unknown_depth_ != 0 || expect(Next::field); }

  bool take_field(std::string_view key) {
    const auto field =
        static_cast<std::size_t>(std::ranges::find(field_names, key) - field_names.begin());
    if (field == field_names.size()) return expect(Next::unknown);
    if (std::exchange(seen_[field], true)) return refuse_entry(concat(key, " occurs twice"));
    field_ = field_names[field];
    return expect(key == "dtype" ? Next::dtype : Next::list);
  }

  bool take_type(std::string_view name) {
    const auto known =
        std::ranges::find(schema::foreign_names, name, &schema::ForeignNames::safetensors);
    if (name.empty() || known == schema::foreign_names.end()) {
      return refuse_entry(concat("its dtype ", quote(name), " is unknown"),
                          ErrorCode::unknown_data_type);
    }
    entry().type = known->type;
    return expect(Next::field);
  }

  bool refuse(std::string_view reason, ErrorCode code = ErrorCode::malformed) {
    refusal_.emplace(code, concat("bad safetensors header: ", reason));
    return false;
  }
  bool refuse_entry(std::string_view reason, ErrorCode code = ErrorCode::malformed) {
    return refuse(concat("tensor ", quote(entry().name), ": ", reason), code);
  }

  Header header_;
  Next next_ = Next::header;
  std::string_view field_;
  std::array<bool, field_names.size()> seen_{};
  unsigned unknown_depth_ = 0;
  bool has_metadata_ = false;
  std::optional<Error> refusal_;
};

/// Holds the text to the format's grammar. Each entry then has a known type and two offsets.
Result<Header> parse_header(std::string_view json) {
  HeaderBuilder builder;
  rapidjson::MemoryStream stream(json.data(), json.size());
  const rapidjson::ParseResult parsed =
      rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, builder);
  if (const std::optional<Error>& refusal = builder.refusal()) return *refusal;
  // The reader takes a NUL for the end.
  if (!parsed.IsError() && stream.Tell() == json.size()) return std::move(builder).header();
  const bool is_nul = !parsed.IsError();
  return Error(ErrorCode::malformed,
               concat("bad safetensors header: it is not JSON at its byte ",
                      is_nul ? stream.Tell() : parsed.Offset(), ". ",
                      is_nul ? "It holds a NUL." : rapidjson::GetParseError_En(parsed.Code())));
}

Error entry_error(const Entry& entry, ErrorCode code, std::string_view reason) {
  return {code, concat("tensor ", quote(entry.name), ": ", reason)};
}

Result<std::uint64_t> size_of(const Entry& entry) {
  const std::optional<std::uint64_t> count = detail::product_of(entry.shape);
  const unsigned bits = bit_width(entry.type);
  const std::optional<std::uint64_t> size =
      count ? detail::packed_size(*count, bits) : std::nullopt;
  if (!count || !size)
    return entry_error(entry, ErrorCode::bad_shape, "its shape overflows 63 bits");
  if (*count % 8 * bits % 8 == 0) return *size;
  return entry_error(entry, ErrorCode::bad_shape, "its elements do not fill whole bytes");
}

Result<void> require_unique_names(const Header& header) {
  std::vector<std::string_view> names;
  names.reserve(header.tensors.size());
  for (const Entry& entry : header.tensors) names.emplace_back(entry.name);
  std::ranges::sort(names);
  const auto repeated = std::ranges::adjacent_find(names);
  if (repeated == names.end()) return {};
  return Error(ErrorCode::malformed,
               concat("bad safetensors header: the name ", quote(*repeated), " occurs twice"));
}

}  // namespace

Result<Header> read_header(std::string_view json, std::uint64_t data_size) {
  ONNXMAP_TRY_SET(Header header, parse_header(json));
  ONNXMAP_TRY(require_unique_names(header));
  std::ranges::sort(header.tensors, [](const Entry& a, const Entry& b) {
    return a.offsets != b.offsets ? a.offsets < b.offsets : a.name < b.name;
  });
  std::uint64_t covered = 0;
  for (const Entry& entry : header.tensors) {
    const std::uint64_t begin = entry.offsets[0];
    const std::uint64_t end = entry.offsets[1];
    ONNXMAP_TRY_SET(const std::uint64_t size, size_of(entry));
    if (end < begin || end - begin != size) {
      return entry_error(entry, ErrorCode::size_mismatch,
                         concat("its shape needs ", size, " bytes, but its data_offsets are [",
                                begin, ", ", end, "]"));
    }
    if (begin != covered) {
      return entry_error(entry, ErrorCode::malformed,
                         concat(begin < covered ? "it overlaps another" : "a gap comes before it",
                                ": its data starts at ", begin, ", not at ", covered));
    }
    covered = end;
  }
  if (covered == data_size) return header;
  const bool is_cut = covered > data_size;
  return Error(is_cut ? ErrorCode::truncated : ErrorCode::malformed,
               concat("the header describes ", covered, " bytes of data, but ", data_size,
                      " follow it", is_cut ? "; download or copy the file again" : ""));
}

}  // namespace onnxmap::safetensors
