#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "onnxmap/progress.hpp"

namespace onnxmap::cli {

/// One line on standard error, drawn only on a terminal and only once the work has proved long.
class ProgressBar {
 public:
  /// `activity` reads like "hashing", and must outlive the bar.
  explicit ProgressBar(std::string_view activity);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// Counts bytes; a `total` of zero is unknown. Reaching the total erases the line, so that
  /// results can follow.
  void update(std::uint64_t done, std::uint64_t total);
  /// Calls `update`. Empty where nothing would be drawn.
  Progress callback();

 private:
  using Clock = std::chrono::steady_clock;

  void erase();

  std::string_view activity_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point started_;
  Clock::time_point next_draw_;
};

}  // namespace onnxmap::cli
