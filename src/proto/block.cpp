#include "proto/block.hpp"

#include <utility>
#include <variant>

#include "base/try.hpp"
#include "open/input.hpp"
#include "views/access.hpp"
#include "views/fetching.hpp"
#include "views/pager.hpp"

namespace onnxmap::proto::detail {

void InputOwner::release_pages(Bytes copied) const noexcept {
  if (!document || std::ssize(copied) < onnxmap::detail::long_skip) return;
  onnxmap::detail::input_of(*document).region().release(copied);
}

Result<Block> Block::open(const Input& input, OpenOptions options, Caller caller) {
  options.verify = Verify::lazy;
  options.release_pages = false;
  if (options.loading == Loading::ranges) options.loading = Loading::read;
  // Of any root but a model, opening lazily reads nothing and refuses nothing.
  ONNXMAP_TRY_SET(Document document, Document::open(input, MessageType::graph, options));

  // A file that was too large to map is read by ranges, and may not fit in memory either.
  ONNXMAP_TRY(onnxmap::detail::fetch_serialized(document.view()));
  Block block{.bytes = document.bytes(), .owner = std::make_shared<InputOwner>()};
  if (const auto* memory = std::get_if<Memory>(&input)) {
    block.may_share = memory->owner != nullptr;
  } else if (const auto& region = onnxmap::detail::input_of(document).region();
             region.is_mapping()) {
    block.may_share = block.bytes.size() >= smallest_mapped && region.is_steady() &&
                      (platform::guard_admits_writers || caller == Caller::asks_for_a_mapping);
  } else {
    block.may_share = true;
  }
  block.owner->document = std::move(document);
  return block;
}

const Document* Block::document() const noexcept {
  if (owner == nullptr) return nullptr;
  const std::optional<Document>& opened = owner->document;
  return opened ? &*opened : nullptr;
}

}  // namespace onnxmap::proto::detail
