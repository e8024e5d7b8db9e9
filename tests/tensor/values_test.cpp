#include <algorithm>
#include <cmath>
#include <cstring>

#include "tensor/small_floats.hpp"
#include "tensors.hpp"

namespace onnxmap::test {
namespace {

using enum DataType;

/// Turns values of this machine into little-endian ones, or back.
std::string swapped(std::string bytes, std::ptrdiff_t size) {
  if (std::endian::native == std::endian::little) return bytes;
  for (auto at = bytes.begin(); at != bytes.end(); at += size) std::reverse(at, at + size);
  return bytes;
}

template <class T>
void append_elements(const TensorView& tensor, std::string& out) {
  if (tensor.data_type() != data_type_of<T>) return;
  for (const T element : *tensor.elements<T>()) {
    out.append(reinterpret_cast<const char*>(&element), sizeof element);
  }
  const bool is_complex = tensor.data_type() == complex64 || tensor.data_type() == complex128;
  out = swapped(out, sizeof(T) / (is_complex ? 2 : 1));
}

template <class... T>
std::string elements_among(const TensorView& tensor) {
  std::string out;
  (append_elements<T>(tensor, out), ...);
  return out;
}

std::string elements_of(const TensorView& tensor) {
  return elements_among<float, double, bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                        std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, Float16,
                        BFloat16, Float8E4M3FN, Float8E4M3FNUZ, Float8E5M2, Float8E5M2FNUZ,
                        Float8E8M0, Float6E2M3, Float6E3M2, Float4E2M1, Int4, UInt4, Int2, UInt2,
                        Complex64, Complex128>(tensor);
}

/// Equal bits, except that any NaN equals any other.
template <class T>
void expect_converts(const TensorView& tensor, const std::string& little_endian) {
  const std::string expected = swapped(little_endian, sizeof(T));
  std::vector<T> values(tensor.element_count().value());
  ASSERT_EQ(outcome(tensor.convert(std::span(values))), "ok");
  ASSERT_EQ(values.size() * sizeof(T), expected.size());
  const std::string_view found = as_text(std::as_bytes(std::span(values)));
  if (found == expected) return;
  for (std::size_t i = 0; i < values.size(); ++i) {
    T want{};
    std::memcpy(&want, expected.data() + i * sizeof(T), sizeof(T));
    const bool same = values[i] == want && std::signbit(values[i]) == std::signbit(want);
    ASSERT_TRUE(same || (std::isnan(values[i]) && std::isnan(want))) << "element " << i;
  }
}

void expect_values(const TensorView& tensor, bool in_place) {
  const DataType type = tensor.data_type();
  EXPECT_TRUE(copied(tensor) == fixture(type, "bytes"));
  const std::string memory = fixture(type, "memory");
  std::string unpacked(memory.size(), '\xAA');
  EXPECT_TRUE(tensor.unpack_bytes(writable(unpacked)) && unpacked == memory);
  ASSERT_EQ(outcome(tensor.bytes()), in_place ? "ok" : "!not_in_place");
  EXPECT_TRUE(!in_place || elements_of(tensor) == memory);
  if (type == complex64 || type == complex128) return;
  expect_converts<float>(tensor, fixture(type, "float"));
  expect_converts<double>(tensor, fixture(type, "double"));
  if (type == boolean || (name_of(type).find("INT") != std::string::npos && type != uint64)) {
    expect_converts<std::int64_t>(tensor, fixture(type, "int64"));
  }
}

TEST(Values, EveryTypeInEveryInlineFormAtEveryAlignment) {
  for (const DataType type : fixed_width_types()) {
    for (const std::string form : {"raw", "packed", "split", "unpacked"}) {
      const bool fixed =
          type == float32 || type == float64 || type == complex64 || type == complex128;
      for (unsigned shift = 0; shift < std::max(2U, bit_width(type) / 8); ++shift) {
        SCOPED_TRACE(std::string(name_of(type)) + " " + form + " +" + std::to_string(shift));
        const TensorDocument document =
            open_tensor(bytes_field(12, std::string(shift, ' ')) + fixture(type, form));
        expect_values(document.view(), form == "raw" || (form == "packed" && fixed));
      }
    }
  }
}

TEST(Values, EveryTypeInADataFileAtEveryAlignment) {
  const TempFolder folder;
  for (const DataType type : fixed_width_types()) {
    for (unsigned shift = 0; shift < std::max(2U, bit_width(type) / 8); ++shift) {
      SCOPED_TRACE(std::string(name_of(type)) + " +" + std::to_string(shift));
      folder.write("d", std::string(shift, ' ') + fixture(type, "bytes") + "more");
      const std::string keys =
          external_keys({{"location", "d"}, {"offset", std::to_string(shift)}});
      const TensorDocument document =
          open_tensor(fixture(type, "packed") + keys, {.external = {.base_folder = folder.path()}});
      expect_values(document.view(), true);
    }
  }
}

TEST(Values, Float16IsTheSameOnEveryPath) {
  const std::string halves = fixture(float16, "bytes");
  const std::byte* const in = std::as_bytes(std::span(halves)).data();
  std::vector<float> fast(halves.size() / 2);
  std::vector<float> portable(fast.size());
  detail::widen_floats(float16, in, fast);
  detail::widen_float16_portably(in, portable);
  EXPECT_TRUE(as_text(std::as_bytes(std::span(fast))) ==
              as_text(std::as_bytes(std::span(portable))));
  EXPECT_EQ(Float16{0xC100}.value(), -2.5F);
  EXPECT_EQ(Float8E4M3FN{0x7E}.value(), 448.0F);
}

TEST(Values, EdgeCasesGiveTheirBytesOrTheirError) {
  const std::int64_t huge = std::int64_t{1} << 62U;
  const std::string four = "abcd";
  const Keys cases = {
      {head(float32, {}) + bytes_field(9, four), four},
      {head(float32, {}) + bytes_field(4, "") + bytes_field(4, four), four},
      {head(float32, {2, 0}), ""},
      {head(int64, {huge, huge, 0}) + bytes_field(7, ""), ""},
      {head(uint8, {}) + int_field(5, 300), ","},
      {head(boolean, {3}) + bytes_field(5, varint(256) + varint(0) + varint(2)), {1, 0, 1}},
      {head(boolean, {1}) + bytes_field(9, "\xFF"), "\xFF"},
      {head(uint8, {1}) + float_field(5, 1) + int_field(5, 'a'), "a"},
      {head(float32, {1}) + bytes_field(4, four) + bytes_field(9, ""), "!size_mismatch"},
      {head(float32, {2}) + bytes_field(4, four), "!size_mismatch"},
      {head(float32, {1}) + float_field(4, 1) + float_field(4, 1), "!size_mismatch"},
      {head(int8, {0}) + int_field(5, 1), "!size_mismatch"},
      {head(int8, {2}) + int_field(5, 300), "!size_mismatch"},
      {head(int8, {2}) + bytes_field(5, "abc"), "!size_mismatch"},
      {head(int8, {huge}) + bytes_field(5, "abc"), "!size_mismatch"},
      {head(float6e2m3, {3}) + bytes_field(5, "1234"), "!size_mismatch"},
      {head(int8, {2}) + bytes_field(5, "a\x80") + bytes_field(5, "b"), "!malformed"},
      {head(int8, {1}) + bytes_field(5, varint(1, 11)), "!malformed"},
      {head(float32, {-1, 0}), "!bad_shape"},
      {head(float32, {huge, 4}) + bytes_field(9, ""), "!bad_shape"},
      {head(float32, {huge}) + bytes_field(9, ""), "!bad_shape"},
      {head(uint8, {4}) + bytes_field(3, int_field(2, 5)), "!bad_segment"},
      {head(undefined, {}), "!unknown_data_type"},
      {int_field(2, 99) + bytes_field(8, "t") + bytes_field(9, "a"), "!unknown_data_type"},
      {head(string, {0}) + bytes_field(9, ""), "!type_mismatch"},
  };
  for (const auto& [bytes, expected] : cases) {
    const TensorDocument document = open_tensor(bytes);
    EXPECT_EQ(copied(document.view()), expected) << escape(bytes);
    EXPECT_EQ(document.damage().has_value(), expected == "!malformed") << escape(bytes);
  }
}

TEST(Values, TypedAccessChecksTypeAlignmentAndBuffer) {
  const bool little = std::endian::native == std::endian::little;
  const std::string one = head(int32, {1}) + bytes_field(9, little_endian(7U));
  const TensorDocument odd = open_tensor(one);
  const TensorDocument aligned = open_tensor(bytes_field(12, " ") + one);
  EXPECT_EQ(outcome(odd.view().span<std::int32_t>()), little ? "!misaligned" : "!unsupported");
  const auto span = aligned.view().span<std::int32_t>();
  EXPECT_TRUE(little ? span.value()[0] == 7 : !span);
  EXPECT_EQ(outcome(odd.view().elements<float>()), "!type_mismatch");

  std::array<std::int16_t, 1> narrow{};
  std::array<std::uint64_t, 1> no_sign{};
  std::array<float, 2> two{};
  EXPECT_EQ(outcome(odd.view().convert<std::int16_t>(narrow)), "!type_mismatch");
  EXPECT_EQ(outcome(odd.view().convert<std::uint64_t>(no_sign)), "!type_mismatch");
  EXPECT_EQ(outcome(odd.view().convert<float>(two)), "!invalid_argument");
  EXPECT_EQ(outcome(odd.view().copy_bytes({})), "!invalid_argument");
  EXPECT_EQ(outcome(odd.view().file_range()), "!unsupported");
  EXPECT_EQ(outcome(TensorView().bytes()), "!unknown_data_type");
  EXPECT_EQ(TensorView().bytes().error().reason(), "there is no such tensor");
}

TEST(Values, StringsAreCheckedAgainstTheShape) {
  const std::string data = bytes_field(6, "a") + bytes_field(6, "");
  const TensorDocument good = open_tensor(head(string, {2}) + data);
  const TensorDocument bad = open_tensor(head(string, {3}) + data);
  EXPECT_EQ(good.view().strings().value()[0], "a");
  EXPECT_EQ(outcome(bad.view().strings()), "!size_mismatch");
}

TEST(SmallFloats, AnUnlistedTypeIsNotTakenForAnother) {
  for (std::uint8_t bits = 0; bits < 16; ++bits) {
    const detail::SmallFloat<DataType{99}, 8> unlisted{bits};
    EXPECT_TRUE(std::isnan(unlisted.value()));
  }
}

}  // namespace
}  // namespace onnxmap::test
