#include "ranges/abridgement.hpp"

#include <algorithm>
#include <new>
#include <optional>

#include "base/text.hpp"
#include "base/try.hpp"
#include "ranges/read_window.hpp"
#include "schema/match.hpp"
#include "schema/payload.hpp"
#include "schema/tensor_holders.hpp"
#include "views/identify.hpp"
#include "wire/encode.hpp"
#include "wire/packed.hpp"

namespace onnxmap::detail {

namespace {

/// A smaller payload comes with its tensor's header at no cost.
constexpr std::uint64_t least_payload_to_cut = 4096;
/// Enough of each end of a damaged stretch for its error to be the same.
constexpr std::uint64_t kept_of_damage = 8192;
/// A file of another format can pass for one huge field, which is not worth fetching.
constexpr std::uint64_t most_of_another_format = std::uint64_t{1} << 20U;

/// It only follows the way to the payloads. Whatever it copies is judged later, as any file is.
class Abridger {
 public:
  Abridger(const io::Content& file, const Limits& limits) noexcept
      : window_(file), file_size_(file.size()), most_bytes_(limits.max_structure_bytes) {}

  Result<Abridgement> run(MessageType root, std::uint32_t max_nesting) && {
    ONNXMAP_TRY_SET(const Bytes start, window_.at(0, identifying_size));
    out_.start.assign(start.data(), start.data() + std::min(start.size(), identifying_size));
    if (root == MessageType::model && appearance_of(start) == Appearance::known_format) {
      other_format_ = identify(start, root, "");
    }
    ONNXMAP_TRY(add_message(root, file_size_, max_nesting));
    out_.copy.shrink_to_fit();
    std::ranges::sort(out_.original_heads);
    return std::move(out_);
  }

 private:
  Result<void> add_message(MessageType type, std::uint64_t end, std::uint32_t depth_left) {
    std::uint64_t open_groups = 0;
    while (at_ < end) {
      ONNXMAP_TRY_SET(const Bytes next, window_.at(at_, wire::max_head_size));
      const auto inside = static_cast<std::size_t>(std::min<std::uint64_t>(next.size(), end - at_));
      wire::Head head;
      if (wire::read_head(next.data(), next.data() + inside, head) != wire::Fault::none) {
        return add_damage(end);
      }
      const Bytes head_bytes(head.begin, head.body);
      const std::uint64_t length = head.type == WireType::delimited ? head.value : 0;
      if (length > end - at_ - head_bytes.size()) return add_damage(end);
      if (head.type == WireType::group_end && open_groups-- == 0) return add_damage(end);
      if (head.type == WireType::group_start) ++open_groups;

      const FieldSpec* field = length >= least_payload_to_cut && open_groups == 0
                                   ? schema::field_of(type, head)
                                   : nullptr;
      if (field != nullptr && is_cut(type, *field, length)) {
        ONNXMAP_TRY(add_shortened(head_bytes, [&] { return cut(length, true); }));
      } else if (field != nullptr && schema::leads_to_tensors(*field) && depth_left != 0) {
        ONNXMAP_TRY(add_shortened(head_bytes, [&] {
          return add_message(field->value.message, at_ + length, depth_left - 1);
        }));
      } else if (other_format_ && type == MessageType::model && length > most_of_another_format) {
        return *other_format_;
      } else {
        ONNXMAP_TRY(copy(head_bytes.size() + length));
      }
    }
    return {};
  }

  /// Strings are needed in place, and a run that ends inside a number is damage.
  static bool is_cut(MessageType type, const FieldSpec& field, std::uint64_t length) noexcept {
    if (!schema::is_payload(type, field)) return false;
    if (field.value.type == FieldType::bytes) return !field.is_list();
    return length % std::max<std::size_t>(wire::fixed_size(field.wire_type()), 1) == 0;
  }

  /// A delimited record whose content may lose bytes. Its length keeps its width where that is
  /// legal.
  template <class AddContent>
  Result<void> add_shortened(Bytes head, AddContent add_content) {
    std::string original(as_text(head));
    std::size_t tag_size = 1;
    while (byte_at(&head[tag_size - 1]) >= varint_continues) ++tag_size;
    const std::size_t width = std::min(original.size() - tag_size, wire::widest_padded_length);
    const std::size_t head_position = out_.copy.size();
    const std::size_t cuts_before = out_.cuts.size();

    ONNXMAP_TRY(copy(tag_size));
    ONNXMAP_TRY(cut(original.size() - tag_size - width, false));
    ONNXMAP_TRY(copy(width));
    const std::size_t body = out_.copy.size();
    ONNXMAP_TRY(add_content());
    if (out_.cuts.size() == cuts_before) return {};

    const std::string length = wire::encode_varint(out_.copy.size() - body, width);
    std::ranges::copy(std::as_bytes(std::span(length)), &out_.copy[body - width]);
    out_.original_heads.emplace_back(head_position, std::move(original));
    return {};
  }

  Result<void> add_damage(std::uint64_t end) {
    const std::uint64_t length = end - at_;
    if (length <= 2 * kept_of_damage) return copy(length);
    ONNXMAP_TRY(copy(kept_of_damage));
    ONNXMAP_TRY(cut(length - 2 * kept_of_damage, false));
    return copy(kept_of_damage);
  }

  Result<void> cut(std::uint64_t length, bool is_payload) {
    if (length == 0) return {};
    // A source may be far larger than memory, and so may the list of its cuts.
    constexpr std::size_t bookkeeping = 256;
    ONNXMAP_TRY(spend(bookkeeping));
    out_.cuts.push_back({out_.copy.size(), {at_, length}, is_payload});
    if (is_payload) window_.skip(at_, length);
    at_ += length;
    return {};
  }

  Result<void> copy(std::uint64_t length) {
    ONNXMAP_TRY(spend(length));
    while (length != 0) {
      constexpr std::uint64_t step = std::uint64_t{4} << 20U;
      const auto size = static_cast<std::size_t>(std::min(length, step));
      ONNXMAP_TRY_SET(const Bytes next, window_.at(at_, size));
      out_.copy.insert(out_.copy.end(), next.data(), next.data() + size);
      at_ += size;
      length -= size;
    }
    return {};
  }

  Result<void> spend(std::uint64_t bytes) {
    // No more can be said in a length of the widest legal padding.
    constexpr std::uint64_t ceiling = (std::uint64_t{1} << 7 * wire::widest_padded_length) - 1;
    const std::uint64_t most = std::min(most_bytes_, ceiling);
    if (bytes > most - spent_) {
      return Error(
          ErrorCode::limit_exceeded,
          concat("all but the weights take more than ", most,
                 " bytes; raise the limit on structure (--max-structure-bytes), or map the file"));
    }
    spent_ += bytes;
    return {};
  }

  ReadWindow window_;
  std::uint64_t file_size_;
  std::uint64_t most_bytes_;
  std::uint64_t spent_ = 0;
  std::uint64_t at_ = 0;
  /// What the first bytes suggest. They prove nothing, since a model may start with any field.
  std::optional<Error> other_format_;
  Abridgement out_;
};

}  // namespace

Result<Abridgement> Abridgement::of(const io::Content& file, MessageType root,
                                    const Limits& limits) {
  try {
    return Abridger(file, limits).run(root, limits.max_nesting);
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::out_of_memory, "memory ran out while reading the structure");
  }
}

std::uint64_t Abridgement::offset_at(std::size_t position) const noexcept {
  const auto later = std::ranges::upper_bound(cuts, position, {}, &Cut::position);
  if (later == cuts.begin()) return position;
  const Cut& last = later[-1];
  return last.range.offset + last.range.length + (position - last.position);
}

std::optional<Range> Abridgement::payload_at(std::size_t position) const noexcept {
  const auto cut = std::ranges::lower_bound(cuts, position, {}, &Cut::position);
  if (cut == cuts.end() || cut->position != position || !cut->is_payload) return std::nullopt;
  return cut->range;
}

const std::string* Abridgement::original_head_at(std::size_t position) const noexcept {
  const auto head = std::ranges::lower_bound(original_heads, position, {},
                                             [](const auto& each) { return each.first; });
  return head != original_heads.end() && head->first == position ? &head->second : nullptr;
}

}  // namespace onnxmap::detail
