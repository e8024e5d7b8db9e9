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
#include "onnxmap/weight_stream.hpp"
#include "views/source.hpp"

namespace onnxmap::detail {

/// The tensors that a `WeightStream` range will visit, and roughly where their data lies.
class WeightPlan {
 public:
  struct Entry {
    View tensor;
    std::string_view name;
    std::size_t position = 0;
    std::size_t file = 0;
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
    std::uint64_t start = 0;  ///< With all the entries laid end to end.
  };

  WeightPlan() = default;
  WeightPlan(const WeightPlan&) = delete;
  WeightPlan& operator=(const WeightPlan&) = delete;
  ~WeightPlan();

  /// Opens no file. Strings take up a position, but get no entry.
  void add(const TensorView& tensor, std::string_view name);
  /// For a tensor that must not be looked at, and whose entry will only give an error.
  void add_unread(const View& tensor);
  /// Comes after the last `add`.
  void put_in_order(WeightOrder order);

  const std::vector<Entry>& entries() const noexcept { return entries_; }

  /// Keeps the disk about `window` bytes ahead of a reader that is `done` bytes into an entry.
  void read_ahead(std::size_t entry, std::uint64_t done, std::uint64_t window);

 private:
  /// A model, or one of its data files.
  using File = std::pair<const Source*, std::string_view>;

  void add_entry(Entry entry, const File& file);
  void prefetch(const File& file, std::uint64_t begin, std::uint64_t end);

  std::vector<Entry> entries_;
  std::vector<File> files_;
  std::map<File, std::size_t> file_numbers_;
  std::size_t positions_ = 0;
  std::set<const io::Region*> in_bulk_;

  /// The first entry that has not all been asked for, and how far asking has come.
  std::size_t next_ = 0;
  std::uint64_t asked_ = 0;
};

}  // namespace onnxmap::detail
