#include "onnxmap/checksums.hpp"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "digest/hasher.hpp"
#include "onnxmap/all_tensors.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "views/access.hpp"

namespace onnxmap {

namespace detail {

namespace {

using FileDigests = std::map<const DataFile*, Result<std::string>>;

Result<std::string> sha1_of(const io::Content& file) {
  Hasher hasher(Hasher::Algorithm::sha1);
  ONNXMAP_TRY(file.visit(0, file.size(), [&](Bytes part) {
    hasher.update(part);
    return Result<void>();
  }));
  return hasher.finish();
}

/// Nothing if it matches, or if the file is not there, which is for `check` to report.
std::optional<Finding> checksum_finding(const TensorView& tensor, FileDigests& digests) {
  const Result<ExternalData> data = tensor.external();
  if (!data || data->checksum.empty()) return std::nullopt;
  const OpenInput& input = input_of(tensor);
  const Result<const DataFile*> file = data_file(input, data->location);
  if (!file && !is_failed_read(input, file.error())) return std::nullopt;

  const auto finding = [&](FindingCode code, std::string_view cause) {
    return Finding{Severity::error, code, tensor.field_path(),
                   concat("tensor ", quote(tensor.name()), ": data file ", quote(data->location),
                          ": ", cause)};
  };
  if (!file) return finding(FindingCode::unreadable_data_file, file.error().reason());
  if (!digests.contains(*file)) digests.emplace(*file, sha1_of((*file)->content));
  const Result<std::string>& found = digests.at(*file);
  if (!found) return finding(FindingCode::unreadable_data_file, found.error().reason());
  if (lower_case(data->checksum) == *found) return std::nullopt;
  return finding(
      FindingCode::checksum_mismatch,
      concat("its SHA-1 is ", *found, ", but the checksum says ", quote(data->checksum)));
}

}  // namespace

}  // namespace detail

std::vector<Finding> check_checksums(const Document& document) {
  const platform::CheckedRead reading;
  std::vector<Finding> findings;
  detail::FileDigests digests;
  for (const FoundTensor& found : AllTensors(document.view())) {
    if (found.tensor.storage() != Storage::external) continue;
    if (auto finding = detail::checksum_finding(found.tensor, digests))
      findings.push_back(*std::move(finding));
  }
  if (const detail::Source& source = detail::Access::source(document);
      detail::input_of(source).region().has_changed()) {
    return {
        {Severity::error, FindingCode::unreadable_data_file, {}, source.changed_error().reason()}};
  }
  return findings;
}

}  // namespace onnxmap
