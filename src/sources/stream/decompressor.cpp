#include "stream/decompressor.hpp"

#ifdef ONNXMAP_DECOMPRESS

#include <algorithm>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zlib.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <ios>
#include <string_view>

#include "base/text.hpp"
#include "stream/zstd_frames.hpp"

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
    if (is_whole()) return {};
    return Error(ErrorCode::truncated, detail::concat("the ", Codec::name, " stream is cut short; ",
                                                      "download or copy it again"));
  }

 private:
  bool is_whole() {
    try {
      return codec_.is_whole();
    } catch (const std::ios_base::failure&) {
      return false;
    }
  }

  Codec codec_;
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::make(Compression compression) {
  switch (compression) {
    case Compression::gzip: return std::make_unique<DecompressorFor<Gzip>>();
    case Compression::zstd: return std::make_unique<DecompressorFor<Zstd>>();
    case Compression::xz: return std::make_unique<DecompressorFor<Xz>>();
    case Compression::bzip2: return std::make_unique<DecompressorFor<Bzip2>>();
    case Compression::none: break;
  }
  return nullptr;
}

}  // namespace onnxmap::stream

#else

namespace onnxmap::stream {

namespace {

class NotBuilt final : public Decompressor {
 public:
  Result<Bytes> expand(Bytes& /*in*/, std::span<std::byte> /*out*/) override {
    return finish().error();
  }
  Result<void> finish() override {
    return Error(ErrorCode::unsupported,
                 "this is compressed, and onnxmap was built without decompressors; decompress it "
                 "first, or build with ONNXMAP_DECOMPRESS");
  }
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::make(Compression compression) {
  if (compression == Compression::none) return nullptr;
  return std::make_unique<NotBuilt>();
}

}  // namespace onnxmap::stream

#endif
