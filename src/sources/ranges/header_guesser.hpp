#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace onnxmap::detail {

/// A model has no index: each tensor's header gives the place of the next. But layers repeat, so
/// the sizes of the payloads so far tell where later headers are likely to be.
class HeaderGuesser {
 public:
  /// Some structure, and the payload that follows it.
  struct Jump {
    std::uint64_t structure;
    std::uint64_t payload;
  };

  struct Guess {
    std::uint64_t offset;     ///< Where a payload would end.
    std::uint64_t crossed;    ///< The structure on the way there, which may prove shorter.
    std::uint64_t structure;  ///< How much is expected from there on.
    std::size_t jumps;
    double chance;
  };

  void note(Jump jump);

  /// Up to `most` places before `end`, the likeliest first. `from` is where the last payload ended.
  /// It looks further ahead the more jumps were noted since it was last asked.
  std::vector<Guess> guess(std::uint64_t from, std::uint64_t end, std::size_t most,
                           double least_chance);

 private:
  std::vector<Jump> recent_;
  std::size_t noted_since_asked_ = 0;
};

}  // namespace onnxmap::detail
