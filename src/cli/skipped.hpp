#pragma once

#include <functional>
#include <iostream>

#include "cli/verb.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::cli {

/// Names each tensor that a verb could not read. The verb reports the rest, and then fails.
class Skipped {
 public:
  std::function<void(const Error&)> callback() {
    return [this](const Error& reason) {
      any_ = true;
      std::cerr << "onnxmap: " << reason.message() << '\n';
    };
  }

  Result<Exit> exit_for(const Result<void>& outcome) const {
    return outcome && any_ ? Exit::failure : cli::exit_for(outcome);
  }

 private:
  bool any_ = false;
};

}  // namespace onnxmap::cli
