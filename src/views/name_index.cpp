#include "views/name_index.hpp"

#include <algorithm>
#include <new>
#include <numeric>
#include <ranges>

namespace onnxmap::detail {

void NameIndex::Builder::add(std::string_view name, std::size_t position) {
  if (std::max({name.size(), position, pending_.size()}) >=
      std::numeric_limits<std::uint32_t>::max()) {
    throw std::bad_alloc();
  }
  pending_.push_back({name.data(), static_cast<std::uint32_t>(name.size()),
                      static_cast<std::uint32_t>(position),
                      static_cast<std::uint32_t>(NameHash()(name))});
}

NameIndex NameIndex::Builder::finish() && {
  NameIndex index;
  index.starts_.assign(pending_.size() + 2, 0);
  index.entries_.resize(pending_.size());

  // A counting sort: each bucket's count becomes its end, and filling backward makes it its start.
  for (const Pending& each : pending_) ++index.starts_[index.bucket_of(each.hash)];
  std::partial_sum(index.starts_.begin(), index.starts_.end(), index.starts_.begin());
  for (const Pending& each : std::views::reverse(pending_)) {
    index.entries_[--index.starts_[index.bucket_of(each.hash)]] = {each.name, each.size,
                                                                   each.position};
  }
  return index;
}

}  // namespace onnxmap::detail
