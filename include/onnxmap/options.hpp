#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxmap/bytes.hpp"
#include "onnxmap/limits.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap {

/// Part of an open regular file, such as a stored entry of an archive. The descriptor stays the
/// caller's, who may close it as soon as `open` returns.
struct Descriptor {
  int fd = -1;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> length{};  ///< By default, to the end of the file.
};

class ByteSource;

/// What can be opened. A `ByteSource` that does not `map` is read as `Loading::ranges` reads a
/// file.
using Input = std::variant<std::filesystem::path, Descriptor, Memory, std::shared_ptr<ByteSource>>;

enum class Verify : std::uint8_t {
  eager,  ///< `open` checks the whole encoding once, skipping payloads.
  lazy,   ///< Damage reads as absence, and is recorded for `Document::damage`.
};

/// How files are brought in: the model, and its data files too.
enum class Loading : std::uint8_t {
  map,   ///< No copy. The file is guarded against writers: see `guard.hpp`.
  read,  ///< A private copy.
  /// The structure alone is copied, and large payloads are read when they are asked for. It needs
  /// no address space for them.
  ranges,
};

/// Which links a data file may be reached through.
enum class Links : std::uint8_t {
  confined,  ///< Any that end inside an allowed folder, as those of a Hugging Face cache do.
  strict,    ///< No symbolic or hard link at all: for an unpacked archive from a stranger.
};

/// Gives the whole data file that a `location` names. The location is the model's own text,
/// unchecked. A success is kept, so each location is asked for once; calls never overlap.
using Resolver = std::function<Result<Memory>(std::string_view location)>;

/// Where external data is looked for.
struct ExternalOptions {
  /// What locations are relative to. By default, the folder of the model's path; a model without a
  /// path needs this, a resolver, or a `ByteSource` that opens them.
  std::filesystem::path base_folder{};
  /// More folders that a location may lead into.
  std::vector<std::filesystem::path> allowed_roots{};
  Links links = Links::confined;
  /// Replaces the file system, and the three options above, altogether.
  Resolver resolver{};
};

struct OpenOptions {
  Verify verify = Verify::eager;
  Loading loading = Loading::map;
  /// Gives back the pages that opening and the library's own passes have left behind them. One
  /// touch can map 2 MB, so set this where resident memory is bounded. It costs some page faults.
  bool release_pages = false;
  Limits limits{};
  ExternalOptions external{};
  /// How many threads a load or statistics of this model use, the caller's included, where their
  /// own options do not say. Zero chooses, and one starts none. Opening itself starts none.
  unsigned threads = 0;
};

}  // namespace onnxmap
