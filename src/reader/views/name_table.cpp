#include "views/name_table.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <new>

namespace onnxmap::detail {

constexpr std::size_t most_names = std::numeric_limits<std::int32_t>::max();

NameTable::NameTable(std::size_t expected_entries) {
  entries_.reserve(expected_entries);
  links_.reserve(expected_entries);
}

void NameTable::append(std::string_view name, std::uint32_t hash, std::size_t position) {
  if (std::max({name.size(), position, entries_.size()}) >= most_names) throw std::bad_alloc();
  entries_.push_back(
      {name.data(), static_cast<std::uint32_t>(name.size()), static_cast<std::uint32_t>(position)});
  links_.push_back(hash);
}

void NameTable::seal() {
  entries_.shrink_to_fit();
  links_.shrink_to_fit();
  make_cells(entries_.size());
  for (std::size_t i = 0; i < entries_.size(); ++i) links_[i] = place(i);
}

std::pair<std::size_t, bool> NameTable::insert(std::string_view name) {
  const std::size_t count = entries_.size();
  if (2 * count >= cells_.size()) {
    const std::size_t room = std::max<std::size_t>(3 * count, 16);
    entries_.reserve(room);
    links_.reserve(room);
    make_cells(room);
    for (std::size_t i = 0; i < count; ++i) place(i);
  }
  const std::uint32_t hash = hash_of(name);
  std::uint32_t& cell = cells_[cell_for(name, hash)];
  if (cell != 0) return {(cell & number_mask_) - 1, false};
  append(name, hash, count);
  cell = hash * (number_mask_ + 1) | static_cast<std::uint32_t>(count + 1);
  return {count, true};
}

std::optional<std::size_t> NameTable::find(std::string_view name) const noexcept {
  const std::uint32_t cell = cells_.empty() ? 0 : cells_[cell_for(name, hash_of(name))];
  return cell != 0 ? std::optional<std::size_t>((cell & number_mask_) - 1) : std::nullopt;
}

void NameTable::make_cells(std::size_t room) {
  if (room >= most_names) throw std::bad_alloc();
  cells_.assign(room + room / 2 + 1, 0);
  number_mask_ = std::bit_ceil(static_cast<std::uint32_t>(room) + 1) - 1;
}

std::uint32_t NameTable::place(std::size_t entry) noexcept {
  const std::uint32_t hash = links_[entry];
  std::uint32_t& cell = cells_[cell_for({entries_[entry].name, entries_[entry].size}, hash)];
  const auto number = static_cast<std::uint32_t>(entry + 1);
  return std::exchange(cell, hash * (number_mask_ + 1) | number) & number_mask_;
}

std::size_t NameTable::cell_for(std::string_view name, std::uint32_t hash) const noexcept {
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
