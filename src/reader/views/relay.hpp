#pragma once

#include <cstddef>
#include <memory>

#include "io/crew.hpp"
#include "views/scan.hpp"

namespace onnxmap::detail {

/// Checks a long list of messages on several threads.
///
/// Nothing says where a record starts but the one before it. So each thread guesses where the first
/// one in its leg of the file starts, and its work counts only if the leg before ends just there.
/// Threads only ever vouch for sound records: the scan finds any damage itself, in file order.
class Relay {
 public:
  /// Passes the sound, ordinary records from `begin` on that start before `stop`.
  using CheckRun = Run (*)(const ListAhead& list, const std::byte* begin,
                           const std::byte* stop) noexcept;

  /// The run that starts the rest of the list. It is empty if threads are not worth it.
  Run check(const ListAhead& list, CheckRun check_run) noexcept;

 private:
  /// False if the list has ended.
  bool run_round(const ListAhead& list, CheckRun check_run, std::size_t legs, Run& so_far);

  std::unique_ptr<io::Crew> crew_;
  /// Where the last run broke off. A list has to prove itself anew from there.
  std::size_t last_end_ = 0;
};

}  // namespace onnxmap::detail
