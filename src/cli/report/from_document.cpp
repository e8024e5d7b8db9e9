#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "digest/sha256.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/weight_stream.hpp"
#include "overview/node_walk.hpp"
#include "platform/path.hpp"
#include "print/output.hpp"
#include "report/node_printers.hpp"
#include "report/reports.hpp"
#include "report/summary_printers.hpp"
#include "report/tensor_printers.hpp"
#include "report/tensor_row.hpp"
#include "statistics/measure.hpp"

// Feeds the accumulators from an open document.
namespace onnxmap::report {

using namespace overview;
using namespace printing;

namespace {

std::string file_name_of(const Document& document) {
  return platform::path_text(document.path().filename());
}

/// `rows` and `tensors` run in step.
Result<void> add_hashes(std::span<TensorRow> rows, std::span<const View> tensors,
                        const TensorOptions& options) {
  std::uint64_t total = 0;
  for (const TensorRow& row : rows) total += row.bytes.value_or(0);
  std::uint64_t done = 0;
  detail::Sha256 hasher;
  for (const Result<WeightChunk>& chunk : WeightStream(tensors)) {
    if (!chunk) return chunk.error();
    hasher.update(chunk->bytes);
    done += chunk->bytes.size();
    if (options.progress) options.progress(done, total);
    if (!chunk->last) continue;
    ONNXMAP_TRY_SET(std::string digest, hasher.finish());
    rows[chunk->position].sha256 = std::move(digest);
  }
  return {};
}

/// The same, with any hashes made in the one pass.
Result<void> add_all_statistics(std::span<TensorRow> rows, std::span<const View> tensors,
                                const TensorOptions& options) {
  detail::Sha256 hasher;
  Result<void> hashed;
  const auto hash = [&](const WeightChunk& chunk) {
    if (chunk.offset == 0) hasher = detail::Sha256();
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

Result<void> print_summary(const Model& model, std::ostream& out, Format format) {
  const Summary summary = summarize(model, FileSizes::look_up);
  if (const std::optional<Error> damage = model.damage()) return *damage;
  ONNXMAP_TRY(require_complete(summary));
  Output output(out);
  const bool as_json = format == Format::json;
  (as_json ? print_summary_json : print_summary_text)(summary, output);
  return output.finish();
}

Result<void> print_nodes(const Model& model, std::ostream& out, const NodeOptions& options) {
  Output output(out);
  const std::unique_ptr<NodePrinter> printer = make_node_printer(options, output);
  NodeListing listing(*printer, options);
  walk_nodes(model.view(), listing);
  printer->close();
  return output.finish(model.damage());
}

Result<void> print_tensors(const Document& document, std::ostream& out,
                           const TensorOptions& options) {
  const std::string file = file_name_of(document);
  std::vector<TensorRow> rows;
  std::vector<View> to_read;
  for (const FoundTensor& found : AllTensors(document.view())) {
    if (!options.filter.takes(found.name, found.tensor)) continue;
    rows.push_back(describe_tensor(found.tensor, found.name, found.tensor.field_path(), file));
    if (options.hash || options.statistics) to_read.push_back(found.tensor);
  }
  ONNXMAP_TRY((options.statistics ? add_all_statistics : add_hashes)(rows, to_read, options));
  if (const std::optional<Error> damage = document.damage()) return *damage;

  Output output(out);
  return print_tensor_rows(rows, options, output);
}

}  // namespace onnxmap::report
