#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <string>

#include "support/random_model.hpp"
#include "support/stream_agreement.hpp"

namespace onnxmap::test {
namespace {

namespace iostreams = boost::iostreams;

template <class Compressor>
std::string compressed(std::string_view plain) {
  std::string out;
  iostreams::back_insert_device<std::string> sink(out);
  Compressor compressor;
  compressor.write(sink, plain.data(), std::ssize(plain));
  compressor.close(sink, std::ios::out);
  return out;
}

struct Codec {
  std::string name;
  std::string (*compress)(std::string_view);
};

void PrintTo(const Codec& codec, std::ostream* out) { *out << codec.name; }

class Compressed : public ::testing::TestWithParam<Codec> {
 protected:
  static Result<std::vector<std::string>> read(std::string_view bytes, std::size_t piece = 1 << 20,
                                               const StreamLimits& limits = {}) {
    FactsHandler handler;
    const Result<void> outcome =
        push_in_pieces(bytes, handler, {.limits = limits}, [&] { return piece; });
    if (!outcome) return outcome.error();
    return handler.facts.lines;
  }

  static std::string model_of_zeros(std::size_t size) {
    return bytes_field(7, bytes_field(5, bytes_field(9, std::string(size, 0))));
  }
};

TEST_P(Compressed, ReadsAsThePlainBytesInAnySplitAndAnyNumberOfMembers) {
  RandomMessages random(1);
  const std::string plain = random.encode(random.make(MessageType::model, 3), MessageType::model);
  const std::string members = GetParam().compress(plain.substr(0, 7)) + GetParam().compress("") +
                              GetParam().compress(plain.substr(7));
  for (const std::size_t piece : {1, 7, 1 << 20}) {
    EXPECT_EQ(*read(GetParam().compress(plain), piece), *read(plain));
    EXPECT_EQ(*read(members, piece), *read(plain));
  }
}

TEST_P(Compressed, SaysThatEveryCutIsOne) {
  // The first member is a whole model, so only the compression can tell.
  const std::string first = GetParam().compress(model_of_zeros(20));
  const std::string both = first + GetParam().compress(bytes_field(6, "the end"));
  for (std::size_t size = 6; size < both.size(); ++size) {
    const auto cut = read(both.substr(0, size));
    ASSERT_EQ(cut.has_value(), size == first.size()) << size;
    if (cut) continue;
    EXPECT_EQ(cut.error().code(), ErrorCode::truncated) << size;
    EXPECT_THAT(cut.error().message(), ::testing::HasSubstr(GetParam().name + " stream is cut"));
  }
}

TEST_P(Compressed, RefusesDamageAndTrailingBytes) {
  const std::string sound = GetParam().compress(model_of_zeros(20));
  const auto trailed = read(sound + std::string(40, 'x'));
  // Each does as its own program does.
  EXPECT_EQ(trailed ? "sound" : name_of(trailed.error().code()),
            GetParam().name == "bzip2" ? "sound" : "malformed");
  EXPECT_EQ(read(sound.substr(0, 6) + std::string(900, '\xFF') + sound).has_value(), false);
}

TEST_P(Compressed, ExpandsWithinTheLimits) {
  // The output ends exactly with the reader's buffer.
  const std::string plain = model_of_zeros((1U << 19U) - 12);
  ASSERT_EQ(plain.size(), 1U << 19U);
  const std::string packed = GetParam().compress(plain);
  const auto outcome = [&](const StreamLimits& limits) {
    StreamHandler idle;
    const auto pushed = push_in_pieces(packed, idle, {.limits = limits}, [] { return 1 << 20; });
    return pushed ? "sound" : name_of(pushed.error().code());
  };
  EXPECT_EQ(outcome({}), "sound");
  EXPECT_EQ(outcome({.free_expansion = 0}), "limit_exceeded");
  EXPECT_EQ(outcome({.max_expansion = 0, .free_expansion = 0}), "sound");
  EXPECT_EQ(outcome({.max_stream = plain.size() - 1}), "limit_exceeded");
  EXPECT_EQ(outcome({.max_stream = plain.size()}), "sound");
}

TEST_P(Compressed, StopsEndlessMembersThatHoldNothing) {
  const Memory member = in_memory(GetParam().compress(""));
  StreamHandler idle;
  StreamReader reader(idle, {.limits = {.max_stream = 2000}});
  Result<void> pushed;
  for (int round = 0; pushed && round < 2000; ++round) pushed = reader.push(member.bytes);
  EXPECT_EQ(pushed.error().code(), ErrorCode::limit_exceeded);
}

INSTANTIATE_TEST_SUITE_P(Each, Compressed,
                         ::testing::Values(Codec{"gzip", compressed<iostreams::gzip_compressor>},
                                           Codec{"zstd", compressed<iostreams::zstd_compressor>},
                                           Codec{"xz", compressed<iostreams::lzma_compressor>},
                                           Codec{"bzip2",
                                                 compressed<iostreams::bzip2_compressor>}));

}  // namespace
}  // namespace onnxmap::test
