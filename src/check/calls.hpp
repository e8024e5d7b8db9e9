#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "check/reporter.hpp"
#include "onnxmap/function.hpp"
#include "views/name_hash.hpp"

namespace onnxmap::checking {

/// Which of a model's functions call which.
class CallGraph {
 public:
  /// Gives it the next number. Fails if an earlier one has the same domain, name and overload.
  bool add_function(const FunctionView& function);
  /// Does nothing unless the node's operator is one of the functions.
  void add_call(std::size_t caller, const NodeView& node);

  /// Reports each call that closes a cycle, and each chain of calls that is too long.
  void check(Reporter& report) const;

 private:
  struct Call {
    std::size_t callee;
    View node;
  };
  struct Function {
    View view;
    std::vector<Call> calls{};
  };

  std::unordered_map<std::string, std::size_t, detail::NameHash> numbers_;
  std::vector<Function> functions_;
};

}  // namespace onnxmap::checking
