#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "io/content.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"
#include "ranges/header_guesser.hpp"
#include "ranges/structure.hpp"

namespace onnxmap::detail {

/// Reads forward through a file in few calls: little after a jump, since another is likely, and
/// ever more while the structure stays dense. Each call also asks for where later jumps may land.
class ReadWindow final : public ForwardReader {
 public:
  explicit ReadWindow(const io::Content& file) noexcept;

  Result<Bytes> at(std::uint64_t offset, std::size_t least) override;
  void skip(std::uint64_t offset, std::uint64_t length) override;

 private:
  /// How many bytes it is worth spending to save a call.
  struct Sizes {
    std::size_t opening_step;
    std::size_t first_step;  ///< After a jump.
    std::size_t growth;      ///< A later step, as a multiple of what was read since the jump.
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
  Sizes sizes_;
  std::vector<std::byte> held_;
  std::uint64_t start_ = 0;
  /// By offset.
  Pieces guessed_;
  HeaderGuesser guesser_;
  /// Where the last jump ended.
  std::uint64_t landing_ = 0;
};

}  // namespace onnxmap::detail
