#include "views/whole_tensors.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "onnxmap/all_tensors.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/reflection.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "schema/tensor_holders.hpp"
#include "views/weight_names.hpp"

namespace onnxmap::detail {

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
    all.push_back(
        {std::string(known_as), known_as, tensor.data_type(), {dims.begin(), dims.end()}, {part}});
  }
  return all;
}

/// The tensors that `name_weights` gives their names to.
std::unordered_set<View> named_weights(const View& root) {
  const std::optional<ModelView> model = root.as<ModelView>();
  const GraphView graph = model ? model->graph() : root.as<GraphView>().value_or(GraphView());
  std::unordered_set<View> named;
  for (const Weight& weight : name_weights(graph).named) {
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

std::vector<WholeTensor> whole_tensors(const View& root) {
  std::vector<WholeTensor> tensors = gather_tensors(root);
  make_names_unique(root, tensors);
  return tensors;
}

}  // namespace onnxmap::detail
