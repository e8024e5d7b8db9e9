#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "onnxmap/result.hpp"
#include "write/placement.hpp"

namespace onnxmap::write {

/// Finds tensors of equal type, shape and bytes. It reads a tensor whole only if another starts
/// alike, and then at most a few times. A hash only chooses what to compare.
class EqualTensors {
 public:
  /// The first that it was shown and that equals this one, or else this one. All must be readable,
  /// and outlive it. What a producer gives equals nothing.
  Result<const Placement*> first_like(const Placement& placement);

 private:
  /// Tensors that start alike.
  struct Group {
    const Placement* first;
    std::multimap<std::uint64_t, const Placement*> others{};  ///< By the hash of all their bytes.
  };

  std::map<std::string, Group> groups_;
};

}  // namespace onnxmap::write
