#include <vector>

#include "digest/digests.hpp"
#include "onnxmap/checksums.hpp"

namespace onnxmap {

std::vector<Finding> check_checksums(const Document& document) {
  std::vector<Finding> findings;
  for (const detail::ChecksumFinding& each : detail::verify_checksums(document.view())) {
    if (each.outcome) continue;
    const Error& error = each.outcome.error();
    const bool differs = error.code() == ErrorCode::checksum_mismatch;
    // A file that cannot be reached is for `check` to report.
    if (!differs && !each.tensor.bytes()) continue;
    findings.push_back(
        {Severity::error,
         differs ? FindingCode::checksum_mismatch : FindingCode::unreadable_data_file,
         error.field_path(), error.reason()});
  }
  return findings;
}

}  // namespace onnxmap
