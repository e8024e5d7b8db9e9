#include "overview/summary.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "io/location.hpp"
#include "onnxmap/tensor.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "parameters/finding.hpp"
#include "platform/path.hpp"
#include "print/wording.hpp"
#include "schema/domains.hpp"
#include "tensor/shape.hpp"
#include "views/errors.hpp"
#include "views/walk.hpp"
#include "weights/weights.hpp"

namespace onnxmap::overview {

using namespace printing;

namespace {

std::uint64_t saturated_sum(std::uint64_t a, std::uint64_t b) {
  return a + std::min(b, std::numeric_limits<std::uint64_t>::max() - a);
}

/// Counts each file once, however its location is spelled.
class FileTally {
 public:
  explicit FileTally(FileSizes sizes) noexcept : sizes_(sizes) {}

  /// `user` is the message that names it. Gives the file's position.
  std::size_t add_file(const View& user, std::string_view location) {
    if (const auto known = by_spelling_.find(location); known != by_spelling_.end()) {
      return known->second;
    }
    FileSummary file{std::string(location)};
    std::string path = io::path_below_folder(location).value_or(file.location);
    if (may_look_up(user)) {
      const detail::OpenInput& input = detail::input_of(user);
      if (const auto found = detail::find_data_file(input, location)) {
        file.file_bytes = found->size;
        if (!found->path.empty()) path = found->path;
      } else if (detail::is_failed_read(input, found.error())) {
        file.failure = detail::error_at(
            user, found.error().code(),
            detail::concat("data file ", detail::quote(location), ": ", found.error().reason()));
      }
    }
    const auto [entry, is_new] = by_path_.try_emplace(std::move(path), files_.size());
    if (is_new) {
      files_.push_back(std::move(file));
      ranges_.emplace_back();
    }
    by_spelling_.emplace(location, entry->second);
    return entry->second;
  }

  void add_data(const TensorView& tensor, const ExternalData& data, std::uint64_t parameters) {
    const std::size_t file = add_file(tensor, data.location);
    files_[file].totals += {1, parameters, data.length};
    ranges_[file].emplace_back(data.offset, data.offset + data.length);
  }

  /// The largest first.
  std::vector<FileSummary> finish() && {
    for (std::size_t file = 0; file < files_.size(); ++file) {
      std::ranges::sort(ranges_[file]);
      std::uint64_t reached = 0;
      for (const auto& [begin, end] : ranges_[file]) {
        files_[file].used_bytes += std::max(end, reached) - std::max(begin, reached);
        reached = std::max(end, reached);
      }
    }
    std::ranges::sort(files_, [](const FileSummary& a, const FileSummary& b) {
      if (a.totals.bytes == b.totals.bytes) return a.location < b.location;
      return a.totals.bytes > b.totals.bytes;
    });
    return std::move(files_);
  }

 private:
  using Ranges = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

  /// A resolver gives whole files, and a server takes a round trip for each.
  bool may_look_up(const View& user) const noexcept {
    constexpr std::size_t most_distant_files = 64;
    const detail::OpenInput& input = detail::input_of(user);
    return sizes_ == FileSizes::look_up && !input.options().external.resolver &&
           (!input.content().is_distant() || by_spelling_.size() < most_distant_files);
  }

  FileSizes sizes_;
  std::map<std::string, std::size_t, std::less<>> by_spelling_;
  std::map<std::string, std::size_t> by_path_;
  std::vector<FileSummary> files_;
  std::vector<Ranges> ranges_;  ///< In step with `files_`: where each starts and ends.
};

std::uint64_t weight_of(std::uint64_t count) { return count; }
std::uint64_t weight_of(const TensorTotals& totals) { return totals.bytes; }

/// Equal ones go by key.
template <class Key, class Value>
std::vector<std::pair<Key, Value>> heaviest_first(const std::map<Key, Value>& tally) {
  std::vector<std::pair<Key, Value>> entries(tally.begin(), tally.end());
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    if (weight_of(a.second) == weight_of(b.second)) return a.first < b.first;
    return weight_of(a.second) > weight_of(b.second);
  });
  return entries;
}

ValueSummary summarize_value(const ValueInfoView& value) {
  return {std::string(value.name()), type_text(value.type())};
}

void add_header(Summary& summary, const Model& model) {
  summary.file = platform::path_text(model.path().filename());
  summary.file_bytes = model.size();
  summary.ir_version = model.ir_version();
  summary.producer_name = model.producer_name();
  summary.producer_version = model.producer_version();
  summary.domain = model.domain();
  summary.model_version = model.model_version();
  summary.doc_string = model.doc_string();
  summary.graph_name = model.graph().name();
  for (const OperatorSetIdView opset : model.opset_import()) {
    summary.opsets.emplace_back(schema::named_domain(opset.domain()), opset.version());
  }
  for (const StringStringEntryView entry : model.metadata_props()) {
    summary.metadata.emplace_back(entry.key(), entry.value());
  }
}

void add_values(Summary& summary, const GraphView& graph) {
  for (const ValueInfoView input : graph.input()) {
    if (graph.find_initializer(input.name()) || graph.find_sparse_initializer(input.name())) {
      ++summary.initialized_inputs;
    } else {
      summary.inputs.push_back(summarize_value(input));
    }
  }
  for (const ValueInfoView output : graph.output()) {
    summary.outputs.push_back(summarize_value(output));
  }
}

/// How many parameters a tensor holds, wherever that is not the number of its elements.
std::unordered_map<View, std::uint64_t> parameter_counts(const Model& model) {
  std::unordered_map<View, std::uint64_t> counts;
  if (!detail::may_have_traces(model.view())) return counts;
  for (const Parameter& parameter : detail::find_parameters(model.view()).all) {
    const bool is_constant = parameter.kind == ParameterKind::constant;
    if (!is_constant && !parameter.is_quantized() && parameter.copies.empty()) continue;
    detail::for_each_copy(parameter, [&](const Parameter& copy) {
      for (const View& tensor : copy.tensors) counts.emplace(tensor, 0);
    });
    if (!is_constant)
      counts[parameter.tensors.front()] = detail::product_of(parameter.dims).value_or(0);
  }
  return counts;
}

/// These hold positions, shapes and masks. Narrower integers may be quantized weights.
bool may_be_trained(DataType type) noexcept {
  return type != DataType::int64 && type != DataType::boolean;
}

void add_tensors(Summary& summary, const Model& model, FileTally data_files) {
  const std::unordered_map<View, std::uint64_t> counts = parameter_counts(model);
  std::map<DataType, TensorTotals> types;
  detail::for_each_within<TensorView>(model.view(), [&](const TensorView& tensor) {
    const Result<std::uint64_t> elements = tensor.element_count();
    const Result<std::uint64_t> bytes =
        bit_width(tensor.data_type()) != 0 ? tensor.byte_size() : Result<std::uint64_t>(0);
    const auto count = counts.find(tensor);
    const std::uint64_t usual = may_be_trained(tensor.data_type()) ? elements.value_or(0) : 0;
    const TensorTotals one{1, count != counts.end() ? count->second : usual, bytes.value_or(0)};
    summary.total += one;
    types[tensor.data_type()] += one;

    bool sound = elements && bytes;
    if (tensor.storage() == Storage::external) {
      const Result<ExternalData> data = tensor.external();
      if (data) data_files.add_data(tensor, *data, one.parameters);
      sound = sound && data;
    }
    if (!sound) ++summary.bad_tensors;
  });
  summary.types = heaviest_first(types);
  summary.data_files = std::move(data_files).finish();
}

void add_nodes(Summary& summary, const Model& model, FileTally engine_files) {
  std::map<std::string, std::uint64_t> operators;
  detail::for_each_within<NodeView>(model.view(), [&](const NodeView& node) {
    ++summary.nodes;
    ++operators[operator_text(node.domain(), node.op_type())];
    if (const std::uint64_t size = detail::constant_list_size(node); size != 0) {
      ++summary.constant_lists;
      summary.constant_list_elements += size;
    }
    if (const auto engine = detail::engine_file_of(node)) engine_files.add_file(node, *engine);
  });
  summary.main_graph_nodes = model.graph().node_size();
  summary.functions = model.functions_size();
  summary.operators = heaviest_first(operators);
  summary.engine_files = std::move(engine_files).finish();
}

}  // namespace

TensorTotals& TensorTotals::operator+=(const TensorTotals& more) {
  tensors += more.tensors;
  parameters = saturated_sum(parameters, more.parameters);
  bytes = saturated_sum(bytes, more.bytes);
  return *this;
}

Result<void> require_complete(const Summary& summary) {
  for (const auto* files : {&summary.data_files, &summary.engine_files}) {
    for (const FileSummary& file : *files) {
      if (file.failure) return *file.failure;
    }
  }
  return {};
}

Summary summarize(const Model& model, FileSizes sizes) {
  Summary summary;
  add_header(summary, model);
  add_values(summary, model.graph());
  add_tensors(summary, model, FileTally(sizes));
  add_nodes(summary, model, FileTally(sizes));
  return summary;
}

}  // namespace onnxmap::overview
