#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "digest/digests.hpp"
#include "digest/hasher.hpp"
#include "io/resident_set.hpp"
#include "onnxmap/all_tensors.hpp"
#include "tensor/data_files.hpp"
#include "tensor/external_entry.hpp"
#include "tensor/shape.hpp"
#include "views/access.hpp"

namespace onnxmap::detail {

namespace {

using FileDigests = std::map<const DataFile*, Result<std::string>>;

Result<std::string> sha1_of(const io::Region& region) {
  constexpr std::size_t step = std::size_t{4} << 20U;
  io::ResidentSet resident(4 * step);
  Hasher hasher(EVP_sha1());
  for (Bytes rest = region.bytes(); !rest.empty();) {
    const Bytes part = rest.first(std::min(step, rest.size()));
    rest = rest.subspan(part.size());
    resident.touch(region, part);
    hasher.update(part);
  }
  return hasher.finish();
}

bool is_same_hex(std::string_view stated, std::string_view lower_case) {
  return std::ranges::equal(stated, lower_case, {}, [](char digit) {
    return digit >= 'A' && digit <= 'F' ? static_cast<char>(digit - 'A' + 'a') : digit;
  });
}

Result<void> verify_checksum(const TensorView& tensor, FileDigests& digests) {
  const Result<ExternalData> data = tensor.external();
  if (!data) return data.error();
  const auto failure = [&](ErrorCode code, std::string_view cause) {
    return tensor_error(tensor, code, concat("data file ", quote(data->location), ": ", cause));
  };
  const Result<const DataFile*> file = data_file(*Access::extent(tensor).source, data->location);
  if (!file) return failure(file.error().code(), file.error().reason());

  if (!digests.contains(*file)) digests.emplace(*file, sha1_of((*file)->region));
  const Result<std::string>& found = digests.at(*file);
  if (!found) return failure(found.error().code(), found.error().reason());
  if (is_same_hex(data->checksum, *found)) return {};
  return failure(
      ErrorCode::checksum_mismatch,
      concat("its SHA-1 is ", *found, ", but the checksum says ", quote(data->checksum)));
}

}  // namespace

std::vector<ChecksumFinding> verify_checksums(const View& root) {
  std::vector<ChecksumFinding> findings;
  FileDigests digests;
  for (const FoundTensor& found : AllTensors(root)) {
    if (!external_entry(found.tensor, "checksum").empty()) {
      findings.push_back({found.tensor, verify_checksum(found.tensor, digests)});
    }
  }
  return findings;
}

}  // namespace onnxmap::detail
