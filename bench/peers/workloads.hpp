#pragma once

#include <array>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace onnxmap::bench {

/// What make_workloads.py writes at full size.
inline constexpr std::array generated_workloads = {"embedded", "external", "graph", "exported",
                                                   "trees",    "varint",   "shards"};
/// What download_models.py adds.
inline constexpr std::array real_workloads = {"minilm", "kokoro", "piper"};

inline std::filesystem::path workload_file(const std::string& name) {
  const char* folder = std::getenv("ONNXMAP_WORKLOADS");
  return std::filesystem::path(folder != nullptr ? folder : "build/workloads") / (name + ".onnx");
}

}  // namespace onnxmap::bench
