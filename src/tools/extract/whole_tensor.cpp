#include "extract/whole_tensor.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "extract/tensor_filter.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/reflection.hpp"
#include "onnxmap/segments.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "schema/tensor_holders.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"
#include "views/weight_names.hpp"

namespace onnxmap::extraction {

namespace {

/// The sparse tensor that each `values` and `indices` belongs to.
using SparseOwners = std::unordered_map<View, SparseTensorView>;

void find_sparse_tensors(const MessageView& message, SparseOwners& owners) {
  if (const auto sparse = message.as<SparseTensorView>()) {
    owners.emplace(sparse->values(), *sparse);
    owners.emplace(sparse->indices(), *sparse);
    return;
  }
  for (const Field field : fields_of(message.message_type())) {
    const MessageType child = field.message_type().value_or(MessageType::tensor);
    const bool leads_on =
        child != MessageType::tensor && schema::tensor_holders[static_cast<std::size_t>(child)];
    if (!leads_on || !message.has(field)) continue;
    if (!field.is_repeated()) find_sparse_tensors(message.get<MessageView>(field), owners);
    for (const MessageView element : message.list<MessageView>(field)) {
      find_sparse_tensors(element, owners);
    }
  }
}

Result<void> add_dense_form(write::Plan& plan, const SparseTensorView& sparse) {
  ONNXMAP_TRY_SET(const std::uint64_t size, sparse.dense_byte_size());
  plan.add_filled([sparse](std::span<std::byte> out) { return sparse.densify(out); }, size);
  return {};
}

Result<void> add_chunks(write::Plan& plan, const Segments& segments) {
  ONNXMAP_TRY_SET(const std::uint64_t whole_size, segments.byte_size());
  const bool share_bytes = std::ranges::any_of(segments.chunks(), [](const TensorView& chunk) {
    return chunk.segment().begin() % 8 * bit_width(chunk.data_type()) % 8 != 0;
  });
  for (const TensorView& chunk : segments.chunks()) {
    ONNXMAP_TRY_SET(const std::uint64_t size, chunk.byte_size());
    if (!share_bytes) plan.add_tensor(chunk, size);
    // Before memory is taken for them, a tiny file must not be believed about its huge chunks.
    ONNXMAP_TRY(share_bytes ? chunk.owner() : Owner());
  }
  if (share_bytes) {
    plan.add_filled([segments](std::span<std::byte> out) { return segments.assemble(out); },
                    whole_size);
  }
  return {};
}

/// Under the names that they have, which may repeat or be empty.
std::vector<WholeTensor> gather_tensors(const View& root) {
  SparseOwners owners;
  find_sparse_tensors(root, owners);
  std::vector<WholeTensor> all;
  // By name, and by the list that holds the chunks.
  std::map<std::pair<std::string_view, std::string>, std::size_t> segmented;
  for (const auto& [tensor, known_as] : AllTensors(root)) {
    const auto owner = owners.find(tensor);
    const bool is_sparse = owner != owners.end();
    if (is_sparse && owner->second.values() != tensor) continue;
    const View part = is_sparse ? View(owner->second) : View(tensor);

    if (!is_sparse && tensor.has_segment()) {
      std::string list = tensor.field_path();
      list.erase(std::min(list.rfind('['), list.size()));
      const auto [first, is_first] = segmented.try_emplace({known_as, list}, all.size());
      if (!is_first) {
        all[first->second].parts.push_back(part);
        continue;
      }
    }
    const List<std::int64_t> dims = is_sparse ? owner->second.dims() : tensor.dims();
    all.push_back({std::string(known_as), tensor.data_type(), {dims.begin(), dims.end()}, {part}});
  }
  return all;
}

/// The tensors that `name_weights` gives their names to.
std::unordered_set<View> named_weights(const View& root) {
  const std::optional<ModelView> model = root.as<ModelView>();
  const GraphView graph = model ? model->graph() : root.as<GraphView>().value_or(GraphView());
  std::unordered_set<View> named;
  for (const detail::Weight& weight : detail::name_weights(graph).named) {
    named.insert(weight.tensor);
  }
  return named;
}

/// Leaves each name with one tensor, and calls the others by their field paths. A name that no
/// weight has goes to the outermost and last of the rest.
void make_names_unique(const View& root, std::vector<WholeTensor>& tensors) {
  const std::unordered_set<View> weights = named_weights(root);
  const auto distance = [&](const WholeTensor& tensor) -> std::ptrdiff_t {
    if (weights.contains(tensor.parts.back())) return -1;
    return std::ranges::count(tensor.parts.front().field_path(), '.');
  };
  const auto use_path = [](WholeTensor& tensor) {
    tensor.name = tensor.parts.front().field_path();
  };
  std::map<std::string, WholeTensor*> holders;
  for (WholeTensor& tensor : tensors) {
    if (tensor.name.empty()) {
      use_path(tensor);
    } else if (const auto [holder, is_first] = holders.try_emplace(tensor.name, &tensor);
               !is_first) {
      const bool takes_over = distance(tensor) <= distance(*holder->second);
      use_path(takes_over ? *std::exchange(holder->second, &tensor) : tensor);
    }
  }
}

}  // namespace

std::vector<WholeTensor> choose_tensors(const View& root, const ExtractOptions& options) {
  std::vector<WholeTensor> tensors = gather_tensors(root);
  make_names_unique(root, tensors);
  const TensorFilter filter(options.match);
  std::erase_if(tensors, [&](const WholeTensor& tensor) {
    return !filter.takes(tensor.name, tensor.parts.front()) ||
           (options.select && !options.select(tensor.name));
  });
  return tensors;
}

Result<void> require_dense_limit(const std::vector<WholeTensor>& tensors) {
  std::uint64_t total = 0;
  for (const WholeTensor& tensor : tensors) {
    const auto sparse = tensor.parts.front().as<SparseTensorView>();
    if (!sparse) continue;
    const std::uint64_t most =
        detail::Access::extent(*sparse).source->options().limits.max_dense_bytes;
    // One that is too large by itself says so when it is read.
    const std::uint64_t size = sparse->dense_byte_size().value_or(0);
    if (size > most - total) {
      return detail::error_at(
          *sparse, ErrorCode::limit_exceeded,
          detail::concat("together, the dense forms of the sparse tensors take more than ", most,
                         " bytes; choose fewer, or raise the limit (--max-dense-bytes)"));
    }
    total += size;
  }
  return {};
}

Result<void> add_elements(write::Plan& plan, const WholeTensor& tensor) {
  if (const auto sparse = tensor.parts.front().as<SparseTensorView>()) {
    return add_dense_form(plan, *sparse);
  }
  std::vector<TensorView> chunks;
  chunks.reserve(tensor.parts.size());
  for (const View& part : tensor.parts) {
    chunks.push_back(part.as<TensorView>().value_or(TensorView()));
  }
  ONNXMAP_TRY_SET(const Segments segments, Segments::of(std::move(chunks)));
  return add_chunks(plan, segments);
}

}  // namespace onnxmap::extraction
