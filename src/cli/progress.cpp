#include "cli/progress.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <iostream>
#include <string>

#include "platform/process.hpp"

namespace onnxmap::cli {

namespace {

constexpr std::chrono::milliseconds quiet_start{500};
constexpr std::chrono::milliseconds between_draws{100};
constexpr std::string_view erase_to_line_end = "\x1B[K";

/// Such as `hashing [=====               ]  25%  450 of 1,800 MiB, 390 MiB/s, 3 s left`.
std::string progress_line(std::string_view activity, std::uint64_t done, std::uint64_t total,
                          double seconds) {
  const auto mebibytes = [](std::uint64_t bytes) { return fmt::group_digits(bytes >> 20U); };
  const double speed = static_cast<double>(done >> 20U) / seconds;
  if (done == 0 || total < done) {
    return fmt::format("{} {} MiB, {:.0f} MiB/s", activity, mebibytes(done), speed);
  }
  constexpr std::size_t cells = 20;
  const double share = static_cast<double>(done) / static_cast<double>(total);
  return fmt::format("{} [{:<{}}] {:3}%  {} of {} MiB, {:.0f} MiB/s, {:.0f} s left", activity,
                     std::string(static_cast<std::size_t>(share * cells), '='), cells,
                     static_cast<int>(share * 100), mebibytes(done), mebibytes(total), speed,
                     seconds / share - seconds);
}

}  // namespace

ProgressBar::ProgressBar(std::string_view activity)
    : activity_(activity),
      on_terminal_(platform::errors_go_to_a_terminal()),
      started_(Clock::now()),
      next_draw_(started_ + quiet_start) {}

void ProgressBar::update(std::uint64_t done, std::uint64_t total) {
  if (!on_terminal_) return;
  if (done == total) return erase();
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + between_draws;

  const std::chrono::duration<double> spent = now - started_;
  // A line that wrapped could not be drawn over.
  const std::string line = progress_line(activity_, done, total, spent.count())
                               .substr(0, platform::terminal_width().value_or(80) - 1);
  std::cerr << fmt::format("\r{}{}", line, erase_to_line_end);
  drawn_ = true;
}

Progress ProgressBar::callback() {
  if (!on_terminal_) return {};
  return [this](std::uint64_t done, std::uint64_t total) { update(done, total); };
}

void ProgressBar::erase() {
  if (drawn_) std::cerr << '\r' << erase_to_line_end;
  drawn_ = false;
}

}  // namespace onnxmap::cli
