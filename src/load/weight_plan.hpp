#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "io/region.hpp"
#include "onnxmap/tensor.hpp"
#include "views/source.hpp"

namespace onnxmap::detail {

/// The tensors that a `WeightStream` range will visit, and roughly where their data lies.
class WeightPlan {
 public:
  struct Stop {
    View tensor;
    std::string_view name;
    std::size_t position = 0;
    std::size_t file = 0;
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
  };

  WeightPlan() = default;
  WeightPlan(const WeightPlan&) = delete;
  WeightPlan& operator=(const WeightPlan&) = delete;
  ~WeightPlan();

  /// Opens no file. Strings take up a position, but get no stop.
  void add(const TensorView& tensor, std::string_view name);
  /// For a tensor that must not be looked at, and whose stop will only give an error.
  void add_unread(const View& tensor);
  void sort_by_file();

  const std::vector<Stop>& stops() const noexcept { return stops_; }

  /// Keeps the disk about `window` bytes ahead of a reader that is `done` bytes into a stop.
  void read_ahead(std::size_t stop, std::uint64_t done, std::uint64_t window);

 private:
  /// A model, or one of its data files.
  using File = std::pair<const Source*, std::string_view>;

  void add_stop(Stop stop, const File& file);

  void prefetch(std::size_t file, std::uint64_t begin, std::uint64_t end);

  std::vector<Stop> stops_;
  std::vector<File> files_;
  std::map<File, std::size_t> file_numbers_;
  std::size_t positions_ = 0;
  std::set<const io::Region*> in_bulk_;

  // Places along the stops laid end to end.
  std::size_t reader_stop_ = 0;
  std::uint64_t reader_stop_start_ = 0;
  std::size_t ahead_stop_ = 0;
  std::uint64_t ahead_in_stop_ = 0;
  std::uint64_t ahead_ = 0;
};

}  // namespace onnxmap::detail
