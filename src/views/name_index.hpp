#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "views/name_hash.hpp"

namespace onnxmap::detail {

/// From names to the positions that have them. The names stay where they are, in the model.
class NameIndex {
 public:
  /// Gathers the entries, in the order that look-ups will report them.
  class Builder {
   public:
    /// Throws `std::bad_alloc` for what an index cannot hold, so that the caller scans instead.
    void add(std::string_view name, std::size_t position);
    NameIndex finish() &&;

   private:
    struct Pending {
      const char* name;
      std::uint32_t size;
      std::uint32_t position;
      std::uint32_t hash;
    };
    std::vector<Pending> pending_;
  };

  /// Calls `visit(position)` for each entry of that name, last first, until it returns false.
  template <class Visit>
  void visit(std::string_view name, Visit visit) const {
    const std::size_t bucket = bucket_of(static_cast<std::uint32_t>(NameHash()(name)));
    for (std::uint32_t at = starts_[bucket + 1]; at != starts_[bucket];) {
      const Entry& entry = entries_[--at];
      if (std::string_view(entry.name, entry.size) == name && !visit(entry.position)) return;
    }
  }

 private:
  struct Entry {
    const char* name;
    std::uint32_t size;
    std::uint32_t position;
  };

  std::size_t bucket_of(std::uint32_t hash) const noexcept {
    return static_cast<std::size_t>(std::uint64_t{hash} * (starts_.size() - 1) >> 32U);
  }

  // Entries lie bucket by bucket, so a name that a million nodes read costs no probing.
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace onnxmap::detail
