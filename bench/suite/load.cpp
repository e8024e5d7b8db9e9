#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <onnxmap/onnxmap.hpp>
#include <stdexcept>
#include <thread>
#include <vector>

#include "contest/contest.hpp"

// All weights into memory that has been touched, against threads that read the files whole.
namespace onnxmap::bench {

namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t block = std::size_t{4} << 20U;
constexpr unsigned peer_threads = 8;

constexpr std::size_t rounded_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

/// It starts on a page, and is in huge pages where possible.
std::span<std::byte> map_and_touch(std::size_t size) {
  void* const start =
      ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  ::madvise(start, size, MADV_HUGEPAGE);
  const std::span memory(static_cast<std::byte*>(start), size);
  for (std::size_t at = 0; at < size; at += page) memory[at] = std::byte{1};
  return memory;
}

/// The same for every contender.
std::byte* destination_memory(std::size_t size) {
  static std::span<std::byte> memory;
  if (memory.size() >= size) return memory.data();
  if (!memory.empty()) ::munmap(memory.data(), memory.size());
  memory = map_and_touch(size);
  return memory.data();
}

/// Where a workload's weights lie, which the peers are told in advance.
struct Weights {
  struct File {
    path name;
    std::size_t size;
    std::size_t place;  ///< In the peers' memory.
  };

  explicit Weights(const path& workload) {
    const Model model = Model::open(workload).value();
    for (const TensorView tensor : model.graph().initializer()) {
      const FileRange range = tensor.file_range().value();
      if (files.empty() || files.back().name != range.path) {
        files.push_back({range.path, std::filesystem::file_size(range.path), size});
        size += rounded_up(files.back().size, page);
      }
      tensors.emplace_back(files.back().place + range.offset, range.length);
    }
    memory = destination_memory(size + 64 * (tensors.size() + 1));
  }

  std::vector<File> files;
  std::vector<std::pair<std::size_t, std::size_t>> tensors;
  std::size_t size = 0;
  std::byte* memory = nullptr;
};

std::unique_ptr<const Weights> weights;

/// Also spoils what it read, so that no contender can pass on the bytes of the one before.
Digest sample(std::span<std::byte> tensor) {
  Digest sum = 0;
  for (std::size_t at = 0; at < tensor.size(); at += 1'000'003) {
    sum = sum * 31 + std::to_integer<Digest>(std::exchange(tensor[at], std::byte{}));
  }
  return sum + std::to_integer<Digest>(std::exchange(tensor.back(), std::byte{}));
}

Digest open_and_load(const path& file) {
  // Otherwise each tensor's header would keep up to 2 MiB of the page cache mapped.
  const Model model = Model::open(file, {.release_pages = true}).value();
  std::vector<LoadRequest> requests;
  std::size_t place = 64;  // On a cache line, and so not on a page.
  for (const TensorView tensor : model.graph().initializer()) {
    const std::size_t size = tensor.byte_size().value();
    requests.push_back({tensor, {weights->memory + place, size}});
    place += rounded_up(size, 64);
  }
  load(requests).value();
  Digest sum = 0;
  for (const LoadRequest& request : requests) sum += sample(request.destination);
  return sum;
}

bool read_straight(int descriptor, std::size_t at, std::span<std::byte> out) {
  const ssize_t got =
      ::pread(descriptor, out.data(), rounded_up(out.size(), page), static_cast<off_t>(at));
  return std::cmp_equal(got, out.size());
}

/// Each file goes to a page boundary, so a direct read needs no copy.
Digest read_on_threads(int flags) {
  std::vector<std::pair<const Weights::File*, std::size_t>> blocks;
  for (const Weights::File& file : weights->files) {
    for (std::size_t at = 0; at < file.size; at += block) blocks.emplace_back(&file, at);
  }
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  const auto work = [&] {
    const Weights::File* opened = nullptr;
    int descriptor = -1;
    for (std::size_t turn = next++; turn < blocks.size(); turn = next++) {
      const auto [file, at] = blocks[turn];
      if (std::exchange(opened, file) != file) {
        ::close(
            std::exchange(descriptor, ::open(file->name.c_str(), O_RDONLY | O_CLOEXEC | flags)));
      }
      const std::size_t size = std::min(block, file->size - at);
      if (!read_straight(descriptor, at, {weights->memory + file->place + at, size})) failed = true;
    }
    ::close(descriptor);
  };
  {
    std::vector<std::jthread> threads(peer_threads);
    for (std::jthread& thread : threads) thread = std::jthread(work);
  }
  if (failed) throw std::runtime_error("a peer's read failed");
  Digest sum = 0;
  for (const auto& [place, size] : weights->tensors) sum += sample({weights->memory + place, size});
  return sum;
}

/// A virtual machine hands freed memory back to its host, and is then slow to touch it. That would
/// count against whoever needs a fresh page first.
void touch_and_free(std::size_t size) {
  const std::span<std::byte> memory = map_and_touch(size);
  ::munmap(memory.data(), memory.size());
}

/// Leaves that share of each file in the page cache, from its start, as one read from disk does.
void cache_share(const path& workload, double share) {
  weights = std::make_unique<const Weights>(workload);
  std::vector<char> buffer(block);
  for (const Weights::File& file : weights->files) {
    evict(file.name);
    const int descriptor = ::open(file.name.c_str(), O_RDONLY | O_CLOEXEC);
    const auto wanted = static_cast<off_t>(static_cast<double>(file.size) * share);
    for (off_t at = 0; at < wanted && ::read(descriptor, buffer.data(), block) > 0;) at += block;
    if (share < 1) ::posix_fadvise(descriptor, wanted, 0, POSIX_FADV_DONTNEED);
    ::close(descriptor);
  }
  if (share == 0) evict(workload);
  if (share < 1) touch_and_free(weights->size);
}

const Contests load_contests([] {
  const Contender ours{"onnxmap", open_and_load};
  const Contender direct{"direct", [](const path&) { return read_on_threads(O_DIRECT); }};
  const Contender pread{"pread", [](const path&) { return read_on_threads(0); }};
  const auto cached = [](double share) {
    return [share](const path& file) { cache_share(file, share); };
  };
  for (const char* workload : {"embedded", "split", "shards"}) {
    prepared_contest("cold/load", workload, {ours, direct, pread}, cached(0));
    prepared_contest("warm/load", workload, {ours, pread}, cached(1));
  }
  prepared_contest("half/load", "embedded", {ours, direct, pread}, cached(0.5));
});

}  // namespace

}  // namespace onnxmap::bench
