#pragma once

#include <cstdint>
#include <filesystem>
#include <onnxmap/options.hpp>
#include <span>

#include "peers/digest.hpp"

// Each call is a whole job: open, map, work, unmap and free. Those of one name do the same work.
//
//   list_tensors     every initializer's name, shape and raw bytes
//   read_fields      every field of every message
//   round_trip       parsing, and serializing to a string
//   decode_halves    the `int32_data` of every initializer, as 16-bit values, into `out`
namespace onnxmap::bench {

using std::filesystem::path;
using Halves = std::span<std::uint16_t>;

/// A sample of the values, since a sum of them all would take as long as decoding does.
inline Digest digest_of_halves(Halves values) {
  Digest sum = values.size();
  for (std::size_t i = 0; i < values.size(); i += 4093) sum = sum * 31 + values[i];
  return sum;
}

namespace ours {
Digest list_tensors_of(const Input& input);
Digest list_tensors(const path& file);
Digest read_fields(const path& file);
Digest read_fields_unguarded(const path& file);
Digest read_fields_lazily(const path& file);
Digest read_versions_lazily(const path& file);
Digest decode_halves(const path& file, Halves out);
}  // namespace ours

namespace dropin {
Digest read_fields(const path& file);
/// Also takes each initializer's pointer, which copies it.
Digest read_fields_aligned(const path& file);
Digest round_trip(const path& file);
}  // namespace dropin

namespace libprotobuf {
Digest list_tensors(const path& file);
Digest read_fields(const path& file);
Digest round_trip(const path& file);
Digest decode_halves(const path& file, Halves out);
}  // namespace libprotobuf

namespace upb_arena {
Digest read_fields(const path& file);
}  // namespace upb_arena

namespace protozero_loop {
Digest list_tensors(const path& file);
Digest read_fields(const path& file);
Digest read_versions(const path& file);
Digest decode_halves(const path& file, Halves out);
}  // namespace protozero_loop

}  // namespace onnxmap::bench
