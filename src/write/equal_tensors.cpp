#include "write/equal_tensors.hpp"

#include <cstddef>
#include <span>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/weight_stream.hpp"
#include "views/name_hash.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

std::uint64_t hash_of(Bytes bytes) noexcept { return detail::NameHash()(detail::as_text(bytes)); }

/// The type, the shape, and a hash of the first few kilobytes.
Result<std::string> start_of(const Placement& placement) {
  WeightStream chunks(placement.data.tensor, {.window = std::size_t{32} << 10U});
  ONNXMAP_TRY_SET(const WeightChunk first, *chunks.begin());
  const TensorView tensor = as_tensor(placement.tensor);
  std::string key = detail::concat(hash_of(first.bytes), " ", static_cast<int>(tensor.data_type()));
  for (const std::int64_t dim : tensor.dims()) key += detail::concat(" ", dim);
  return key;
}

Result<std::uint64_t> hash_of_all(const Placement& placement) {
  std::uint64_t hash = 0;
  for (const Result<WeightChunk>& chunk : WeightStream(placement.data.tensor)) {
    if (!chunk) return chunk.error();
    hash = hash_of(std::as_bytes(std::span(&hash, 1))) ^ hash_of(chunk->bytes);
  }
  return hash;
}

Result<bool> have_equal_bytes(const Placement& a, const Placement& b) {
  if (a.data.size != b.data.size) return false;
  WeightStream of_a(a.data.tensor);
  WeightStream of_b(b.data.tensor);
  for (auto at_a = of_a.begin(), at_b = of_b.begin();; ++at_a, ++at_b) {
    ONNXMAP_TRY_SET(const WeightChunk chunk_a, *at_a);
    ONNXMAP_TRY_SET(const WeightChunk chunk_b, *at_b);
    if (detail::as_text(chunk_a.bytes) != detail::as_text(chunk_b.bytes)) return false;
    if (chunk_a.last || chunk_b.last) return true;
  }
}

}  // namespace

Result<const Placement*> EqualTensors::first_like(const Placement& placement) {
  if (placement.data.producer != nullptr) return &placement;
  ONNXMAP_TRY_SET(const std::string start, start_of(placement));
  const auto [found, is_new] = groups_.try_emplace(start, Group{&placement});
  if (is_new) return &placement;

  Group& group = found->second;
  ONNXMAP_TRY_SET(const bool equals_first, have_equal_bytes(*group.first, placement));
  if (equals_first) return group.first;
  ONNXMAP_TRY_SET(const std::uint64_t hash, hash_of_all(placement));
  for (auto [other, end] = group.others.equal_range(hash); other != end; ++other) {
    ONNXMAP_TRY_SET(const bool equals_other, have_equal_bytes(*other->second, placement));
    if (equals_other) return other->second;
  }
  group.others.emplace(hash, &placement);
  return &placement;
}

}  // namespace onnxmap::write
