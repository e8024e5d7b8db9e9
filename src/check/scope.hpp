#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "views/name_table.hpp"

namespace onnxmap::checking {

using detail::NameTable;

/// The values that the graph in hand can see: its own so far, and those of the graphs around it.
class Scope {
 public:
  enum class Visible : std::uint8_t { no, outside, here };

  void enter() { starts_.push_back(definitions_.size()); }
  /// Forgets what the graph defined.
  void leave() noexcept;

  Visible find(std::string_view name) const noexcept;
  /// Says how the name was visible before.
  Visible define(std::string_view name);

 private:
  struct Definition {
    std::size_t number;
    std::size_t earlier_depth;
  };

  Visible visibility(std::size_t depth) const noexcept {
    if (depth == 0) return Visible::no;
    return depth == starts_.size() ? Visible::here : Visible::outside;
  }

  NameTable names_;
  std::vector<std::size_t> depths_;  ///< By a name's number: of the graph that has it, or zero.
  std::vector<Definition> definitions_;
  std::vector<std::size_t> starts_;  ///< Of each open graph's definitions.
};

}  // namespace onnxmap::checking
