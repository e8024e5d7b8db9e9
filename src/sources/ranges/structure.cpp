#include "ranges/structure.hpp"

#include <algorithm>
#include <new>
#include <optional>

#include "base/text.hpp"
#include "base/try.hpp"
#include "schema/match.hpp"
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
class PayloadSplitter {
 public:
  PayloadSplitter(ForwardReader& input, const Limits& limits) noexcept
      : input_(&input),
        most_bytes_(limits.max_structure_bytes),
        out_{ShortenedCopy(std::min(most_bytes_, input.limit()))} {}

  Result<Structure> run(MessageType root, std::uint32_t max_nesting) && {
    ONNXMAP_TRY_SET(const Bytes start, input_->at(0, identifying_size));
    out_.start.assign(start.data(), start.data() + std::min(start.size(), identifying_size));
    if (root == MessageType::model && appearance_of(start) == Appearance::known_format) {
      other_format_ = identify(start, root, "");
    }
    if (const Result<void> added = add_message(root, input_->size(), max_nesting); !added) {
      if (!is_cut_short()) return added.error();
      keep_only_the_last_head();
    }
    out_.copy.shrink_to_fit();
    return std::move(out_);
  }

 private:
  Result<void> add_message(MessageType type, std::uint64_t end, std::uint32_t depth_left) {
    std::uint64_t open_groups = 0;
    while (at_ < end) {
      ONNXMAP_TRY_SET(const Bytes next, read(wire::max_head_size));
      if (next.empty()) break;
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
      if (end == ForwardReader::unknown_size) {
        outermost_ = {out_.copy.size(), at_, std::string(as_text(head_bytes)),
                      at_ + head_bytes.size() + length};
      }

      const FieldSpec* field = length >= least_payload_to_cut && open_groups == 0
                                   ? schema::field_of(type, head)
                                   : nullptr;
      if (field != nullptr && is_cut(type, *field, length)) {
        ONNXMAP_TRY(add_shortened(head, [&] { return cut(length); }));
      } else if (field != nullptr && schema::leads_to_tensors(*field) && depth_left != 0) {
        ONNXMAP_TRY(add_shortened(
            head, [&] { return add_message(field->value.message, at_ + length, depth_left - 1); }));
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

  /// A delimited record whose content may lose bytes.
  template <class AddContent>
  Result<void> add_shortened(const wire::Head& head, AddContent add_content) {
    std::string original(as_text({head.begin, head.body}));
    ONNXMAP_TRY(spend(original.size()));
    const ShortenedCopy::OpenRecord record = out_.copy.open(head, at_);
    at_ += original.size();
    ONNXMAP_TRY(add_content());
    if (out_.copy.size() - record.tag == original.size() + head.value) return {};
    out_.copy.close(record);
    out_.original_heads.emplace(record.tag, std::move(original));
    return {};
  }

  Result<void> add_damage(std::uint64_t end) {
    if (end == ForwardReader::unknown_size) {
      // It may have no end.
      ONNXMAP_TRY_SET(const Bytes rest, read(2 * kept_of_damage));
      end = at_ + std::min<std::uint64_t>(rest.size(), 2 * kept_of_damage);
    }
    const std::uint64_t length = end - at_;
    if (length <= 2 * kept_of_damage) return copy(length);
    ONNXMAP_TRY(copy(kept_of_damage));
    ONNXMAP_TRY(cut(length - 2 * kept_of_damage));
    return copy(kept_of_damage);
  }

  Result<void> cut(std::uint64_t length) {
    // A source may be far larger than memory, and so may the list of its cuts.
    constexpr std::size_t bookkeeping = 256;
    ONNXMAP_TRY(spend(bookkeeping));
    input_->skip(at_, length);
    at_ += length;
    out_.copy.append({}, at_);
    return {};
  }

  Result<void> copy(std::uint64_t length) {
    ONNXMAP_TRY(spend(length));
    while (length != 0) {
      constexpr std::uint64_t step = std::uint64_t{4} << 20U;
      const auto size = static_cast<std::size_t>(std::min(length, step));
      ONNXMAP_TRY_SET(const Bytes next, read(size));
      out_.copy.append(next.first(size), at_);
      at_ += size;
      length -= size;
    }
    return {};
  }

  Result<Bytes> read(std::size_t least) {
    Result<Bytes> next = input_->at(at_, least);
    if (!is_cut_short()) return next;
    return Error(ErrorCode::truncated, "the stream is cut short");
  }

  bool is_cut_short() const noexcept { return input_->size() < outermost_.end; }

  /// A stream has ended inside a record. Its head alone is the same damage as a cut file has.
  void keep_only_the_last_head() {
    std::erase_if(out_.original_heads,
                  [&](const auto& head) { return head.first >= outermost_.position; });
    out_.copy.truncate(outermost_.position);
    out_.copy.append(std::as_bytes(std::span(outermost_.head)), outermost_.offset);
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

  ForwardReader* input_;
  std::uint64_t most_bytes_;
  std::uint64_t spent_ = 0;
  std::uint64_t at_ = 0;
  /// What the first bytes suggest. They prove nothing, since a model may start with any field.
  std::optional<Error> other_format_;
  /// The root's latest record, if the input's size could not vouch for it.
  struct {
    std::size_t position = 0;
    std::uint64_t offset = 0;
    std::string head;
    std::uint64_t end = 0;
  } outermost_;
  Structure out_;
};

}  // namespace

Result<Structure> read_structure(ForwardReader& input, MessageType root, const Limits& limits) {
  try {
    return PayloadSplitter(input, limits).run(root, limits.max_nesting);
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::out_of_memory, "memory ran out while reading the structure");
  }
}

}  // namespace onnxmap::detail
