#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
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
  void leave() noexcept {
    for (; definitions_.size() > starts_.back(); definitions_.pop_back()) {
      depths_[definitions_.back().number] = definitions_.back().earlier_depth;
    }
    starts_.pop_back();
  }

  Visible find(std::string_view name) const noexcept {
    const std::optional<std::size_t> number = names_.find(name);
    return number ? visibility(depths_[*number]) : Visible::no;
  }

  /// Says how the name was visible before.
  Visible define(std::string_view name) {
    const auto [number, is_new] = names_.insert(name);
    if (is_new) depths_.push_back(0);
    const std::size_t earlier = std::exchange(depths_[number], starts_.size());
    if (earlier != starts_.size()) definitions_.push_back({number, earlier});
    return visibility(earlier);
  }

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
