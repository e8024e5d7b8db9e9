#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "views/name_hash.hpp"

namespace onnxmap::detail {

/// A hash table of names, which stay in the model. It stays sound even if they change there. Adding
/// what it cannot hold throws `std::bad_alloc`.
class NameTable {
 public:
  NameTable() = default;
  explicit NameTable(std::size_t expected_entries);

  // To number distinct names from zero, as they come.

  /// The name's number, and whether it is new.
  std::pair<std::size_t, bool> insert(std::string_view name);
  bool is_new(std::string_view name) { return insert(name).second; }
  std::optional<std::size_t> find(std::string_view name) const noexcept;

  // Or to index a whole list, in which names may repeat.

  void add(std::string_view name, std::size_t position) { append(name, hash_of(name), position); }
  /// Ends the adding, and makes look-ups possible.
  void seal();

  /// Calls `visit(position)` for each entry of that name, last first, until it returns false.
  template <class Visit>
  void visit(std::string_view name, Visit visit) const {
    std::uint32_t number = cells_[cell_for(name, hash_of(name))] & number_mask_;
    while (number != 0 && visit(entries_[number - 1].position)) number = links_[number - 1];
  }

 private:
  struct Entry {
    const char* name;
    std::uint32_t size;
    std::uint32_t position;
  };

  static std::uint32_t hash_of(std::string_view name) noexcept {
    return static_cast<std::uint32_t>(NameHash()(name));
  }
  void append(std::string_view name, std::uint32_t hash, std::size_t position);
  /// Makes empty cells for that many entries.
  void make_cells(std::size_t room);
  /// Puts an entry in its cell, and gives the number of the one that was there.
  std::uint32_t place(std::size_t entry) noexcept;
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
