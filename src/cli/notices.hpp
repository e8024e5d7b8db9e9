#pragma once

#include <functional>
#include <iostream>
#include <string_view>

#include "cli/error_line.hpp"
#include "cli/verb.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/result.hpp"

// What a verb says on standard error, and then goes on.
namespace onnxmap::cli {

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
