#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/tensor.hpp"

namespace onnxmap::overview {

/// Sums over some tensors. They stop at the largest number instead of wrapping.
struct ONNXMAP_API TensorTotals {
  std::uint64_t tensors = 0;
  std::uint64_t elements = 0;
  std::uint64_t bytes = 0;

  TensorTotals& operator+=(const TensorTotals& more);
};

/// A file that a model refers to.
struct FileSummary {
  std::string location;  ///< As it is first spelled.
  /// Bytes that tensors share count once for each of them here, and only once in `used_bytes`.
  TensorTotals totals{};
  std::uint64_t used_bytes = 0;
  /// Nothing if it was not looked for, or not found.
  std::optional<std::uint64_t> file_bytes{};
  /// Set if looking for it failed, so that nothing is known.
  std::optional<Error> failure{};
};

enum class FileSizes : std::uint8_t { leave_out, look_up };

/// Counts each file once, however its location is spelled.
class ONNXMAP_API FileTally {
 public:
  explicit FileTally(FileSizes sizes) noexcept : sizes_(sizes) {}

  /// `user` is the message that names it. Gives the file's position.
  std::size_t add_file(const View& user, std::string_view location);
  void add_data(const TensorView& tensor, const ExternalData& data, std::uint64_t elements);

  /// The largest first.
  std::vector<FileSummary> finish() &&;

 private:
  using Ranges = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

  bool may_look_up(const View& user) const noexcept;

  FileSizes sizes_;
  std::map<std::string, std::size_t, std::less<>> by_spelling_;
  std::map<std::string, std::size_t> by_path_;
  std::vector<FileSummary> files_;
  std::vector<Ranges> ranges_;  ///< In step with `files_`: where each starts and ends.
};

}  // namespace onnxmap::overview
