#include "views/identify.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "schema/element_types.hpp"
#include "schema/match.hpp"
#include "views/signatures.hpp"
#include "wire/record.hpp"

namespace onnxmap::detail {

namespace {

using namespace std::string_view_literals;

bool has_at(std::string_view start, std::size_t offset, std::string_view mark) noexcept {
  return start.size() >= offset && start.substr(offset).starts_with(mark);
}

// Binary formats. A short mark could be part of a model's own text, as ORTM is of a producer called
// "ORTModule", so each test also asks for something that a model cannot have there.

/// The mark follows the offset of the root table, which is small.
bool is_flatbuffer(std::string_view start, std::string_view mark) noexcept {
  return has_at(start, 2, "\0\0"sv) && has_at(start, 4, mark);
}

/// A length, and then JSON.
bool is_safetensors(std::string_view start) noexcept {
  if (!has_at(start, 4, "\0\0\0\0"sv) || start.size() < 10) return false;
  const std::string_view json = trimmed(start.substr(8));
  return json.size() < 2 ? start.size() == identifying_size
                         : json[0] == '{' && json.find_first_of("\"} \t\r\n") == 1;
}

/// The protocol, then one of the opcodes that a pickle of an object can open with.
bool is_pickle(std::string_view start) noexcept {
  return start.starts_with('\x80') && start.find_first_of("\2\3\4\5") == 1 &&
         start.find_first_of("\x95\x8A}](c", 2) == 2;
}

/// The header's sum is in octal, and counts its own field as spaces.
bool is_tar(std::string_view start) noexcept {
  constexpr std::size_t header_size = 512;
  constexpr std::size_t sum_begin = 148;
  constexpr std::size_t sum_end = 156;
  if (start.size() < header_size || !has_at(start, 257, "ustar")) return false;
  unsigned sum = 0;
  for (std::size_t i = 0; i < header_size; ++i) {
    sum += i >= sum_begin && i < sum_end ? unsigned{' '} : static_cast<unsigned char>(start[i]);
  }
  unsigned stated = 0;
  std::from_chars(&start[sum_begin], &start[sum_end], stated, 8);
  return stated == sum;
}

std::string_view binary_format(Bytes bytes) noexcept {
  const std::string_view start = as_text(bytes);
  const Compression compression = compression_of(bytes);
  struct Signature {
    bool matches;
    std::string_view verdict;
  };
  const Signature signatures[] = {
      {is_tar(start), "a tar archive; unpack it first"},
      {compression == Compression::gzip, "compressed with gzip; decompress it first"},
      {compression == Compression::zstd, "compressed with zstd; decompress it first"},
      {compression == Compression::xz, "compressed with xz; decompress it first"},
      {compression == Compression::bzip2, "compressed with bzip2; decompress it first"},
      {start.starts_with("PK\3\4"),
       "a zip archive, as PyTorch's .pt, .npz and .keras files are; unpack it, or export the model "
       "to ONNX"},
      {start.starts_with("7z\xBC\xAF\x27\x1C"), "a 7z archive; unpack it first"},
      {start.starts_with("Rar!\x1A\x07"), "a RAR archive; unpack it first"},
      {start.starts_with("\x04\x22\x4D\x18"), "compressed with lz4; decompress it first"},
      {start.starts_with("\0\5\x16\7\0\2\0\0"sv),
       "a companion that macOS makes for a file's attributes; open the one without '._' in front"},
      {is_pickle(start), "a Python pickle, such as a PyTorch checkpoint; export the model to ONNX"},
      {is_flatbuffer(start, "ORTM"),
       "an ONNX Runtime .ort model; use the .onnx file that it was made from"},
      {is_flatbuffer(start, "TFL3"), "a TensorFlow Lite model; convert it to ONNX"},
      {is_safetensors(start),
       "a safetensors file, which holds weights but no graph; export the model to ONNX"},
      {start.starts_with("GGUF"), "a GGUF model; look for an ONNX export of it"},
      {start.starts_with("\x89HDF\r\n\x1A\n"),
       "an HDF5 file, such as a Keras model; convert it to ONNX"},
      {start.starts_with("\x89PNG\r\n") || start.starts_with("\xFF\xD8\xFF\xE0") ||
           start.starts_with("\xFF\xD8\xFF\xE1"),
       "a picture; check the name"},
      {start.starts_with("%PDF-"), "a PDF document; check the name"},
      {start.starts_with("\177ELF"), "a program or a compiled library; check the name"},
      {start.starts_with("\x93NUMPY"), "a NumPy .npy array; read it with numpy.load"},
  };
  const auto* found = std::ranges::find_if(signatures, &Signature::matches);
  return found != std::end(signatures) ? found->verdict : "";
}

// Text.

bool is_text(std::string_view start) noexcept {
  return std::ranges::all_of(start, [](unsigned char each) {
    return each >= ' ' || each == '\n' || each == '\r' || each == '\t';
  });
}

/// Without a byte order mark, white space and comment lines.
std::string_view first_words(std::string_view text) noexcept {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = trimmed(text);
  while (text.starts_with('#')) {
    text = trimmed(text.substr(std::min(text.find('\n'), text.size())));
  }
  return text;
}

std::string_view text_format(std::string_view start) {
  const std::string text = lower_case(first_words(start));
  const auto holds = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (text.starts_with("ir_version:")) {
    return "a model in protobuf's text form; convert it with onnx.load and onnx.save";
  }
  if (text.starts_with('{')) {
    return holds("\"ir_version\"") || holds("\"irversion\"")
               ? "a model in ONNX's JSON form; convert it with onnx.load and onnx.save"
               : "JSON, perhaps a server's error message; check the address and download it again";
  }
  if (!text.starts_with('<')) return {};
  if (trimmed(std::string_view(text).substr(1)).starts_with("ir_version")) {
    return "a model in ONNX's text syntax; convert it with onnx.load and onnx.save";
  }
  if (holds("<html") || text.starts_with("<!doctype")) {
    return "an HTML page, probably an error or a login form; download the raw file again";
  }
  if (holds("<net ")) return "an OpenVINO model; use the .onnx file that it was made from";
  if (!text.starts_with("<?xml")) return {};
  return "XML, perhaps a server's error message; check the address and download it again";
}

/// The text, if it is UTF-16 with nothing but ASCII at its start, as PowerShell's `>` writes it.
std::string narrowed_utf16(std::string_view start) {
  const bool is_marked = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  const std::size_t high = start.starts_with("\xFE\xFF") || start.starts_with('\0') ? 0 : 1;
  std::string text;
  for (std::size_t at = is_marked ? 2 : 0; at + 1 < start.size() && start[at + high] == 0;
       at += 2) {
    text += start[at + 1 - high];
  }
  return text.size() >= (is_marked ? 1 : 8) && is_text(text) ? text : "";
}

/// Bare tensor data has no signature, so only the names that exporters give it can tell.
bool is_named_as_data(std::string_view file) noexcept {
  const std::string_view name = file.substr(file.find_last_of("/\\") + 1);
  const auto ends_with = [&](std::string_view end) { return name.ends_with(end); };
  return std::ranges::any_of(
             std::array{".data"sv, "_data"sv, ".bin"sv, ".weights"sv, ".weight"sv, ".bias"sv},
             ends_with) ||
         name.starts_with("onnx__") || name.find(".onnx_data_") != std::string_view::npos;
}

std::string explain_lfs_pointer(std::string_view text) {
  constexpr std::string_view key = "\nsize ";
  std::uint64_t size = 0;
  if (const std::size_t at = text.find(key); at != std::string_view::npos) {
    std::from_chars(text.data() + at + key.size(), text.data() + text.size(), size);
  }
  return concat("this is a Git LFS pointer, not the ", size != 0 ? concat(size, "-byte ") : "",
                "file that it stands for; run 'git lfs pull'");
}

// Other protobuf messages.

/// Reads a record's head and moves past it, into the payload if it has one.
bool take_head(Bytes& rest, wire::Head& head) noexcept {
  const std::byte* const end = rest.data() + rest.size();
  if (wire::read_head(rest.data(), end, head) != wire::Fault::none) return false;
  rest = {head.body, end};
  return true;
}

/// Whether the next record is a delimited one, with a number from `least` to `most`.
bool enter_field(Bytes& rest, std::uint32_t least, std::uint32_t most, wire::Head& head) noexcept {
  return take_head(rest, head) && head.type == WireType::delimited && head.value != 0 &&
         head.number >= least && head.number <= most;
}

/// A first node that starts with two strings: its name and operator, or its inputs and outputs.
bool starts_as_a_bare_graph(Bytes rest) noexcept {
  wire::Head head;
  if (!enter_field(rest, 1, 1, head)) return false;  // The node.
  if (!enter_field(rest, 1, 1, head)) return false;  // Its first string.
  if (head.value > rest.size() || !is_text(as_text(rest.first(held_size(head.value)))))
    return false;
  rest = rest.subspan(held_size(head.value));
  return enter_field(rest, 1, 2, head);
}

/// Version 1, then a message where a model has its producer's name.
bool starts_as_a_saved_model(Bytes rest) noexcept {
  if (!as_text(rest).starts_with("\x08\x01")) return false;
  rest = rest.subspan(2);
  wire::Head head;
  return enter_field(rest, 2, 2, head) && enter_field(rest, 1, 2, head);
}

/// Perhaps a name, then a kind of element, then a message in the field for that kind.
bool starts_as_a_container(Bytes rest) noexcept {
  wire::Head head;
  if (!take_head(rest, head)) return false;
  if (head.number == 1 && head.type == WireType::delimited && head.value <= rest.size()) {
    rest = rest.subspan(held_size(head.value));
    if (!take_head(rest, head)) return false;
  }
  if (head.number != 2 || head.type != WireType::varint || head.value < 1 || head.value > 5) {
    return false;
  }
  const auto list = static_cast<std::uint32_t>(head.value + 2);
  if (!enter_field(rest, list, list, head)) return false;
  // A tensor has nothing but numbers there: a segment, or a packed list.
  rest = rest.first(held_size(std::min<std::uint64_t>(head.value, rest.size())));
  while (take_head(rest, head)) {
    if (head.type == WireType::delimited) return true;
  }
  return false;
}

std::string_view other_message(Bytes start) noexcept {
  if (starts_as_a_container(start)) {
    return "a sequence or an optional value, such as a test input; open it as a SequenceProto or "
           "an OptionalProto";
  }
  if (starts_as_a_tensor(start)) {
    return "a single tensor, such as a test input; open it as a TensorProto";
  }
  if (starts_as_a_bare_graph(start)) {
    return "a TensorFlow GraphDef, or some other bare graph; convert it to an ONNX model";
  }
  return starts_as_a_saved_model(start) ? "a TensorFlow SavedModel; convert it to ONNX" : "";
}

/// An IR version, then a string or a message. A tensor has its type after its dimensions.
bool starts_as_a_model(Bytes rest, MessageType wanted) noexcept {
  wire::Head head;
  if (!take_head(rest, head) || head.number != 1 || head.type != WireType::varint) return false;
  const bool fits = wanted != MessageType::tensor && schema::field_of(wanted, head) != nullptr;
  return !fits && enter_field(rest, 2, 8, head);
}

bool starts_with_a_field_of(MessageType type, Bytes start) noexcept {
  wire::Head head;
  return take_head(start, head) && schema::field_of(type, head) != nullptr;
}

}  // namespace

bool starts_as_a_tensor(Bytes start) noexcept {
  Bytes rest = start.first(std::min(start.size(), identifying_size));
  const schema::ElementSpec* type = nullptr;
  for (wire::Head head; take_head(rest, head);) {
    const FieldSpec* field = schema::field_of(MessageType::tensor, head);
    if (field == nullptr) return false;
    if (field->name == "data_type") {
      type = schema::find_element_spec(static_cast<DataType>(head.value));
    } else if (field->name != "dims") {
      const bool holds_values = field->label == Label::packed || field->name == "string_data";
      if (type == nullptr || (holds_values && field->name != type->typed_field)) return false;
    }
    if (head.type != WireType::delimited) continue;
    rest = rest.subspan(held_size(std::min<std::uint64_t>(head.value, rest.size())));
  }
  return type != nullptr && rest.size() < wire::max_head_size;
}

Appearance appearance_of(Bytes start) {
  start = start.first(std::min(start.size(), identifying_size));
  const std::string_view text = as_text(start);
  // Two bytes come by chance, so gzip must also name its one method.
  const bool by_chance = compression_of(start) == Compression::gzip && !has_at(text, 2, "\x08");
  if (!by_chance && !binary_format(start).empty()) return Appearance::known_format;
  if (!text.empty() && is_text(text)) {
    return text_format(text).empty() ? Appearance::unknown : Appearance::known_format;
  }
  return starts_with_a_field_of(MessageType::model, start) ? Appearance::maybe_a_model
                                                           : Appearance::unknown;
}

std::optional<Error> identify(Bytes start, MessageType wanted, const std::string& file) {
  start = start.first(std::min(start.size(), identifying_size));
  const std::string_view text = as_text(start);
  if (text.empty()) {
    return Error(ErrorCode::empty_file, "the file is empty; download or export it again", {file});
  }
  const bool is_data = wanted == MessageType::model && is_named_as_data(file) &&
                       !starts_as_a_model(start, MessageType::tensor);
  if (!is_data && text.find_first_not_of('\0') == std::string_view::npos) {
    return Error(ErrorCode::zero_padded,
                 "the file has zeros in place of its content; download or copy it again", {file});
  }
  if (starts_as_an_lfs_pointer(start)) {
    return Error(ErrorCode::lfs_pointer, explain_lfs_pointer(text), {file});
  }

  std::string verdict(binary_format(start));
  if (verdict.empty() && wanted == MessageType::model) verdict = other_message(start);
  if (verdict.empty() && wanted != MessageType::model && starts_as_a_model(start, wanted)) {
    verdict = "a whole model; open it as one";
  }
  if (const std::string narrow = narrowed_utf16(text); verdict.empty() && !narrow.empty()) {
    const std::string_view format = text_format(narrow);
    verdict =
        format.empty() ? "UTF-16 text; check where it came from" : concat("UTF-16 text: ", format);
  }
  if (verdict.empty() && is_text(text)) {
    verdict = text_format(text);
    // A few bytes of anything can pass for text.
    const bool plain = text.size() >= 8 && is_utf8(text);
    if (verdict.empty() && plain && !starts_with_a_field_of(wanted, start)) {
      const std::string_view words = trimmed(text);
      verdict =
          concat("text that starts ",
                 quote(words.substr(0, std::min<std::size_t>(words.find_first_of("\r\n"), 60))),
                 "; check where it came from");
    }
  }
  if (verdict.empty() && is_data) {
    verdict = "probably a model's data file, by its name; open the .onnx file that uses it";
  }
  if (verdict.empty()) return std::nullopt;
  const std::string_view expected = wanted == MessageType::model ? "model" : spec_of(wanted).name;
  return Error(ErrorCode::wrong_format,
               concat("this is not a binary ONNX ", expected, ": it is ", verdict), {file});
}

}  // namespace onnxmap::detail
