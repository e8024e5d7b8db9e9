#include "tensor/typed_reader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/try.hpp"
#include "tensor/place.hpp"
#include "views/errors.hpp"

namespace onnxmap::detail {

TypedRuns::TypedRuns(const TensorView& tensor, const schema::ElementSpec& spec) noexcept
    : TypedRuns(Access::site(tensor, index_of(MessageType::tensor, spec.typed_field))) {}

TypedRuns::TypedRuns(const ListSite& list) noexcept
    : source_(list.parent.source),
      records_(list.parent, list.slot.data != nullptr ? list.slot.data : list.parent.begin),
      field_(&list.spec()),
      records_left_(list.slot.size & ~irregular) {}

Bytes TypedRuns::next() {
  if (unread_.length == 0 && !failure_) {
    const Run run = next_unread();
    if (run.size == run.held.size()) return run.held;
    unread_ = left_out(*source_, run.held).value_or(Range());
  }
  return failure_ ? Bytes() : next_piece();
}

Bytes TypedRuns::next_piece() {
  constexpr std::uint64_t piece_size = std::uint64_t{1} << 20U;
  piece_.resize(static_cast<std::size_t>(std::min(unread_.length, piece_size)));
  if (const Result<void> read = source_->payloads().read(nullptr, unread_.offset, piece_); !read) {
    failure_ = read.error();
    return {};
  }
  // A varint that the piece would cut is left for the next, unless it is overlong anyway.
  std::size_t size = piece_.size();
  if (field_->wire_type() == WireType::varint && size < unread_.length) {
    const std::size_t least = size - wire::max_varint_size;
    while (size > least && byte_at(&piece_[size - 1]) >= varint_continues) --size;
    if (size == least) size = piece_.size();
  }
  unread_ = {unread_.offset + size, unread_.length - size};
  return Bytes(piece_).first(size);
}

TypedRuns::Run TypedRuns::next_unread() noexcept {
  for (wire::Record record; records_left_ != 0 && records_.next(record);) {
    const bool packed = record.type == WireType::delimited;
    if (record.number != field_->number || (!packed && record.type != field_->wire_type())) {
      continue;
    }
    --records_left_;
    record_ = record.begin;
    if (packed) {
      const Range range = left_out(*source_, record.payload()).value_or(Range{0, record.value});
      if (range.length != 0) return {record.payload(), range.length};
      continue;
    }

    std::uint64_t tag = 0;
    const std::byte* const number = read_varint(record.begin, record.end, tag);
    if (number != nullptr)
      return {{number, record.end}, static_cast<std::uint64_t>(record.end - number)};
  }
  return {};
}

Result<std::uint64_t> count_entries(const TensorView& tensor, const schema::ElementSpec& spec) {
  const WireType type = entry_wire_type(spec);
  std::uint64_t found = 0;
  TypedRuns runs(tensor, spec);
  if (const std::size_t size = wire::fixed_size(type); size != 0) {
    for (TypedRuns::Run run = runs.next_unread(); run.size != 0; run = runs.next_unread()) {
      found += run.size / size;
    }
    return found;
  }
  for (Bytes run = runs.next(); !run.empty(); run = runs.next()) {
    if (const wire::Fault fault = wire::check_packed_varints(run); fault != wire::Fault::none) {
      const Source& source = *Access::extent(tensor).source;
      source.note({fault, runs.record()});
      const Error damage = error_for(source, {fault, runs.record()});
      return Error(damage.code(), concat("tensor ", quote(tensor.name()), ": ", damage.reason()),
                   {damage.file(), damage.field_path(), damage.offset()});
    }
    found += wire::count_packed(run, type);
  }
  if (const std::optional<Error>& failure = runs.failure()) return read_error(tensor, *failure);
  return found;
}

Error explain_typed_field(const TensorView& tensor, const Layout& layout) {
  ONNXMAP_TRY_SET(const std::uint64_t found, count_entries(tensor, *layout.spec));
  return size_error(tensor, layout.spec->typed_field, found, entries_needed(layout), "entries");
}

TypedReader::TypedReader(const TensorView& tensor, const Layout& layout) noexcept
    : tensor_(tensor),
      layout_(layout),
      runs_(tensor, *layout.spec),
      decoder_(*layout.spec),
      bytes_left_(layout.size) {}

Result<void> TypedReader::read(std::span<std::byte> out) {
  bytes_left_ -= out.size();
  const auto ends_exactly = [&] {
    return decoder_.entries() == entries_needed(layout_) && run_.empty() && runs_.next().empty() &&
           !runs_.failure();
  };
  return unless_changed(tensor_, [&]() -> Result<void> {
    if (fill(out) && (bytes_left_ != 0 || ends_exactly())) return {};
    if (const std::optional<Error>& failure = runs_.failure()) return read_error(tensor_, *failure);
    return explain_typed_field(tensor_, layout_);
  });
}

bool TypedReader::fill(std::span<std::byte> out) {
  while (!out.empty()) {
    if (run_.empty()) {
      if (decoder_.inside_entry()) return false;
      const Bytes next = runs_.next();
      if (next.empty()) {
        decoder_.finish(out);
        return out.empty() && bytes_left_ == 0;
      }
      run_ = next;
    }
    if (decoder_.decode(run_, out) != wire::Fault::none) return false;
  }
  return true;
}

}  // namespace onnxmap::detail
