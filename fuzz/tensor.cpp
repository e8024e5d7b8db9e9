#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "driver/target.hpp"
#include "onnxmap/onnxmap.hpp"
#include "onnxmap/segments.hpp"
#include "onnxmap/slice.hpp"
#include "onnxmap/weight_stream.hpp"
#include "support/exercise.hpp"

// Takes the input as a graph of initializers. Every way to a tensor's values gives the same ones.
namespace onnxmap::fuzz {
namespace {

constexpr std::uint64_t largest_tensor = 1 << 14;

/// The bulk decoder against the lists, which read one number at a time.
void compare_with_entries(const TensorView& tensor, std::string_view bytes) {
  const unsigned width = bit_width(tensor.data_type());
  if (tensor.storage() != Storage::typed || width < 8) return;
  std::string expected;
  const auto put = [&](std::uint64_t entry) {
    expected += test::little_endian(entry).substr(0, width / 8);
  };
  switch (tensor.data_type()) {
    case DataType::int64: std::ranges::for_each(tensor.int64_data(), put); break;
    case DataType::uint32:
    case DataType::uint64: std::ranges::for_each(tensor.uint64_data(), put); break;
    case DataType::int8:
    case DataType::float16:
    case DataType::int32: std::ranges::for_each(tensor.int32_data(), put); break;
    default: return;
  }
  require(bytes == expected, "decoding gives the entries");
}

void compare_with_halves(const TensorView& tensor, std::string_view bytes) {
  std::string joined;
  const std::int64_t rows = tensor.dims(0);
  for (const AxisRange range :
       {AxisRange{0, 0, rows / 2}, AxisRange{0, rows / 2, rows}, AxisRange{-1, 0, 1}}) {
    const Result<Slice> slice = Slice::of(tensor, {range});
    if (!slice) return;
    std::vector<std::byte> part(slice->byte_size());
    require(slice->copy_bytes(part).has_value(), "a slice of a sound tensor can be copied");
    if (range.axis == 0) joined += test::as_text(part);
  }
  require(bit_width(tensor.data_type()) < 8 || joined == bytes, "two halves make the whole");
}

void decode_every_way(const TensorView& tensor) {
  const Result<std::uint64_t> size = tensor.byte_size();
  if (!size || *size > largest_tensor) return;
  std::vector<std::byte> bytes(*size);
  const bool copied = tensor.copy_bytes(bytes).has_value();

  std::string chunks;
  bool streamed = true;
  for (const Result<WeightChunk>& chunk : WeightStream(tensor, {.window = 1})) {
    streamed = streamed && chunk;
    if (chunk) chunks += test::as_text(chunk->bytes);
  }
  require(streamed == copied, "chunks fail where a copy does");
  if (!copied) return;
  require(chunks == test::as_text(bytes), "chunks make the whole");
  compare_with_entries(tensor, chunks);
  compare_with_halves(tensor, chunks);

  const std::uint64_t count = tensor.element_count().value();
  std::vector<std::byte> unpacked(std::max(count, *size));
  require(tensor.unpack_bytes(unpacked).has_value(), "a sound tensor can be unpacked");
  std::vector<std::int64_t> integers(count);
  std::vector<double> reals(count);
  const bool is_real = tensor.convert(std::span(reals)).has_value();
  if (!tensor.convert(std::span(integers))) return;
  require(
      is_real && std::ranges::equal(integers, reals, {},
                                    [](std::int64_t each) { return static_cast<double>(each); }),
      "conversions agree");
}

void decode_initializers(std::string_view input) {
  const Memory bytes = test::in_memory(input);
  OpenOptions options;
  options.external.resolver = [&](std::string_view /*location*/) { return Result<Memory>(bytes); };
  const auto graph = DocumentOf<GraphView>::open(bytes, options);
  if (!graph) return;
  for (const FoundTensor& found : AllTensors(graph->view())) decode_every_way(found.tensor);
  (void)test::Exercise(*graph);

  const Result<Segments> whole = Segments::of(graph->view(), graph->view().initializer(0).name());
  if (!whole) return;
  std::vector<std::byte> assembled(std::min(whole->byte_size().value_or(0), largest_tensor));
  (void)whole->assemble(assembled);
}

const Target tensor_target{"tensor", decode_initializers};

}  // namespace
}  // namespace onnxmap::fuzz
