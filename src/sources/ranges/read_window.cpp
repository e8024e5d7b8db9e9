#include "ranges/read_window.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "base/try.hpp"

namespace onnxmap::detail {

namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t last_step = 4096 * kibibyte;
constexpr std::size_t requests_in_a_call = 32;
/// Wrong guesses may lie far ahead, where the reader would be long in dropping them.
constexpr std::size_t most_guesses_held = 256;
/// Names grow a digit now and then, and a header is seldom longer than this.
constexpr std::size_t drift_in_a_jump = 16;
constexpr std::size_t longest_usual_header = kibibyte;

}  // namespace

ReadWindow::ReadWindow(const io::Content& file) noexcept
    : ForwardReader(file.size()),
      file_(&file),
      sizes_(file.is_distant() ? Sizes{io::distant_opening_read, 32 * kibibyte, 2, 6 * kibibyte,
                                       9 * kibibyte, 0.15}
                               : Sizes{4 * kibibyte, 4 * kibibyte, 1, 0, 3 * kibibyte, 0.6}) {}

Result<Bytes> ReadWindow::at(std::uint64_t offset, std::size_t least) {
  const std::uint64_t needed = std::min<std::uint64_t>(least, size_ - offset);
  if (held_from(offset).size() < needed) move_to(offset);
  if (held_from(offset).size() < needed) ONNXMAP_TRY(fetch(offset, least));
  return held_from(offset);
}

void ReadWindow::skip(std::uint64_t offset, std::uint64_t length) {
  // A shorter one is as quickly read through.
  if (length < sizes_.first_step) return;
  guesser_.note({std::min<std::uint64_t>(offset - landing_, sizes_.first_step), length});
  landing_ = offset + length;
}

Bytes ReadWindow::held_from(std::uint64_t offset) const noexcept {
  if (offset < start_ || offset - start_ > held_.size()) return {};
  return Bytes(held_).subspan(static_cast<std::size_t>(offset - start_));
}

void ReadWindow::move_to(std::uint64_t offset) {
  while (!guessed_.empty() && guessed_.begin()->first <= offset) {
    Pieces::node_type piece = guessed_.extract(guessed_.begin());
    if (piece.key() + piece.mapped().size() <= start_ + held_.size()) continue;
    start_ = piece.key();
    held_ = std::move(piece.mapped());
  }
}

Result<void> ReadWindow::fetch(std::uint64_t offset, std::size_t least) {
  const std::uint64_t dense = offset - landing_;
  const std::uint64_t step = std::clamp<std::uint64_t>(
      dense * sizes_.growth, offset == 0 ? sizes_.opening_step : sizes_.first_step, last_step);
  const std::size_t kept = held_from(offset).size();
  held_.erase(held_.begin(), held_.end() - static_cast<std::ptrdiff_t>(kept));
  held_.resize(static_cast<std::size_t>(
      std::min(size_ - offset, kept + std::max<std::uint64_t>(least, step))));
  start_ = offset;

  std::vector<ReadRequest> requests{{offset + kept, std::span(held_).subspan(kept)}};
  if (dense <= sizes_.first_step) add_guesses(requests);
  return file_->read(requests);
}

void ReadWindow::add_guesses(std::vector<ReadRequest>& requests) {
  while (guessed_.size() > most_guesses_held) guessed_.erase(std::prev(guessed_.end()));
  for (const HeaderGuesser::Guess& guess :
       guesser_.guess(landing_, size_, 2 * requests_in_a_call, sizes_.least_chance)) {
    if (requests.size() == requests_in_a_call) return;
    if (holds(guess.offset, longest_usual_header)) continue;
    const std::uint64_t drift = guess.jumps * drift_in_a_jump;
    // Where the sizes repeat so well, the structure between them does too.
    const std::size_t narrowing = guess.chance > 0.8 ? 3 : 1;
    const std::uint64_t before =
        std::min<std::uint64_t>(guess.crossed, sizes_.before_a_guess / narrowing) + drift;
    const std::uint64_t after = std::max<std::uint64_t>(guess.structure + longest_usual_header,
                                                        sizes_.after_a_guess / narrowing);
    const std::uint64_t begin = guess.offset - before;
    const std::uint64_t length = before + std::min(size_ - guess.offset, after + drift);
    const auto piece =
        guessed_.emplace(begin, std::vector<std::byte>(static_cast<std::size_t>(length)));
    requests.push_back({begin, piece->second});
  }
}

bool ReadWindow::holds(std::uint64_t offset, std::uint64_t length) const {
  const std::uint64_t end = offset + std::min(length, size_ - offset);
  return end <= start_ + held_.size() ||
         std::any_of(guessed_.begin(), guessed_.upper_bound(offset),
                     [&](const auto& piece) { return end <= piece.first + piece.second.size(); });
}

}  // namespace onnxmap::detail
