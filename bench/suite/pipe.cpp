#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <onnxmap/stream.hpp>
#include <stdexcept>
#include <thread>
#include <vector>

#include "contest/contest.hpp"

// Reading a model from a pipe, with nothing to compute. The digest is the number of bytes.
namespace onnxmap::bench {

namespace {

/// Does what `cat` does.
void copy_into_pipe(const path& file, int pipe) {
  std::vector<char> buffer(std::size_t{128} << 10U);
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  for (ssize_t got = 0; (got = ::read(descriptor, buffer.data(), buffer.size())) > 0;) {
    if (::write(pipe, buffer.data(), got) != got) break;
  }
  ::close(descriptor);
  ::close(pipe);
}

/// The reader would widen its pipe to this size, so every contender gets one as wide.
template <Digest (*Drain)(int pipe)>
Digest through_a_pipe(const path& file) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  ::fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
  const std::jthread writer(copy_into_pipe, file, ends[1]);
  const Digest digest = Drain(ends[0]);
  ::close(ends[0]);
  return digest;
}

Digest drain_with_the_reader(int pipe) {
  struct : StreamHandler {
    Result<void> on_end(const View& /*root*/, std::uint64_t total) override {
      size = total;
      return {};
    }
    std::uint64_t size = 0;
  } handler;
  read_stream(pipe, handler).value();
  return handler.size;
}

Digest drain_with_read(int pipe) {
  std::vector<char> buffer(std::size_t{256} << 10U);
  Digest total = 0;
  for (ssize_t got = 0; (got = ::read(pipe, buffer.data(), buffer.size())) > 0;) total += got;
  return total;
}

const Contests pipe_contests([] {
  contest(Cache::warm, "pipe", "embedded",
          {{"onnxmap", through_a_pipe<drain_with_the_reader>},
           {"read", through_a_pipe<drain_with_read>}});
});

}  // namespace

}  // namespace onnxmap::bench
