#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "views/name_hash.hpp"

namespace onnxmap::detail {

/// From names to the positions that have them. The names stay where they are, in the model.
class NameIndex {
 public:
  explicit NameIndex(std::size_t expected_entries);

  /// Throws `std::bad_alloc` for what an index cannot hold, so that the caller scans instead.
  void add(std::string_view name, std::size_t position);
  /// Ends the adding, and makes look-ups possible.
  void seal();

  /// Calls `visit(position)` for each entry of that name, last first, until it returns false.
  template <class Visit>
  void visit(std::string_view name, Visit visit) const {
    const auto hash = static_cast<std::uint32_t>(NameHash()(name));
    std::uint32_t number = cells_[cell_for(name, hash)] & number_mask_;
    while (number != 0 && visit(entries_[number - 1].position)) number = links_[number - 1];
  }

 private:
  struct Entry {
    const char* name;
    std::uint32_t size;
    std::uint32_t position;
  };

  /// The cell that has this name, or the empty one that would.
  std::size_t cell_for(std::string_view name, std::uint32_t hash) const noexcept;

  // Entries are numbered from 1 in the order of adding, so look-ups that follow the graph's order
  // read them in sequence, and only the small table of cells is read at random.
  std::vector<Entry> entries_;
  /// By entry: the number of the previous one of the same name. Until sealed, its hash.
  std::vector<std::uint32_t> links_;
  /// Open addressing, one cell a name: its last entry's number, with hash bits above that.
  std::vector<std::uint32_t> cells_;
  std::uint32_t number_mask_ = 0;
};

}  // namespace onnxmap::detail
