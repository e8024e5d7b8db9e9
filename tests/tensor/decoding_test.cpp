#include <random>

#include "tensor/entry_decoder.hpp"
#include "tensors.hpp"
#include "wire/varints.hpp"

namespace onnxmap::test {
namespace {

TEST(Varints, BothPathsGiveWhatWasEncodedAndStopAtDamage) {
  std::mt19937_64 random(1);
  for (unsigned round = 0; round < 2000; ++round) {
    const std::size_t width = std::size_t{1} << round % 4;
    const std::size_t count = random() % 150;
    const std::size_t room = round % 5 == 0 ? random() % 150 : 200;
    std::string encoded;
    std::string expected;
    std::size_t consumed = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t value = random() >> (round % 3 == 0 ? random() % 64 : 48 + random() % 16);
      encoded += varint(value, random() % 20 == 0 ? 10 : 0);
      if (i >= room) continue;
      expected += little_endian(value).substr(0, width);
      consumed = encoded.size();
    }
    const std::array<std::string, 3> tails{"", "\x80\x80", varint(1, 11) + std::string(70, 'a')};
    const Memory in = in_memory(encoded + tails.at(random() % 3));
    for (const auto decode : {wire::decode_varints, wire::decode_varints_portably}) {
      std::vector<std::byte> out(room * width);
      const wire::Decoded done = decode(in.bytes, out, width);
      ASSERT_EQ(done.consumed, consumed) << round;
      ASSERT_EQ(as_text(Bytes(out).first(done.count * width)), expected) << round;
    }
  }
}

TEST(EntryDecoder, TakesARunInAnyPieces) {
  for (const DataType type : fixed_width_types()) {
    const TensorDocument document = open_tensor(fixture(type, "packed"));
    // The run is the last record, and follows the name.
    const char* const after_name = document.view().name().data() + 1;
    const Bytes all = document.bytes();
    const auto* const tag = reinterpret_cast<const std::byte*>(after_name);
    std::uint64_t length = 0;
    const Bytes run(detail::read_varint(tag + 1, &all.back(), length), all.data() + all.size());
    for (const std::size_t piece : {1, 7, 100}) {
      detail::EntryDecoder decoder(*schema::find_element_spec(type));
      std::string bytes(document.view().byte_size().value(), '\xAA');
      std::span<std::byte> out = writable(bytes);
      for (std::size_t at = 0; at < run.size(); at += piece) {
        Bytes in = run.subspan(at, std::min(piece, run.size() - at));
        ASSERT_TRUE(decoder.decode(in, out) == wire::Fault::none && in.empty());
      }
      decoder.finish(out);
      EXPECT_TRUE(bytes == fixture(type, "bytes")) << name_of(type) << " by " << piece;
    }
  }
}

}  // namespace
}  // namespace onnxmap::test
