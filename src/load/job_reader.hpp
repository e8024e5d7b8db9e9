#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "io/known_file.hpp"
#include "io/region.hpp"
#include "load/load_plan.hpp"
#include "onnxmap/load.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"

namespace onnxmap::detail {

/// Carries out the reads of one thread of a load, each in the way that suits where its bytes are.
class JobReader {
 public:
  /// An error names the tensor and its file.
  Result<void> read(const LoadPlan::Job& job, DirectIo direct_io);

 private:
  // The errors of these have a reason alone.
  Result<void> read_from_source(const LoadPlan::Job& job);
  Result<void> read_from_mapping(const LoadPlan::Job& job, DirectIo direct_io);
  Result<void> read_from_file(const LoadPlan::Job& job, const platform::File& file, bool direct);
  Result<void> read_in_steps(const LoadPlan::Job& job, const platform::File& file, bool direct);

  void open_file_of(const TensorRuns& part);
  bool is_file_untouched() const;
  std::span<std::byte> buffer(std::size_t size);
  const TensorRuns& part_at_fault(const LoadPlan::Job& job);

  std::shared_ptr<std::byte[]> buffer_;

  const io::Region* opened_for_ = nullptr;
  /// The file behind that mapping, unless it has been touched or replaced.
  std::optional<platform::File> file_;
  const io::KnownFile* known_ = nullptr;
};

}  // namespace onnxmap::detail
