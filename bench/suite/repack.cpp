#include "onnxmap/repack.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "contest/contest.hpp"

// Writing a model anew, as far as the disk. Both contenders also remove what they wrote.
namespace onnxmap::bench {

namespace {

path scratch_beside(const path& file) { return path(file).concat(".repacked"); }

/// Gives the number of tensors in the copy.
Digest count_and_remove(const path& copy) {
  const Model model = *Model::open(copy, {.verify = Verify::lazy});
  std::filesystem::remove(copy);
  return model.graph().initializer_size();
}

void run_program(std::vector<std::string> words) {
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  pid_t child = 0;
  int status = 0;
  if (::posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ) != 0 ||
      ::waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error(words[0] + " failed");
  }
}

Digest repack_aligned(const path& file) {
  const Model model = *Model::open(file, {.release_pages = true});
  repack(model, scratch_beside(file), {.layout = DataLayout::in_model}).value();
  return count_and_remove(scratch_beside(file));
}

Digest copy_and_sync(const path& file) {
  run_program({"cp", "--reflink=never", "--sparse=never", file, scratch_beside(file)});
  run_program({"sync", scratch_beside(file)});
  return count_and_remove(scratch_beside(file));
}

const Contests repack_contests([] {
  contest(Cache::warm, "repack", "embedded",
          {{"onnxmap", repack_aligned}, {"cp_sync", copy_and_sync}});
});

}  // namespace

}  // namespace onnxmap::bench
