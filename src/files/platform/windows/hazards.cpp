#include <algorithm>
#include <array>

#include "platform/path.hpp"

namespace onnxmap::platform {

namespace {

constexpr std::string_view separators = "/\\";

bool is_separator(char byte) noexcept { return byte == '/' || byte == '\\'; }

/// In any folder, and with any extension.
bool names_a_device(std::string_view name) {
  std::string stem(name.substr(0, name.find('.')));
  stem.erase(stem.find_last_not_of(' ') + 1);
  for (char& byte : stem) byte = byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 32) : byte;
  if (stem.starts_with("COM") || stem.starts_with("LPT")) {
    const std::string_view number = std::string_view(stem).substr(3);
    // Windows counts the superscripts one to three as digits.
    return (number.size() == 1 && number[0] >= '0' && number[0] <= '9') || number == "\xC2\xB9" ||
           number == "\xC2\xB2" || number == "\xC2\xB3";
  }
  constexpr std::array<std::string_view, 6> devices{"CON", "PRN",    "AUX",
                                                    "NUL", "CONIN$", "CONOUT$"};
  return std::ranges::count(devices, stem) != 0;
}

std::string_view hazard_in_name(std::string_view name) {
  if (name == "." || name == "..") return {};
  if (name.find(':') != std::string_view::npos) {
    return "the location has a colon, which on Windows names a drive or an alternate stream";
  }
  if (name.ends_with('.') || name.ends_with(' ')) {
    return "the location has a name that ends in a dot or a space, which Windows would drop";
  }
  return names_a_device(name) ? "the location is the name of a device on Windows" : "";
}

}  // namespace

std::string_view hazard_in(std::string_view location) {
  if (!location.empty() && is_separator(location[0])) {
    // Merely looking at a network path would send the user's credentials to its host.
    return location.size() > 1 && is_separator(location[1])
               ? "the location is a network or device path"
               : "the location is absolute, and has no drive letter";
  }
  const bool has_drive = location.size() > 2 && (location[0] | 32) >= 'a' &&
                         (location[0] | 32) <= 'z' && location[1] == ':' &&
                         is_separator(location[2]);
  if (has_drive) location.remove_prefix(3);
  while (!location.empty()) {
    const std::string_view name = location.substr(0, location.find_first_of(separators));
    if (const std::string_view hazard = hazard_in_name(name); !hazard.empty()) return hazard;
    location.remove_prefix(std::min(name.size() + 1, location.size()));
  }
  return {};
}

}  // namespace onnxmap::platform
