#pragma once

#include <string_view>

#include "onnxmap/message_type.hpp"

// Each file in fuzz/ is one target, which scripts/fuzz knows by the file's name.
namespace onnxmap::fuzz {

/// Defining one at namespace scope adds a target.
struct Target {
  Target(std::string_view name, void (*run)(std::string_view input)) noexcept;
};

/// Ends the run as a finding unless the claim holds.
void require(bool holds, std::string_view claim);

/// A root other than a model, as the input's last byte chooses.
MessageType other_root(std::string_view input) noexcept;

}  // namespace onnxmap::fuzz
