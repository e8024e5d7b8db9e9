#include "views/name_index.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <new>

namespace onnxmap::detail {

NameIndex::NameIndex(std::size_t expected_entries) {
  entries_.reserve(expected_entries);
  links_.reserve(expected_entries);
}

void NameIndex::add(std::string_view name, std::size_t position) {
  constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
  if (std::max({name.size(), position, entries_.size()}) >= most) throw std::bad_alloc();
  entries_.push_back(
      {name.data(), static_cast<std::uint32_t>(name.size()), static_cast<std::uint32_t>(position)});
  links_.push_back(static_cast<std::uint32_t>(NameHash()(name)));
}

void NameIndex::seal() {
  entries_.shrink_to_fit();
  links_.shrink_to_fit();
  const auto count = static_cast<std::uint32_t>(entries_.size());
  number_mask_ = std::bit_ceil(count + 1) - 1;
  cells_.assign(std::size_t{count} + count / 2 + 1, 0);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t hash = links_[i];
    std::uint32_t& cell = cells_[cell_for({entries_[i].name, entries_[i].size}, hash)];
    links_[i] = cell & number_mask_;
    cell = hash * (number_mask_ + 1) | (i + 1);
  }
}

std::size_t NameIndex::cell_for(std::string_view name, std::uint32_t hash) const noexcept {
  // The hash's high bits choose the cell, and its low bits are kept in it.
  const std::uint32_t mark = hash * (number_mask_ + 1);
  auto at = static_cast<std::size_t>(std::uint64_t{hash} * cells_.size() >> 32U);
  for (; cells_[at] != 0; at = at + 1 == cells_.size() ? 0 : at + 1) {
    if ((cells_[at] & ~number_mask_) != mark) continue;
    const Entry& entry = entries_[(cells_[at] & number_mask_) - 1];
    if (std::string_view(entry.name, entry.size) == name) break;
  }
  return at;
}

}  // namespace onnxmap::detail
