#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/result.hpp"
#include "write/edits.hpp"
#include "write/placement.hpp"
#include "write/plan.hpp"

namespace onnxmap::write {

/// Where tensors go in new data files. It does not depend on what those are called.
class ExternalLayout {
 public:
  struct Options {
    std::uint64_t alignment = 1;
    std::optional<std::uint64_t> max_file_size{};
    bool deduplicate = false;
  };

  /// The placements must outlive it.
  static Result<ExternalLayout> of(std::span<const Placement> placements, const Options& options);

  const std::vector<Plan>& files() const noexcept { return files_; }
  /// The tensors that are larger than a file may be, and so have one of their own.
  const std::vector<const Placement*>& oversized() const noexcept { return oversized_; }
  /// `suffix` follows the number in each file's name.
  void apply(Edits& edits, std::string_view first_name, std::string_view suffix) const;

 private:
  struct Spot {
    std::size_t file = 0;
    std::uint64_t offset = 0;
  };

  Spot append(const Placement& placement, const Options& options);

  std::span<const Placement> placements_;
  std::vector<Spot> spots_;  ///< In step with the placements.
  std::vector<Plan> files_;
  std::optional<std::size_t> filling_;
  std::vector<const Placement*> oversized_;
};

/// NAME, NAME_1, NAME_2 and so on, as transformers.js looks for them.
std::string numbered_name(std::string_view first_name, std::size_t number);

}  // namespace onnxmap::write
