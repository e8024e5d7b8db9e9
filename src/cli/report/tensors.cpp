#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "digest/hasher.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/weight_stream.hpp"
#include "print/output.hpp"
#include "report/reports.hpp"
#include "report/tensor_row.hpp"
#include "statistics/measure.hpp"
#include "tensor/place.hpp"

namespace onnxmap::report {

using namespace printing;

namespace {

std::optional<Placement> placement_of(const TensorView& tensor, std::string_view model_file) {
  if (tensor.storage() == Storage::external) {
    const Result<ExternalData> data = tensor.external();
    if (!data) return std::nullopt;
    return Placement{std::string(data->location), data->offset};
  }
  const Result<detail::Place> place = detail::place_of(tensor);
  if (!place || place->needs_decoding || place->layout.size == 0) return std::nullopt;
  return Placement{std::string(model_file), place->offset};
}

/// Opens no data file.
TensorRow describe_tensor(const TensorView& tensor, std::string_view name,
                          std::string_view model_file) {
  const Result<std::uint64_t> bytes = tensor.byte_size();
  const List<std::int64_t> dims = tensor.dims();
  return {.name = std::string(name),
          .path = tensor.field_path(),
          .message_offset = tensor.offset(),
          .type = tensor.data_type(),
          .shape = {dims.begin(), dims.end()},
          .bytes = bytes ? std::optional(*bytes) : std::nullopt,
          .storage = tensor.storage(),
          .placement = placement_of(tensor, model_file)};
}

void add_statistics(TensorRow& row, Result<Statistics> found) {
  if (!has_statistics(row.type)) return;
  if (found) {
    row.statistics = *std::move(found);
  } else {
    row.unreadable = found.error();
  }
}

/// `rows` and `tensors` run in step.
Result<void> add_hashes(std::span<TensorRow> rows, std::span<const View> tensors,
                        const TensorOptions& options) {
  std::vector<TensorRow*> unhashed;
  std::vector<View> to_read;
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const PayloadHashes* known = options.streamed_hashes;
    if (const auto* digest = known != nullptr ? known->find(tensors[i]) : nullptr) {
      ONNXMAP_TRY(*digest);
      rows[i].sha256 = **digest;
      continue;
    }
    unhashed.push_back(&rows[i]);
    to_read.push_back(tensors[i]);
    total += rows[i].bytes.value_or(0);
  }
  std::uint64_t done = 0;
  detail::Hasher hasher;
  for (const Result<WeightChunk>& chunk : WeightStream(to_read)) {
    if (!chunk) return chunk.error();
    hasher.update(chunk->bytes);
    done += chunk->bytes.size();
    if (options.progress) options.progress(done, total);
    if (!chunk->last) continue;
    ONNXMAP_TRY_SET(unhashed[chunk->position]->sha256, hasher.finish());
  }
  return {};
}

/// The same, with any hashes made in the one pass.
Result<void> add_all_statistics(std::span<TensorRow> rows, std::span<const View> tensors,
                                const TensorOptions& options) {
  detail::Hasher hasher;
  Result<void> hashed;
  const auto hash = [&](const WeightChunk& chunk) {
    if (chunk.offset == 0) hasher = detail::Hasher();
    hasher.update(chunk.bytes);
    if (!chunk.last) return;
    const Result<std::string> digest = hasher.finish();
    if (digest) rows[chunk.position].sha256 = *digest;
    if (!digest) hashed = digest.error();
  };
  std::vector<Result<Statistics>> found =
      measuring::measure(tensors, {.progress = options.progress},
                         options.hash ? std::function<void(const WeightChunk&)>(hash) : nullptr);
  ONNXMAP_TRY(measuring::require_reads_succeeded(tensors, found));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool lacks_hash = options.hash && !found[i] && rows[i].type != DataType::string;
    if (lacks_hash) rows[i].unreadable = found[i].error();
    add_statistics(rows[i], std::move(found[i]));
  }
  return hashed;
}

}  // namespace

Result<void> print_tensors(const Document& document, std::string_view file, std::ostream& out,
                           const TensorOptions& options) {
  std::vector<TensorRow> rows;
  std::vector<View> to_read;
  for (const FoundTensor& found : AllTensors(document.view())) {
    if (!options.filter.takes(found.name, found.tensor)) continue;
    rows.push_back(describe_tensor(found.tensor, found.name, file));
    if (options.hash || options.statistics) to_read.push_back(found.tensor);
  }
  ONNXMAP_TRY((options.statistics ? add_all_statistics : add_hashes)(rows, to_read, options));
  if (const std::optional<Error> damage = document.damage()) return *damage;

  Output output(out);
  return print_tensor_rows(rows, options, output);
}

}  // namespace onnxmap::report
