#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/result.hpp"
#include "open/input.hpp"
#include "tensor/place.hpp"
#include "write/edits.hpp"
#include "write/equal_tensors.hpp"
#include "write/padding.hpp"
#include "write/placement.hpp"
#include "write/plan.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

/// NAME, NAME_1, NAME_2 and so on, as transformers.js looks for them.
inline std::string numbered_name(std::string_view first_name, std::size_t number) {
  return number == 0 ? std::string(first_name) : detail::concat(first_name, "_", number);
}

/// Where tensors go in new data files. It does not depend on what those are called.
class ExternalLayout {
 public:
  struct Options {
    std::uint64_t alignment = 1;
    std::optional<std::uint64_t> max_file_size{};
    bool deduplicate = false;
  };

  /// The placements must outlive it.
  static Result<ExternalLayout> of(std::span<const Placement> placements, const Options& options) {
    ExternalLayout layout;
    layout.placements_ = placements;
    layout.spots_.resize(placements.size());
    // Tied weights share their bytes, and go on doing so.
    std::map<std::tuple<const io::Content*, std::uint64_t, std::uint64_t>, std::size_t> first_at;
    EqualTensors equals;
    for (std::size_t i = 0; i < placements.size(); ++i) {
      const Placement& placement = placements[i];
      if (!placement.may_be_external) continue;
      std::size_t first = i;
      if (placement.data.producer == nullptr) {
        const TensorView holder = as_tensor(placement.data.tensor);
        ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(holder));
        const std::uint64_t start = place.needs_decoding ? holder.offset() : place.offset;
        first = first_at.try_emplace({&detail::content_of(place), start, placement.data.size}, i)
                    .first->second;
      }
      if (first == i && options.deduplicate) {
        ONNXMAP_TRY_SET(const Placement* equal, equals.first_like(placement));
        first = static_cast<std::size_t>(equal - placements.data());
      }
      layout.spots_[i] = first == i ? layout.append(placement, options) : layout.spots_[first];
    }
    return layout;
  }

  const std::vector<Plan>& files() const noexcept { return files_; }
  /// The tensors that are larger than a file may be, and so have one of their own.
  const std::vector<const Placement*>& oversized() const noexcept { return oversized_; }

  /// `suffix` follows the number in each file's name.
  void apply(Edits& edits, std::string_view first_name, std::string_view suffix) const {
    for (std::size_t i = 0; i < placements_.size(); ++i) {
      const Placement& placement = placements_[i];
      const TensorView tensor = as_tensor(placement.tensor);
      remove_padding(edits, tensor);
      if (placement.may_be_external) {
        const std::string location = numbered_name(first_name, spots_[i].file).append(suffix);
        store_external(edits, tensor, {location, spots_[i].offset, placement.data.size});
      } else if (is_elsewhere(placement)) {
        store_raw(edits, placement);
      }
    }
  }

 private:
  struct Spot {
    std::size_t file = 0;
    std::uint64_t offset = 0;
  };

  Spot append(const Placement& placement, const Options& options) {
    const std::uint64_t room =
        options.max_file_size.value_or(std::numeric_limits<std::uint64_t>::max());
    const auto start_in = [&](const Plan& file) {
      return file.size() + gap_to(options.alignment, file.size());
    };
    std::size_t number = files_.size();
    if (placement.data.size > room) {
      oversized_.push_back(&placement);
    } else if (filling_ && start_in(files_[*filling_]) <= room - placement.data.size) {
      number = *filling_;
    } else {
      filling_ = number;
    }
    Plan& file = number == files_.size() ? files_.emplace_back() : files_[number];
    const Spot spot{number, start_in(file)};
    file.add_zeros(spot.offset - file.size());
    file.add_data(placement.data);
    return spot;
  }

  std::span<const Placement> placements_;
  std::vector<Spot> spots_;  ///< In step with the placements.
  std::vector<Plan> files_;
  std::optional<std::size_t> filling_;
  std::vector<const Placement*> oversized_;
};

}  // namespace onnxmap::write
