#pragma once

#include <cstddef>
#include <cstdint>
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
  JobReader(const LoadPlan& plan, DirectIo direct_io) noexcept
      : plan_(&plan), direct_io_(direct_io) {}

  /// An error names the tensor and its file.
  Result<void> read(const LoadPlan::Job& job);

 private:
  // The errors of these have a reason alone.
  Result<void> read_from_source(const LoadPlan::Job& job);
  Result<void> read_from_mapping(const LoadPlan::Job& job);
  Result<void> read_from_file(const LoadPlan::Job& job, const platform::File& file, bool direct);
  Result<void> read_in_steps(const LoadPlan::Job& job, const platform::File& file, bool direct);

  void open_file_of(const Strand& strand);
  bool is_file_untouched() const;
  /// The destination, if the job's bytes go there in one piece.
  std::span<std::byte> sole_destination(const LoadPlan::Job& job) const noexcept;
  std::span<std::byte> buffer(std::size_t size);
  /// Copies what the job wants of these bytes, which start at `address`.
  void share_out(const LoadPlan::Job& job, Bytes bytes, std::uint64_t address) const noexcept;
  const Strand& strand_at_fault(const LoadPlan::Job& job);

  const LoadPlan* plan_;
  DirectIo direct_io_;
  std::shared_ptr<std::byte[]> buffer_;

  const io::Region* opened_for_ = nullptr;
  /// The file behind that mapping, unless it has been touched or replaced.
  std::optional<platform::File> file_;
  const io::KnownFile* known_ = nullptr;
};

}  // namespace onnxmap::detail
