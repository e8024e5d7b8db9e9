#pragma once

namespace onnxmap::cli {

/// From now on, touching a mapped page that the file has lost ends the command with a message and
/// `Exit::failure`, instead of a crash.
void explain_bus_errors();

}  // namespace onnxmap::cli
