#pragma once

#include <algorithm>
#include <functional>
#include <iostream>
#include <string>
#include <string_view>

#include "cli/verb.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/result.hpp"

// What the command says on standard error.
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

inline void print_warning(std::string_view warning) {
  std::cerr << "onnxmap: warning: " << warning << '\n';
}

/// Names each tensor that a verb could not read. The verb reports the rest, and then fails.
class Skipped {
 public:
  std::function<void(const Error&)> callback() {
    return [this](const Error& reason) {
      any_ = true;
      print_error(reason);
    };
  }

  bool any() const { return any_; }

  Result<Exit> exit_for(const Result<void>& outcome) const {
    return outcome && any_ ? Exit::failure : cli::exit_for(outcome);
  }

 private:
  bool any_ = false;
};

}  // namespace onnxmap::cli
