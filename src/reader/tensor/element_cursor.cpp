#include "tensor/element_cursor.hpp"

#include <algorithm>

#include "base/sizes.hpp"
#include "base/try.hpp"
#include "onnxmap/elements.hpp"
#include "schema/element_types.hpp"
#include "views/grow_only_map.hpp"

namespace onnxmap::detail {

namespace {

/// Small enough to stay in the cache between decoding and use.
constexpr std::size_t cursor_block_size = whole_elements << 9U;

/// A block's number, and the layout that its decoder has. A file that changes may give another.
struct Bookmark {
  bool operator==(const Bookmark&) const = default;

  std::uint64_t block;
  std::uint64_t count;
  const schema::ElementSpec* spec;
};

struct BookmarkHash {
  std::uint64_t operator()(const Bookmark& key) const noexcept {
    return key.block * 0x9E3779B97F4A7C15U;
  }
};

/// A copy of a tensor's decoder at the start of each block that was skipped to.
using Bookmarks = GrowOnlyMap<Bookmark, BookmarkHash>;

void store_bits(std::byte* data, std::uint64_t index, unsigned width, unsigned bits) noexcept {
  std::byte* const at = data + index * width / 8;
  const auto shift = static_cast<unsigned>(index * width % 8);
  const unsigned kept = ~(((1U << width) - 1) << shift);
  at[0] = static_cast<std::byte>((byte_at(at) & kept) | bits << shift);
  if (shift + width > 8) {
    at[1] = static_cast<std::byte>((byte_at(at + 1) & kept >> 8U) | bits >> (8 - shift));
  }
}

static_assert(std::ranges::all_of(schema::element_types,
                                  [](const schema::ElementSpec& row) { return row.bits % 2 == 0; }),
              "this file copies packed elements four at a time, as whole bytes");

void copy_elements(const std::byte* in, std::uint64_t from, std::byte* out, std::uint64_t to,
                   std::uint64_t count, unsigned width) noexcept {
  std::uint64_t done = 0;
  if (from * width % 8 == 0 && to * width % 8 == 0) {
    done = width < 8 ? count - count % 4 : count;  // Any four elements fill whole bytes.
    std::copy_n(in + from * width / 8, held_size(done * width / 8), out + to * width / 8);
  }
  for (; done < count; ++done)
    store_bits(out, to + done, width, load_bits(in, held_size(from + done), width));
}

}  // namespace

ElementCursor::ElementCursor(const TensorView& tensor, const Place& place)
    : tensor_(tensor), place_(place) {
  if (place.can_lend()) {
    block_ = {place.bytes.data(), 0, place_.layout.count};
  } else if (place.needs_decoding) {
    typed_.emplace(tensor, place_.layout);
  }
}

Result<ElementCursor::Block> ElementCursor::block_at(std::uint64_t element) {
  if (element >= place_.layout.count) {
    return Error(ErrorCode::changed, "the file changed while it was being read");
  }
  if (!typed_ && element >= block_.first + block_.count) ONNXMAP_TRY(read_block_at(element));
  if (typed_ && element > block_.first + block_.count) ONNXMAP_TRY(skip_toward(element));
  while (typed_ && element >= block_.first + block_.count) ONNXMAP_TRY(decode_block(*typed_));
  return block_;
}

Result<void> ElementCursor::decode_block(TypedReader& typed) {
  const unsigned bits = place_.layout.spec->bits;
  const std::uint64_t first = decoded_ / cursor_block_size * (cursor_block_size * 8 / bits);
  buffer_.resize(
      held_size(std::min<std::uint64_t>(cursor_block_size, place_.layout.size - decoded_)));
  ONNXMAP_TRY(typed.read(buffer_));
  decoded_ += buffer_.size();
  const std::uint64_t held = buffer_.size() * 8 / bits;
  block_ = {buffer_.data(), first, std::min(held, place_.layout.count - first)};
  return {};
}

// Without bookmarks, taking a list's rows one at a time would decode all before each.
Result<void> ElementCursor::skip_toward(std::uint64_t element) {
  const std::uint64_t wanted = element / (cursor_block_size * 8 / place_.layout.spec->bits);
  const std::uint64_t next = decoded_ / cursor_block_size;
  // A list that is read by ranges gets none, since each would keep a megabyte of the file.
  if (!typed_ || wanted <= next || place_.source->holds_only_structure()) return {};
  const Extent& tensor = Access::extent(tensor_);
  const auto* bookmarks = tensor.source->memo().find_or_build<Bookmarks>(
      {tensor, Topic::bookmarks}, [] { return Bookmarks(); });
  if (bookmarks == nullptr) return {};

  const auto bookmark = [&](std::uint64_t block) {
    return Bookmark{block, place_.layout.count, place_.layout.spec};
  };
  std::uint64_t at = wanted;
  while (at > next && bookmarks->find<TypedReader>(bookmark(at)) == nullptr) --at;
  if (at > next) {
    typed_.emplace(*bookmarks->find<TypedReader>(bookmark(at)));
    decoded_ = at * cursor_block_size;
  }
  TypedReader& typed = *typed_;
  while (at < wanted) {
    ONNXMAP_TRY(decode_block(typed));
    bookmarks->find_or_build<TypedReader>(bookmark(++at), [&] { return typed; });
  }
  return {};
}

/// Each block is twice the last while the caller reads on, and small again after it skips.
Result<void> ElementCursor::read_block_at(std::uint64_t element) {
  constexpr std::size_t largest_block = cursor_block_size << 7U;
  const Layout& layout = place_.layout;
  const bool reads_on = element == block_.first + block_.count;
  const std::size_t size =
      std::clamp(reads_on ? 2 * buffer_.size() : 0, cursor_block_size, largest_block);
  const std::uint64_t first = element - element % 4;
  const std::uint64_t offset = first / 4 * (layout.spec->bits / 2);
  buffer_.resize(static_cast<std::size_t>(std::min<std::uint64_t>(size, layout.size - offset)));
  ONNXMAP_TRY(read_elements(tensor_, place_, offset, buffer_));
  const std::uint64_t held = buffer_.size() * 8 / layout.spec->bits;
  block_ = {buffer_.data(), first, std::min(held, layout.count - first)};
  return {};
}

Result<void> ElementCursor::copy(std::uint64_t from, std::uint64_t count, std::span<std::byte> out,
                                 std::uint64_t to) {
  while (count != 0) {
    ONNXMAP_TRY_SET(const Block block, block_at(from));
    const std::uint64_t inside = from - block.first;
    const std::uint64_t taken = std::min(count, block.count - inside);
    copy_elements(block.data, inside, out.data(), to, taken, place_.layout.spec->bits);
    from += taken;
    to += taken;
    count -= taken;
  }
  return {};
}

}  // namespace onnxmap::detail
