#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "onnxmap/weight_stream.hpp"
#include "platform/path.hpp"
#include "print/output.hpp"
#include "print/wording.hpp"
#include "report/budget.hpp"
#include "report/node_printers.hpp"
#include "report/payload_elements.hpp"
#include "report/payload_hashes.hpp"
#include "report/payload_statistics.hpp"
#include "report/reports.hpp"
#include "report/summary_printers.hpp"
#include "report/tensor_printers.hpp"
#include "report/tensor_row.hpp"
#include "statistics/measure.hpp"
#include "views/fetching.hpp"
#include "weights/outside_tensors.hpp"

// Feeds the accumulators from a stream.
namespace onnxmap::report {

using namespace overview;
using namespace printing;

namespace {

/// Sizes and offsets are those of the expanded bytes, so the name is too.
std::string plain_name_of(const Stream& stream) {
  std::filesystem::path name = platform::path_from(stream.options.name);
  const auto* path = std::get_if<std::filesystem::path>(&stream.input);
  if (name.empty() && path != nullptr) name = *path;
  for (const char* suffix : {".gz", ".zst", ".xz", ".bz2"}) {
    if (name.extension() == platform::path_from(suffix)) return platform::path_text(name.stem());
  }
  return platform::path_text(name.filename());
}

Result<void> read_all(const Stream& stream, StreamHandler& handler, const StreamOptions& options) {
  if (!stream.feed) return read_stream(stream.input, handler, options);
  StreamReader reader(handler, options);
  ONNXMAP_TRY(stream.feed(reader));
  return reader.finish();
}

Result<void> read_model(const Stream& model, StreamHandler& handler) {
  if (model.options.message_type == MessageType::model) {
    return read_all(model, handler, model.options);
  }
  return Error(ErrorCode::invalid_argument, "this report needs a model");
}

class StreamedListing final : public StreamHandler {
 public:
  StreamedListing(NodePrinter& printer, const NodeOptions& options, Output& output, Budget budget)
      : listing_(printer, options, [this](const TensorView& each) { return elements_.take(each); }),
        output_(output),
        budget_(budget) {}

  bool wants_payload(const PayloadStart& start) override { return PayloadElements::wants(start); }

  Result<void> on_chunk(const PayloadChunk& chunk) override {
    elements_.add(chunk);
    return {};
  }

  Result<void> on_tensor(const StreamedTensor& streamed) override {
    elements_.finish(streamed);
    return {};
  }

  Result<void> on_node(const NodeView& node) override {
    const std::string path = node.field_path();
    if (!listing_.holds_rows()) budget_.give_all_back();
    ONNXMAP_TRY(budget_.take(DelayedNodeListing::cost_of(node, path)));
    listing_.add_node(node, path);
    return output_.failed() ? output_.finish() : Result<void>();
  }

  Result<void> on_function(const FunctionView& function) override {
    listing_.add_function(function, function.field_path());
    return {};
  }

 private:
  PayloadElements elements_;
  DelayedNodeListing listing_;
  Output& output_;
  Budget budget_;
};

class StreamedSummary final : public StreamHandler {
 public:
  StreamedSummary(SummaryBuilder& builder, Budget budget) : builder_(builder), budget_(budget) {}

  bool wants_payload(const PayloadStart& /*start*/) override { return false; }

  Result<void> on_node(const NodeView& node) override {
    const std::size_t known = builder_.operator_count();
    if (const auto engine = detail::engine_file_of(node)) {
      ONNXMAP_TRY(budget_.take(Budget::row, {*engine}));
    }
    builder_.add_node(node, node.field_path());
    if (builder_.operator_count() == known) return {};
    return budget_.take(Budget::row, {node.domain(), node.op_type()});
  }

  Result<void> on_function(const FunctionView& function) override {
    builder_.add_function(function, function.field_path());
    return {};
  }

  Result<void> on_value_info(const ValueInfoView& value, ValueRole role) override {
    if (role == ValueRole::value_info) return {};
    const std::string path = value.field_path();
    const bool is_input = path.starts_with("graph.input[");
    if (!is_input && !path.starts_with("graph.output[")) return {};
    ONNXMAP_TRY(budget_.take(Budget::row, {value.name(), type_text(value.type())}));
    is_input ? builder_.add_input(value) : builder_.add_output(value);
    return {};
  }

  Result<void> on_tensor(const StreamedTensor& streamed) override {
    const TensorView& tensor = streamed.tensor;
    // Each may bring a new type, and a new data file with its range.
    const std::string_view location =
        tensor.storage() == Storage::external ? tensor.external().value_or({}).location : "";
    ONNXMAP_TRY(budget_.take(Budget::row, {location}));
    builder_.add_tensor(tensor);
    return tensor.field_path().starts_with("graph.initializer[") ? add_name(tensor)
                                                                 : Result<void>();
  }

  Result<void> on_message(const View& message) override {
    const auto sparse = message.as<SparseTensorView>();
    if (!sparse || !message.field_path().starts_with("graph.sparse_initializer[")) return {};
    return add_name(sparse->values());
  }

  Result<void> on_end(const View& root, std::uint64_t size) override {
    const ModelView model = root.as<ModelView>().value_or(ModelView());
    ONNXMAP_TRY(
        budget_.take(Budget::row * (model.opset_import_size() + model.metadata_props_size())));
    builder_.set_header(model);
    size_ = size;
    return {};
  }

  std::uint64_t size() const noexcept { return size_; }

 private:
  Result<void> add_name(const TensorView& initializer) {
    ONNXMAP_TRY(budget_.take(sizeof(std::string), {initializer.name()}));
    builder_.add_initializer_name(initializer.name());
    return {};
  }

  SummaryBuilder& builder_;
  Budget budget_;
  std::uint64_t size_ = 0;
};

class StreamedTensors final : public StreamHandler {
 public:
  StreamedTensors(const TensorOptions& options, std::string file, Budget budget)
      : options_(options), file_(std::move(file)), budget_(budget) {}

  // Even a tensor that the filter turns down is read, since its name is not certain until its
  // end.
  bool wants_payload(const PayloadStart& start) override {
    if (start.field == PayloadField::string_data) return false;
    if (options_.hash) hashes_.begin(start);
    if (options_.statistics) statistics_.begin(start);
    return options_.hash || options_.statistics;
  }

  Result<void> on_chunk(const PayloadChunk& chunk) override {
    if (options_.hash) hashes_.add(chunk);
    if (options_.statistics) statistics_.add(chunk);
    return {};
  }

  Result<void> on_tensor(const StreamedTensor& streamed) override {
    const bool wanted = options_.filter.takes(streamed.name, streamed.tensor);
    Result<void> outcome = wanted ? add_row(streamed) : Result<void>();
    hashes_.forget(streamed.tensor.offset());
    statistics_.forget(streamed.tensor.offset());
    return outcome;
  }

  void note_progress(std::uint64_t done, std::uint64_t total) {
    stream_done_ = done;
    if (!options_.progress) return;
    // Nothing says how much external data is still to come.
    const bool knows_total = external_done_ == 0 || done == total;
    options_.progress(done + external_done_, knows_total ? total + external_done_ : 0);
  }

  std::span<TensorRow> rows() noexcept { return rows_; }

 private:
  Result<void> add_row(const StreamedTensor& streamed) {
    const TensorView& tensor = streamed.tensor;
    std::string path = tensor.field_path();
    const std::uint64_t cost = sizeof(TensorRow) + tensor.dims_size() * sizeof(std::int64_t) +
                               detail::serialized_size(tensor);
    ONNXMAP_TRY(budget_.take(cost, {streamed.name, path}));
    TensorRow& row =
        rows_.emplace_back(describe_tensor(tensor, streamed.name, std::move(path), file_));
    if (const auto offset = streamed.payload.value_or({}).offset) row.placement = {file_, *offset};
    const bool is_external = tensor.storage() == Storage::external;
    if (options_.statistics && has_statistics(row.type)) {
      add_statistics(row, is_external ? measure_external(tensor) : statistics_.finish(streamed));
    }
    if (!options_.hash || row.type == DataType::string) return {};

    const Result<std::string> digest =
        is_external ? hash_external(tensor) : hashes_.finish(streamed);
    if (!digest && !options_.statistics) return digest.error();
    if (digest) row.sha256 = *digest;
    if (!digest) row.unreadable = digest.error();
    return {};
  }

  Result<Statistics> measure_external(const View& tensor) {
    const auto note = [this](const WeightChunk& chunk) { note_external(chunk); };
    return measuring::measure({&tensor, 1}, {}, note).front();
  }

  Result<std::string> hash_external(const TensorView& tensor) {
    detail::Sha256 hasher;
    for (const Result<WeightChunk>& chunk : WeightStream(tensor)) {
      if (!chunk) return chunk.error();
      hasher.update(chunk->bytes);
      note_external(*chunk);
    }
    return hasher.finish();
  }

  void note_external(const WeightChunk& chunk) {
    external_done_ += chunk.bytes.size();
    note_progress(stream_done_, 0);
  }

  const TensorOptions& options_;
  std::string file_;
  Budget budget_;
  std::vector<TensorRow> rows_;
  PayloadHashes hashes_;
  PayloadStatistics statistics_;
  std::uint64_t stream_done_ = 0;
  std::uint64_t external_done_ = 0;
};

}  // namespace

Result<void> print_summary(const Stream& model, std::ostream& out, Format format) {
  Output output(out);
  SummaryBuilder builder(FileSizes::look_up);
  StreamedSummary handler(builder, Budget(model.max_report));
  ONNXMAP_TRY(read_model(model, handler));
  const Summary summary = std::move(builder).finish(plain_name_of(model), handler.size());
  ONNXMAP_TRY(require_complete(summary));
  (format == Format::json ? print_summary_json : print_summary_text)(summary, output);
  return output.finish();
}

Result<void> print_nodes(const Stream& model, std::ostream& out, const NodeOptions& options) {
  Output output(out);
  const std::unique_ptr<NodePrinter> printer = make_node_printer(options, output);
  StreamedListing handler(*printer, options, output, Budget(model.max_report));
  ONNXMAP_TRY(read_model(model, handler));
  printer->close();
  return output.finish();
}

Result<void> print_tensors(const Stream& document, std::ostream& out,
                           const TensorOptions& options) {
  StreamedTensors handler(options, plain_name_of(document), Budget(document.max_report));
  StreamOptions reading = document.options;
  reading.progress = [&](std::uint64_t done, std::uint64_t total) {
    handler.note_progress(done, total);
  };
  ONNXMAP_TRY(read_all(document, handler, reading));
  Output output(out);
  return print_tensor_rows(handler.rows(), options, output);
}

}  // namespace onnxmap::report
