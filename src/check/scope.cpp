#include "check/scope.hpp"

#include <optional>
#include <utility>

namespace onnxmap::checking {

void Scope::leave() noexcept {
  for (; definitions_.size() > starts_.back(); definitions_.pop_back()) {
    depths_[definitions_.back().number] = definitions_.back().earlier_depth;
  }
  starts_.pop_back();
}

Scope::Visible Scope::find(std::string_view name) const noexcept {
  const std::optional<std::size_t> number = names_.find(name);
  return number ? visibility(depths_[*number]) : Visible::no;
}

Scope::Visible Scope::define(std::string_view name) {
  const auto [number, is_new] = names_.insert(name);
  if (is_new) depths_.push_back(0);
  const std::size_t earlier = std::exchange(depths_[number], starts_.size());
  if (earlier != starts_.size()) definitions_.push_back({number, earlier});
  return visibility(earlier);
}

}  // namespace onnxmap::checking
