#include "check/calls.hpp"

#include <algorithm>
#include <string_view>

#include "schema/domains.hpp"

namespace onnxmap::checking {

namespace {

constexpr std::size_t max_call_depth = 100;

std::string function_key(std::string_view domain, std::string_view name,
                         std::string_view overload) {
  domain = schema::custom_domain(domain);
  return concat(domain.size(), ":", name.size(), ":", domain, name, overload);
}

}  // namespace

bool CallGraph::add_function(const FunctionView& function) {
  functions_.push_back({function});
  const std::string key = function_key(function.domain(), function.name(), function.overload());
  return numbers_.emplace(key, functions_.size() - 1).second;
}

void CallGraph::add_call(std::size_t caller, const NodeView& node) {
  const auto callee = numbers_.find(function_key(node.domain(), node.op_type(), node.overload()));
  if (callee != numbers_.end()) functions_[caller].calls.push_back({callee->second, node});
}

// A depth-first search with a stack of its own, as a chain may pass through every function.
void CallGraph::check(Reporter& report) const {
  struct State {
    std::size_t next_call = 0;
    std::size_t depth = 0;  ///< Of the longest chain from here. Zero until it is reached.
    bool finished = false;
  };
  std::vector<State> states(functions_.size());
  std::vector<std::size_t> chain;
  const auto reach = [&](std::size_t function) {
    states[function].depth = 1;
    chain.push_back(function);
  };

  for (std::size_t root = 0; root < functions_.size(); ++root) {
    if (states[root].depth == 0) reach(root);
    while (!chain.empty()) {
      const Function& function = functions_[chain.back()];
      State& state = states[chain.back()];
      if (state.next_call == function.calls.size()) {
        if (state.depth == max_call_depth + 1) {
          report.error(FindingCode::function_limit, {function.view},
                       concat("calls from here go more than ", max_call_depth, " functions deep"));
        }
        state.finished = true;
        chain.pop_back();
        continue;
      }
      const Call& call = function.calls[state.next_call];
      if (states[call.callee].depth == 0) {
        reach(call.callee);
        continue;
      }
      ++state.next_call;
      if (states[call.callee].finished) {
        state.depth = std::max(state.depth, states[call.callee].depth + 1);
      } else {
        report.error(FindingCode::recursive_function, {call.node},
                     concat("this call of functions[", call.callee, "] leads back here"));
      }
    }
  }
}

}  // namespace onnxmap::checking
