#include <algorithm>
#include <filesystem>
#include <string>

#include "driver/target.hpp"
#include "onnxmap/document.hpp"
#include "support/encode.hpp"
#include "support/temp_folder.hpp"

// Takes the input as a `location`, in a folder with links that lead in and out. None gives a file
// outside the folder.
namespace onnxmap::fuzz {
namespace {

namespace fs = std::filesystem;

/// The folder lies so deep that even a broken guard could reach only this run's own files.
constexpr int sandbox_depth = 8;

struct Sandbox {
  Sandbox() {
    fs::path parent = root.path();
    for (int level = 0; level < sandbox_depth; ++level) parent /= "a";
    folder = parent / "model";
    for (const char* name : {"model/data", "model/sub/data", "model/a..b"}) {
      root.write(parent / name, "I");
    }
    for (const char* name : {"data", "model2/data", "outside/data"}) root.write(parent / name, "O");
    fs::create_symlink("data", folder / "in");
    fs::create_symlink("sub", folder / "down");
    fs::create_symlink("../outside", folder / "out");
    fs::create_symlink(parent / "outside/data", folder / "far");
    fs::create_symlink("loop", folder / "loop");
    fs::create_symlink("absent", folder / "dangling");
    fs::create_symlink("../model", parent / "outside/back");
  }

  test::TempFolder root;
  fs::path folder;
};

void follow_location(std::string_view input) {
  static const Sandbox sandbox;
  if (std::ranges::count(input, '.') > std::ptrdiff_t{2} * sandbox_depth) return;
  std::string location(input);
  if (input.find_first_of("/\\") == 0) location.insert(0, sandbox.folder.native());

  using test::bytes_field;
  const Memory tensor =
      test::in_memory(test::int_field(2, 2) + test::int_field(14, 1) +
                      bytes_field(13, bytes_field(1, "location") + bytes_field(2, location)));
  for (const Links links : {Links::confined, Links::strict}) {
    const TensorDocument document =
        TensorDocument::open(tensor, {.external = {.base_folder = sandbox.folder, .links = links}})
            .value();
    const Result<Bytes> data = document.view().bytes();
    require(data || input != "data", "a plain name is found");
    require(!data || test::as_text(*data) == "I", "the data comes from inside the folder");
  }
}

const Target locations_target{"locations", follow_location};

}  // namespace
}  // namespace onnxmap::fuzz
