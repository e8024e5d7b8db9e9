#include <fcntl.h>
#include <unistd.h>

#include <onnxmap/onnxmap.hpp>
#include <onnxmap/weight_stream.hpp>
#include <vector>

#include "contest/contest.hpp"
#include "peers/plain_mapping.hpp"

// Reading a file that is not in the page cache.
namespace onnxmap::bench {

namespace {

/// The same library with its advice out of reach, since it leaves a caller's memory alone.
Digest list_with_default_readahead(const path& file) {
  const PlainMapping mapping(file);
  return ours::list_tensors_of(Memory{std::as_bytes(std::span(mapping.text()))});
}

void touch_each_page(Bytes bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 4096) {
    (void)*static_cast<const volatile std::byte*>(&bytes[at]);
  }
}

/// Gives the size of the file, as `plain_read` does, once every listed byte has gone by.
Digest list_then_read_weights(const path& file) {
  const Model model = *Model::open(file);
  Digest listed = 0;
  for (const TensorView tensor : model.graph().initializer()) listed += tensor.bytes()->size();
  Digest read = 0;
  for (const Result<WeightChunk>& chunk : WeightStream(model.view())) {
    touch_each_page(chunk->bytes);
    read += chunk->bytes.size();
  }
  return read == listed ? model.bytes().size() : 0;
}

Digest plain_read(const path& file) {
  std::vector<char> buffer(std::size_t{1} << 20U);
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  Digest total = 0;
  for (ssize_t got = 0; (got = ::read(descriptor, buffer.data(), buffer.size())) > 0;) total += got;
  ::close(descriptor);
  return total;
}

const Contests cold_contests([] {
  for (const char* workload : {"embedded", "graph"}) {
    contest(Cache::cold, "tensors", workload,
            {{"onnxmap", ours::list_tensors},
             {"default_readahead", list_with_default_readahead},
             {"protozero", protozero_loop::list_tensors}});
  }
  contest(Cache::cold, "weights", "embedded",
          {{"onnxmap", list_then_read_weights}, {"read", plain_read}});
});

}  // namespace

}  // namespace onnxmap::bench
