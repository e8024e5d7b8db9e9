#include "stream/decompressor.hpp"

#ifdef ONNXMAP_DECOMPRESS

#include <algorithm>
#include <array>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zlib.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <cstdint>
#include <ios>
#include <string_view>
#include <utility>

#include "base/text.hpp"

namespace onnxmap::stream {

namespace {

namespace iostreams = boost::iostreams;

/// What a filter has still to read, and to fill.
struct Cursor {
  const char* in;
  const char* in_end;
  char* out;
  char* out_end;
};

/// Drives a filter's own conversion, which works between two ranges of memory. False at its end.
template <class Filter>
bool convert(Filter& filter, Cursor& at, bool flush) {
  return filter.filter().filter(at.in, at.in_end, at.out, at.out_end, flush);
}

/// Whether a filter agrees that its input may end here.
template <class Filter>
bool accepts_end(Filter& filter) {
  char spare = 0;
  Cursor nothing{&spare, &spare, &spare, &spare + 1};
  return !convert(filter, nothing, true);
}

struct Gzip {
  static constexpr std::string_view name = "gzip";
  /// Adding 16 to the window's bits has zlib check gzip's header and trailer itself.
  static constexpr int with_gzip_wrapper = 15 + 16;

  void step(Cursor& at) {
    if (ended && at.in == at.in_end) return;
    // Tapes and archives pad a file with zeros, which gzip passes over. Nothing may follow them.
    padded = padded || (ended && *at.in == 0);
    if (padded) {
      at.in = std::find_if(at.in, at.in_end, [](char byte) { return byte != 0; });
      if (at.in != at.in_end) throw iostreams::zlib_error(iostreams::zlib::data_error);
      return;
    }
    if (ended) filter.filter().close();
    try {
      ended = !convert(filter, at, false);
    } catch (const iostreams::zlib_error& failure) {
      if (failure.error() != iostreams::zlib::buf_error) throw;  // That only says "more input".
    }
  }
  bool is_whole() const { return ended; }

  iostreams::zlib_decompressor filter{with_gzip_wrapper};
  bool ended = false;
  bool padded = false;
};

/// Follows the frame and block headers of a zstd stream (RFC 8878), because Boost's filter takes a
/// cut for a clean end. Damage is left to the filter.
class ZstdFrames {
 public:
  void follow(Bytes in) noexcept {
    while (!in.empty()) {
      const std::uint64_t skipped = std::min<std::uint64_t>(skip_, in.size());
      skip_ -= skipped;
      in = in.subspan(skipped);
      if (in.empty()) return;

      value_ |= std::to_integer<std::uint32_t>(in.front()) << (8 * got_);
      in = in.subspan(1);
      if (++got_ != size_of_part()) continue;
      got_ = 0;
      read_part(std::exchange(value_, 0));
    }
  }

  bool between_frames() const noexcept { return next_ == Part::magic && got_ == 0 && skip_ == 0; }

 private:
  enum class Part : std::uint8_t { magic, descriptor, block_header, skippable_size };

  unsigned size_of_part() const noexcept {
    if (next_ == Part::descriptor) return 1;
    return next_ == Part::block_header ? 3 : 4;
  }

  void read_part(std::uint32_t value) noexcept {
    switch (next_) {
      case Part::magic:
        next_ = value >> 4U == 0x184D2A5U ? Part::skippable_size : Part::descriptor;
        return;
      case Part::skippable_size:
        skip_ = value;
        next_ = Part::magic;
        return;
      case Part::descriptor: {
        constexpr std::array<unsigned, 4> dictionary_id{0, 1, 2, 4};
        constexpr std::array<unsigned, 4> content_size{0, 2, 4, 8};
        // A single segment has no window byte, but always states its size.
        const bool single_segment = (value & 0x20U) != 0;
        const unsigned size = content_size[value >> 6U];
        skip_ = dictionary_id[value & 3U] + (single_segment ? std::max(size, 1U) : size + 1);
        has_checksum_ = (value & 4U) != 0;
        next_ = Part::block_header;
        return;
      }
      case Part::block_header: {
        const bool repeats_one_byte = (value >> 1U & 3U) == 1;
        skip_ = repeats_one_byte ? 1 : value >> 3U;
        if ((value & 1U) == 0) return;
        skip_ += has_checksum_ ? 4 : 0;
        next_ = Part::magic;
      }
    }
  }

  std::uint64_t skip_ = 0;  ///< Bytes before the next part.
  Part next_ = Part::magic;
  std::uint32_t value_ = 0;
  unsigned got_ = 0;
  bool has_checksum_ = false;
};

struct Zstd {
  static constexpr std::string_view name = "zstd";

  void step(Cursor& at) {
    const char* const from = at.in;
    convert(filter, at, false);
    frames.follow(std::as_bytes(std::span(from, at.in)));
  }
  bool is_whole() const { return frames.between_frames(); }

  iostreams::zstd_decompressor filter;
  ZstdFrames frames;
};

struct Xz {
  static constexpr std::string_view name = "xz";

  void step(Cursor& at) { convert(filter, at, false); }
  bool is_whole() { return accepts_end(filter); }

  iostreams::lzma_decompressor filter;
};

struct Bzip2 {
  static constexpr std::string_view name = "bzip2";

  void step(Cursor& at) {
    try {
      if (!ignores_the_rest) convert(filter, at, false);
    } catch (const iostreams::bzip2_error& failure) {
      // The first stream's mark was seen, so this follows a whole one. bzip2 passes over it too.
      if (failure.error() != iostreams::bzip2::data_error_magic) throw;
      ignores_the_rest = true;
    }
    if (ignores_the_rest) at.in = at.in_end;
  }
  bool is_whole() { return ignores_the_rest || accepts_end(filter); }

  iostreams::bzip2_decompressor filter;
  bool ignores_the_rest = false;
};

/// The libraries refuse a window above about 100 MiB. Boost has no names for those two codes.
bool wants_too_much_memory(const std::ios_base::failure& failure) noexcept {
  constexpr int zstd_window_too_large = -16;
  constexpr int lzma_memory_limit = 6;
  const auto* zstd = dynamic_cast<const iostreams::zstd_error*>(&failure);
  const auto* lzma = dynamic_cast<const iostreams::lzma_error*>(&failure);
  return (zstd != nullptr && zstd->error() == zstd_window_too_large) ||
         (lzma != nullptr && lzma->error() == lzma_memory_limit);
}

template <class Codec>
class DecompressorFor final : public Decompressor {
 public:
  Result<Bytes> expand(Bytes& in, std::span<std::byte> out) override {
    const auto* from = reinterpret_cast<const char*>(in.data());
    auto* to = reinterpret_cast<char*>(out.data());
    Cursor at{from, from + in.size(), to, to + out.size()};
    try {
      codec_.step(at);
    } catch (const std::ios_base::failure& failure) {
      if (wants_too_much_memory(failure)) {
        return Error(ErrorCode::limit_exceeded,
                     detail::concat("the ", Codec::name, " stream needs too large a window; ",
                                    "decompress it with ", Codec::name, " itself"));
      }
      return Error(ErrorCode::malformed, detail::concat("the ", Codec::name, " stream is damaged; ",
                                                        "download or copy it again"));
    }
    in = in.subspan(static_cast<std::size_t>(at.in - from));
    return Bytes(out.first(static_cast<std::size_t>(at.out - to)));
  }

  Result<void> finish() override {
    try {
      if (codec_.is_whole()) return {};
    } catch (const std::ios_base::failure&) {  // NOLINT(bugprone-empty-catch): it is not whole.
    }
    return Error(ErrorCode::truncated, detail::concat("the ", Codec::name, " stream is cut short; ",
                                                      "download or copy it again"));
  }

 private:
  Codec codec_;
};

}  // namespace

Result<std::unique_ptr<Decompressor>> Decompressor::make(Compression compression) {
  using Made = std::unique_ptr<Decompressor>;
  switch (compression) {
    case Compression::gzip: return Made(std::make_unique<DecompressorFor<Gzip>>());
    case Compression::zstd: return Made(std::make_unique<DecompressorFor<Zstd>>());
    case Compression::xz: return Made(std::make_unique<DecompressorFor<Xz>>());
    case Compression::bzip2: return Made(std::make_unique<DecompressorFor<Bzip2>>());
    case Compression::none: break;
  }
  return Made();
}

}  // namespace onnxmap::stream

#else

namespace onnxmap::stream {

Result<std::unique_ptr<Decompressor>> Decompressor::make(Compression compression) {
  if (compression == Compression::none) return std::unique_ptr<Decompressor>();
  return Error(ErrorCode::unsupported,
               "this is compressed, and onnxmap was built without decompressors; decompress it "
               "first, or build with ONNXMAP_DECOMPRESS");
}

}  // namespace onnxmap::stream

#endif
