#include "check/names.hpp"

#include <algorithm>

#include "views/name_hash.hpp"

namespace onnxmap::checking {

std::size_t NameTable::probe(std::string_view name, std::uint64_t hash) const noexcept {
  const std::size_t mask = buckets_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    const Bucket& bucket = buckets_[at];
    if (bucket.number_plus_one == 0) return at;
    if (bucket.hash == hash && names_[bucket.number_plus_one - 1] == name) return at;
  }
}

void NameTable::grow() {
  std::vector<Bucket> larger(std::max<std::size_t>(16, 2 * buckets_.size()));
  const std::size_t mask = larger.size() - 1;
  for (const Bucket& bucket : buckets_) {
    if (bucket.number_plus_one == 0) continue;
    std::size_t at = bucket.hash & mask;
    while (larger[at].number_plus_one != 0) at = (at + 1) & mask;
    larger[at] = bucket;
  }
  buckets_ = std::move(larger);
  names_.reserve(buckets_.size() / 2);
}

std::optional<std::size_t> NameTable::find(std::string_view name) const noexcept {
  if (names_.empty()) return std::nullopt;
  const std::size_t found = buckets_[probe(name, detail::NameHash()(name))].number_plus_one;
  return found != 0 ? std::optional(found - 1) : std::nullopt;
}

std::pair<std::size_t, bool> NameTable::insert(std::string_view name) {
  if (2 * names_.size() >= buckets_.size()) grow();
  const std::uint64_t hash = detail::NameHash()(name);
  Bucket& bucket = buckets_[probe(name, hash)];
  if (bucket.number_plus_one != 0) return {bucket.number_plus_one - 1, false};
  names_.push_back(name);
  bucket = {hash, names_.size()};
  return {names_.size() - 1, true};
}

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
