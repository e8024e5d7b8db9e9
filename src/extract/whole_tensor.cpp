#include "extract/whole_tensor.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>

#include "onnxmap/all_tensors.hpp"
#include "onnxmap/reflection.hpp"
#include "onnxmap/segments.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "schema/tensor_holders.hpp"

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
  const Result<std::uint64_t> size = sparse.dense_byte_size();
  if (!size) return size.error();
  plan.add_filled([sparse](std::span<std::byte> out) { return sparse.densify(out); }, *size);
  return {};
}

Result<void> add_chunks(write::Plan& plan, const Segments& segments) {
  const Result<std::uint64_t> whole_size = segments.byte_size();
  if (!whole_size) return whole_size.error();
  const bool share_bytes = std::ranges::any_of(segments.chunks(), [](const TensorView& chunk) {
    return chunk.segment().begin() % 8 * bit_width(chunk.data_type()) % 8 != 0;
  });
  for (const TensorView& chunk : segments.chunks()) {
    const Result<std::uint64_t> size = chunk.byte_size();
    if (!size) return size.error();
    if (!share_bytes) plan.add_tensor(chunk, *size);
    // Before memory is taken for them, a tiny file must not be believed about its huge chunks.
    if (const Result<Owner> there = share_bytes ? chunk.owner() : Owner(); !there) {
      return there.error();
    }
  }
  if (share_bytes) {
    plan.add_filled([segments](std::span<std::byte> out) { return segments.assemble(out); },
                    *whole_size);
  }
  return {};
}

}  // namespace

std::vector<WholeTensor> choose_tensors(const View& root,
                                        const std::function<bool(std::string_view)>& select) {
  SparseOwners owners;
  find_sparse_tensors(root, owners);
  std::vector<WholeTensor> chosen;
  std::map<std::string_view, std::size_t> segmented;
  for (const auto& [tensor, known_as] : AllTensors(root)) {
    const auto owner = owners.find(tensor);
    const bool is_sparse = owner != owners.end();
    if (is_sparse && owner->second.values() != tensor) continue;
    const View part = is_sparse ? View(owner->second) : View(tensor);
    std::string name = known_as.empty() ? part.field_path() : std::string(known_as);
    if (select && !select(name)) continue;

    if (!is_sparse && tensor.has_segment()) {
      const auto [first, is_first] = segmented.try_emplace(known_as, chosen.size());
      if (!is_first) {
        chosen[first->second].parts.push_back(part);
        continue;
      }
    }
    const List<std::int64_t> dims = is_sparse ? owner->second.dims() : tensor.dims();
    chosen.push_back({std::move(name), tensor.data_type(), {dims.begin(), dims.end()}, {part}});
  }
  return chosen;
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
  const Result<Segments> segments = Segments::of(std::move(chunks));
  if (!segments) return segments.error();
  return add_chunks(plan, *segments);
}

}  // namespace onnxmap::extraction
