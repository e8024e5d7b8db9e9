#pragma once

#include <algorithm>
#include <iostream>
#include <string>
#include <string_view>

#include "onnxmap/error.hpp"

namespace onnxmap::cli {

/// The reader names a limit as C++, C and Python do. Here it gets the name of its flag.
inline void print_error(const Error& error, std::string_view lead = "") {
  std::string line = error.message();
  for (const std::string_view limit : {"(max_nesting)", "(max_dense_bytes)"}) {
    const std::size_t at = line.rfind(limit);
    if (error.code() != ErrorCode::limit_exceeded || at == std::string::npos) continue;
    std::string flag = "(--" + std::string(limit.substr(1));
    std::ranges::replace(flag, '_', '-');
    line.replace(at, limit.size(), flag);
  }
  std::cerr << "onnxmap: " << lead << line << '\n';
}

}  // namespace onnxmap::cli
