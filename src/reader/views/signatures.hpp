#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/text.hpp"
#include "onnxmap/bytes.hpp"

// The first bytes of what stands in for a file: its compressed form, or a pointer to it.
namespace onnxmap::detail {

enum class Compression : std::uint8_t { none, gzip, zstd, xz, bzip2 };

/// `compression_of` looks no further.
inline constexpr std::size_t signature_size = 6;

inline Compression compression_of(Bytes start) noexcept {
  using namespace std::string_view_literals;
  const std::string_view text = as_text(start);
  if (text.starts_with("\x1F\x8B")) return Compression::gzip;
  // pzstd and others begin with a skippable frame, which has sixteen marks.
  const bool skips = text.size() >= 4 && text[0] >> 4 == 5 && text.substr(1, 3) == "\x2A\x4D\x18";
  if (text.starts_with("\x28\xB5\x2F\xFD") || skips) return Compression::zstd;
  if (text.starts_with("\xFD\x37zXZ\0"sv)) return Compression::xz;
  const bool bzip2 = text.starts_with("BZh") && text.find_first_of("123456789") == 3;
  return bzip2 ? Compression::bzip2 : Compression::none;
}

inline bool starts_as_an_lfs_pointer(Bytes start) noexcept {
  return as_text(start).starts_with("version https://git-lfs.github.com/spec/");
}

}  // namespace onnxmap::detail
