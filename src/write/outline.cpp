#include "write/outline.hpp"

#include <string>
#include <utility>

#include "onnxmap/repack.hpp"
#include "schema/match.hpp"
#include "wire/encode.hpp"
#include "write/padding.hpp"

namespace onnxmap::write {

namespace {

std::string padding_head(std::uint64_t alignment, std::uint64_t zeros) {
  return wire::encode_head(padding_field_number, zeros, wire::varint_size(alignment - 1));
}

/// Records of `data_type` that take `size` bytes, which is not 1. Each takes two, but the first
/// takes three if that is odd.
std::string repetitions(DataType type, std::uint64_t size) {
  constexpr std::uint32_t field = schema::field_named(MessageType::tensor, "data_type").number;
  std::string records;
  for (std::size_t width = size % 2 == 0 ? 1 : 2; records.size() < size; width = 1) {
    records += wire::encode_varint(detail::make_tag(field, wire::WireType::varint));
    records += wire::encode_varint(static_cast<std::uint64_t>(type), width);
  }
  return records;
}

}  // namespace

void Outline::add_padding(std::uint64_t alignment, std::size_t head_size) {
  paddings_.push_back({pieces_.size(), alignment, head_size});
  add_text(padding_head(alignment, 0));
  add_zeros(alignment - 1);
}

void Outline::add_unseen_padding(std::uint64_t alignment, std::size_t head_size, DataType type) {
  if (type == DataType::undefined || wire::varint_size(static_cast<std::uint64_t>(type)) != 1)
    return;
  paddings_.push_back({pieces_.size(), alignment, head_size, type});
  add_text({});
  add_zeros(alignment + 1);
}

void Outline::open(std::uint32_t number) {
  open_.push_back({pieces_.size(), number, size_, paddings_.size()});
  add_text({});
}

void Outline::close(const std::optional<detail::OriginalHead>& original) {
  Record record = open_.back();
  open_.pop_back();
  record.length = size_ - record.length;
  record.paddings_end = paddings_.size();
  const bool is_padded = record.first_padding != record.paddings_end;
  const bool is_same = original && original->length == record.length && !is_padded;
  set_text(pieces_[record.head],
           is_same ? original->bytes : wire::encode_head(record.number, record.length));
  if (is_padded) padded_.push_back(record);
}

Result<Plan> Outline::place() && {
  std::vector<std::uint64_t> saved{0};  // By all the paddings before each.
  std::uint64_t offset = 0;
  std::size_t next = 0;
  for (const auto [head, alignment, head_size, repeated] : paddings_) {
    while (next <= head) offset += pieces_[next++].size;
    const bool is_unseen = repeated != DataType::undefined;
    std::uint64_t gap = gap_to(alignment, offset + head_size);
    if (is_unseen && gap == 1) gap += alignment;
    saved.push_back(saved.back() + std::exchange(pieces_[next].size, gap) - gap);
    if (is_unseen) {
      set_text(pieces_[next], repetitions(repeated, gap));
    } else {
      set_text(pieces_[head], padding_head(alignment, gap));
    }
  }
  size_ -= saved.back();
  for (const Record& record : padded_) {
    const std::size_t width = wire::varint_size(record.length);
    const auto length = record.length - (saved[record.paddings_end] - saved[record.first_padding]);
    if (width > wire::widest_padded_length && width > wire::varint_size(length)) {
      return Error(ErrorCode::unsupported,
                   "a message is too near 32 GiB for this alignment; choose a smaller one");
    }
    set_text(pieces_[record.head], wire::encode_head(record.number, length, width));
  }
  return static_cast<Plan&&>(*this);
}

}  // namespace onnxmap::write
