#include "proto/block.hpp"

#include <utility>
#include <variant>

#include "base/try.hpp"
#include "open/input.hpp"
#include "views/access.hpp"
#include "views/fetching.hpp"

namespace onnxmap::proto::detail {

InputOwner::InputOwner(Document document)
    : document_(std::move(document)), region_(&onnxmap::detail::input_of(document_).region()) {}

void InputOwner::move_past(Bytes read) const noexcept {
  if (read.size() < smallest_mapped) return;
  move_to(&read.back());
  leave_for(0);
}

void InputOwner::leave_for(std::uintptr_t window) const noexcept {
  const std::uintptr_t last = window_.exchange(window, std::memory_order_relaxed);
  const Bytes all = region_->bytes();
  const auto start = reinterpret_cast<std::uintptr_t>(all.data());
  const std::uintptr_t from = std::max(last * window_size, start);
  const std::uintptr_t to = std::min(std::max(window, last + 1) * window_size, start + all.size());
  if (last != 0 && from < to) region_->release(all.subspan(from - start, to - from));
}

Result<Block> Block::open(const Input& input, OpenOptions options, Caller caller) {
  options.verify = Verify::lazy;
  options.release_pages = false;
  if (options.loading == Loading::ranges) options.loading = Loading::read;
  // Of any root but a model, opening lazily reads nothing and refuses nothing.
  ONNXMAP_TRY_SET(Document document, Document::open(input, MessageType::graph, options));

  // A file that was too large to map is read by ranges, and may not fit in memory either.
  ONNXMAP_TRY(onnxmap::detail::fetch_serialized(document.view()));
  Block block{.bytes = document.bytes(), .owner = std::make_shared<InputOwner>(document)};
  if (const auto* memory = std::get_if<Memory>(&input)) {
    block.may_share = memory->owner != nullptr;
  } else if (const auto& region = block.owner->region(); region.is_mapping()) {
    block.may_share = block.bytes.size() >= smallest_mapped && region.is_steady() &&
                      (platform::guard_admits_writers || caller == Caller::asks_for_a_mapping);
  } else {
    block.may_share = true;
  }
  return block;
}

}  // namespace onnxmap::proto::detail
