#include "platform/guarded_mapping.hpp"

#include <atomic>
#include <cstdlib>
#include <string_view>

#include "onnxmap/guard.hpp"

namespace onnxmap {

namespace {

enum class GuardSetting : std::uint8_t { by_environment, on, off };

std::atomic<GuardSetting> guard_setting{GuardSetting::by_environment};
/// Of all threads, since a call may hand its reading to others.
std::atomic<std::size_t> checked_reads{0};

}  // namespace

void set_guard_enabled(bool enabled) noexcept {
  guard_setting = enabled ? GuardSetting::on : GuardSetting::off;
}

namespace platform {

bool is_guard_enabled() noexcept {
  const GuardSetting setting = guard_setting;
  if (setting != GuardSetting::by_environment) return setting == GuardSetting::on;
  const char* const value = std::getenv("ONNXMAP_GUARD");
  return value == nullptr || std::string_view(value) != "0";
}

CheckedRead::CheckedRead() noexcept { ++checked_reads; }

CheckedRead::~CheckedRead() { --checked_reads; }

bool CheckedRead::is_under_way() noexcept { return checked_reads != 0; }

}  // namespace platform

}  // namespace onnxmap
