#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "io/content.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"
#include "ranges/hop_guesser.hpp"

namespace onnxmap::detail {

/// Reads forward through a file in few calls: little after a hop, since another is likely, and ever
/// more while the structure stays dense. Each call also asks for where later hops may land.
class ReadWindow {
 public:
  explicit ReadWindow(const io::Content& file) noexcept;

  /// The bytes from `offset` on: at least `least` of them, or all that the file has left. They are
  /// valid until the next call.
  Result<Bytes> at(std::uint64_t offset, std::size_t least);
  /// Tells of a payload that will not be asked for.
  void skip(std::uint64_t offset, std::uint64_t length);

 private:
  /// How many bytes it is worth spending to save a call.
  struct Appetite {
    std::size_t opening_step;
    std::size_t first_step;  ///< After a hop.
    std::size_t growth;      ///< A later step, as a multiple of what was read since the hop.
    std::size_t before_a_guess;
    std::size_t after_a_guess;
    double least_chance;
  };
  using Pieces = std::multimap<std::uint64_t, std::vector<std::byte>>;

  Bytes held_from(std::uint64_t offset) const noexcept;
  /// Takes the piece that reaches furthest from `offset`, and drops those before it.
  void move_to(std::uint64_t offset);
  Result<void> fetch(std::uint64_t offset, std::size_t least);
  /// Makes room for each new guess.
  void add_guesses(std::vector<ReadRequest>& requests);
  bool holds(std::uint64_t offset, std::uint64_t length) const;

  const io::Content* file_;
  Appetite appetite_;
  std::vector<std::byte> held_;
  std::uint64_t start_ = 0;
  /// By offset.
  Pieces guessed_;
  HopGuesser guesser_;
  /// Where the last hop ended.
  std::uint64_t landing_ = 0;
};

}  // namespace onnxmap::detail
