#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <barrier>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "onnxmap/check.hpp"
#include "onnxmap/onnxmap.hpp"
#include "onnxmap/rewriter.hpp"
#include "support/encode.hpp"
#include "support/temp_folder.hpp"

// Usage: changing_files ROUNDS
//
// In each round, a model's files are overwritten, truncated or replaced while threads and a forked
// child read it. Every read must give the old values. One may fail with `changed` instead, but only
// where the files cannot be guarded, or the data file had not been opened yet.
namespace onnxmap::test {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t weight_size = 40'000;
constexpr char old_value = 1;
constexpr char new_value = 2;

[[noreturn]] void fail(const std::string& why) {
  std::cerr << why << '\n';
  std::_Exit(1);
}

std::string data_file_of(char value) { return std::string(weight_size, value); }

/// Three tensors of the same values: raw, in a list, and in a data file.
std::string model_of(char value, const std::string& location) {
  const std::string head = int_field(1, weight_size) + int_field(2, 2);
  const std::string place = bytes_field(13, bytes_field(1, "location") + bytes_field(2, location));
  const std::string few = int_field(1, 64) + int_field(2, 2);
  return int_field(1, 10) +
         bytes_field(7, bytes_field(5, head + bytes_field(9, data_file_of(value))) +
                            bytes_field(5, few + bytes_field(5, std::string(64, value))) +
                            bytes_field(5, head + place + int_field(14, 1)));
}

enum class Attack : std::uint8_t { overwrite, write_in_place, truncate, replace };

struct Round {
  fs::path model_path;
  fs::path data_path;
  std::string original;
  Attack attack{};
  bool is_guarded = false;
  bool opens_data_first = false;
  bool forks = false;

  std::optional<Model> model{};
  std::vector<TensorView> tensors{};
};

void write_to(const fs::path& path, int flags, const std::string& bytes) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | flags, 0600);
  if (::write(descriptor, bytes.data(), bytes.size()) != std::ssize(bytes)) fail("cannot write");
  ::close(descriptor);
}

void attack_file(Attack attack, const fs::path& path, const std::string& bytes) {
  if (attack == Attack::overwrite) write_to(path, O_TRUNC, bytes);
  if (attack == Attack::write_in_place) write_to(path, 0, bytes);
  if (attack == Attack::truncate) write_to(path, O_TRUNC, "");
  if (attack != Attack::replace) return;
  write_to(path.string() + ".new", O_TRUNC, bytes);
  fs::rename(path.string() + ".new", path);
}

class Reader {
 public:
  explicit Reader(const Round& round) : round_(round) {}

  void read_in_some_way(std::uint64_t choice) {
    const std::size_t which = choice % 3;
    const TensorView& tensor = round_.tensors[which];
    may_change_ = !round_.is_guarded || (which == 2 && !round_.opens_data_first);
    std::vector<std::byte> out(which == 1 ? 64 : weight_size);
    switch (choice / 3 % 6) {
      case 0: return judge(tensor.copy_bytes(out), out);
      case 1: {
        const LoadRequest request{tensor, out};
        return judge(load({&request, 1}, {.threads = 1}), out);
      }
      case 2: return convert(tensor, std::span(out));
      case 3: return stream(tensor);
      case 4: return rewrite();
      default: return borrow(tensor);
    }
  }

  std::uint64_t noticed() const { return noticed_; }

 private:
  template <class T>
  bool passes(const Result<T>& result) {
    if (result) return true;
    if (!may_change_ || result.error().code() != ErrorCode::changed) fail(result.error().message());
    ++noticed_;
    return false;
  }

  static void require_old(Bytes bytes) {
    if (as_text(bytes) != std::string(bytes.size(), old_value)) fail("a read gave new values");
  }

  void judge(const Result<void>& read, Bytes bytes) {
    if (passes(read)) require_old(bytes);
  }

  void convert(const TensorView& tensor, std::span<std::byte> out) {
    if (out.size() != 64) return judge(tensor.unpack_bytes(out), out);
    judge(tensor.convert(std::span(reinterpret_cast<std::uint8_t*>(out.data()), out.size())), out);
  }

  void stream(const TensorView& tensor) {
    for (const Result<WeightChunk>& chunk : WeightStream(std::span(&tensor, 1))) {
      if (passes(chunk)) require_old(chunk->bytes);
    }
  }

  void rewrite() {
    std::string out(round_.original.size(), '\0');
    if (!round_.model) fail("no model");
    const Result<void> done = Rewriter(*round_.model).write(std::as_writable_bytes(std::span(out)));
    if (passes(done) && out != round_.original) fail("the rewriter gave new values");
  }

  /// Only a guard protects a bare pointer.
  void borrow(const TensorView& tensor) {
    const Result<Bytes> bytes = tensor.bytes();
    if (!bytes && bytes.error().code() == ErrorCode::not_in_place) return;
    if (passes(bytes) && !may_change_) require_old(*bytes);
  }

  const Round& round_;
  bool may_change_ = false;
  std::uint64_t noticed_ = 0;
};

/// Reads until the attack is over, and then in every way once more. Gives the changes noticed.
template <class IsOver>
std::uint64_t read_through_attack(const Round& round, std::uint64_t choice, const IsOver& is_over) {
  Reader reader(round);
  while (!is_over()) {
    reader.read_in_some_way(choice += 7);
    std::this_thread::yield();
  }
  for (int i = 0; i < 4; ++i) reader.read_in_some_way(choice += 7);
  return reader.noticed();
}

class Stress {
 public:
  void run(std::size_t rounds) {
    std::vector<std::thread> threads;
    threads.reserve(reader_count + 1);
    for (std::uint64_t i = 0; i < reader_count; ++i) threads.emplace_back([this, i] { read(i); });
    // ThreadSanitizer holds back a signal while the thread that it came to is opening a file. Linux
    // gives signals to the main thread, so that one only waits.
    threads.emplace_back([&] {
      for (std::size_t done = 0; done < rounds; done += batch) {
        for (Round& round : prepare(std::min(batch, rounds - done))) play(round);
      }
      current_ = nullptr;
      gate_.arrive_and_wait();
    });
    for (std::thread& thread : threads) thread.join();
    if (noticed_ == 0) fail("no change was ever noticed");
    std::cout << rounds << " rounds, " << forks_ << " with a child; " << noticed_
              << " reads gave changed, and all others the old values\n";
  }

 private:
  static constexpr std::size_t reader_count = 2;
  /// Files are written ahead, since opening one that cannot be guarded waits until it is a tick
  /// old.
  static constexpr std::size_t batch = 100;

  std::vector<Round> prepare(std::size_t count) {
    std::vector<Round> rounds;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string name = std::to_string(i);
      const std::string original = model_of(old_value, name);
      rounds.push_back({folder_.write(name + ".onnx", original),
                        folder_.write(name, data_file_of(old_value)), original,
                        static_cast<Attack>(random_() % 4), random_() % 3 != 0, random_() % 4 != 0,
                        random_() % 8 == 0});
    }
    return rounds;
  }

  void play(Round& round) {
    // A file that is open for writing cannot be guarded.
    const int model_writer = round.is_guarded ? -1 : ::open(round.model_path.c_str(), O_WRONLY);
    const int data_writer = round.is_guarded ? -1 : ::open(round.data_path.c_str(), O_WRONLY);
    const Model& model = round.model.emplace(Model::open(round.model_path).value());
    for (const TensorView tensor : model.graph().initializer()) round.tensors.push_back(tensor);
    if (round.opens_data_first) {
      round.tensors[2].owner().value();
    } else {
      wait_for_a_new_stamp();
    }

    is_over_ = false;
    current_ = &round;
    gate_.arrive_and_wait();
    const Child child = round.forks ? fork_reader(round) : Child();
    attack_file(round.attack, round.model_path,
                model_of(new_value, round.data_path.filename().string()));
    attack_file(round.attack, round.data_path, data_file_of(new_value));
    is_over_ = true;
    if (round.forks) finish(child);
    gate_.arrive_and_wait();
    round.model.reset();
    if (round.is_guarded) return;
    ::close(model_writer);
    ::close(data_writer);
  }

  /// A data file that changes within a tick of opening its model counts as having changed before.
  static void wait_for_a_new_stamp() {
    timespec opened{};
    ::clock_gettime(CLOCK_REALTIME, &opened);
    for (timespec now{};
         std::pair(now.tv_sec, now.tv_nsec) <= std::pair(opened.tv_sec, opened.tv_nsec);
         ::clock_gettime(CLOCK_REALTIME_COARSE, &now)) {
      ::usleep(200);
    }
  }

  void read(std::uint64_t choice) {
    while (true) {
      gate_.arrive_and_wait();
      if (current_ == nullptr) return;
      noticed_ += read_through_attack(*current_, choice += 5, [&] { return is_over_.load(); });
      gate_.arrive_and_wait();
    }
  }

  struct Child {
    pid_t process = 0;
    int attack_lasts = -1;  ///< A pipe, until it is closed.
  };

  Child fork_reader(const Round& round) {
    int ends[2] = {};
    if (::pipe2(ends, O_NONBLOCK) != 0) fail("cannot make a pipe");
    const pid_t process = ::fork();
    if (process == 0) {
      ::close(ends[1]);
      read_through_attack(round, forks_, [&] {
        char nothing = 0;
        return ::read(ends[0], &nothing, 1) == 0;
      });
      std::_Exit(0);
    }
    ++forks_;
    ::close(ends[0]);
    return {process, ends[1]};
  }

  static void finish(Child child) {
    ::close(child.attack_lasts);
    int status = -1;
    if (::waitpid(child.process, &status, 0) != child.process || status != 0) {
      fail("a child ended with status " + std::to_string(status));
    }
  }

  TempFolder folder_;
  std::mt19937 random_{1};
  std::barrier<> gate_{reader_count + 1};
  const Round* current_ = nullptr;
  std::atomic<bool> is_over_ = false;
  std::atomic<std::uint64_t> noticed_ = 0;
  std::uint64_t forks_ = 0;
};

}  // namespace
}  // namespace onnxmap::test

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  onnxmap::test::Stress().run(std::stoul(argv[1]));
}
