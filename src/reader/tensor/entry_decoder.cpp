#include "tensor/entry_decoder.hpp"

#include <algorithm>

#include "wire/packed.hpp"

namespace onnxmap::detail {

namespace {

/// Bytes of stack for entries that need a second step.
constexpr std::size_t staging_size = 2048;

}  // namespace

EntryDecoder::EntryDecoder(const schema::ElementSpec& spec) noexcept
    : spec_(&spec),
      fixed_size_(wire::fixed_size(entry_wire_type(spec))),
      entry_size_((spec.entry_bits + 7) / 8) {}

wire::Fault EntryDecoder::decode(Bytes& in, std::span<std::byte>& out) noexcept {
  while (!in.empty() && out.size() >= entry_size_) {
    if (!inside_entry()) {
      const std::size_t before = in.size();
      decode_whole(in, out);
      if (in.size() != before) continue;
    }
    // An entry that is cut, or damaged, is gathered a byte at a time.
    if (partial_size_ == partial_.size()) return wire::Fault::overlong_varint;
    partial_[partial_size_++] = in.front();
    in = in.subspan(1);
    Bytes gathered(partial_.data(), partial_size_);
    decode_whole(gathered, out);
    partial_size_ = gathered.size();
  }
  return partial_size_ == partial_.size() ? wire::Fault::overlong_varint : wire::Fault::none;
}

void EntryDecoder::finish(std::span<std::byte>& out) noexcept {
  if (spare_count_ == 0 || out.empty()) return;
  out.front() = static_cast<std::byte>(spare_bits_);
  out = out.subspan(1);
  spare_bits_ = spare_count_ = 0;
}

void EntryDecoder::decode_whole(Bytes& in, std::span<std::byte>& out) noexcept {
  wire::Decoded done;
  if (fixed_size_ != 0) {
    done.count = std::min(in.size(), out.size()) / fixed_size_;
    done.consumed = done.count * fixed_size_;
    std::copy_n(in.data(), done.consumed, out.data());
    out = out.subspan(done.consumed);
  } else if (spec_->kind == schema::ElementKind::boolean) {
    done = decode_bools(in, out);
  } else if (spec_->entry_bits == 6) {
    done = decode_six_bits(in, out);
  } else {
    done = wire::decode_varints(in, out, entry_size_);
    out = out.subspan(done.count * entry_size_);
  }
  in = in.subspan(done.consumed);
  entries_ += done.count;
}

wire::Decoded EntryDecoder::decode_bools(Bytes in, std::span<std::byte>& out) const noexcept {
  std::array<std::uint32_t, staging_size / 4> entries;
  const auto room = std::span(entries).first(std::min(entries.size(), out.size()));
  const wire::Decoded done = wire::decode_varints(in, std::as_writable_bytes(room), 4);
  std::ranges::transform(room.first(done.count), out.begin(),
                         [](std::uint32_t entry) { return static_cast<std::byte>(entry != 0); });
  out = out.subspan(done.count);
  return done;
}

wire::Decoded EntryDecoder::decode_six_bits(Bytes in, std::span<std::byte>& out) noexcept {
  // An entry completes at most one byte.
  std::array<std::byte, staging_size> entries;
  const auto room = std::span(entries).first(std::min(entries.size(), out.size()));
  const wire::Decoded done = wire::decode_varints(in, room, 1);
  for (const std::byte entry : room.first(done.count)) {
    spare_bits_ |= (std::to_integer<unsigned>(entry) & 0x3FU) << spare_count_;
    spare_count_ += 6;
    if (spare_count_ < 8) continue;
    out.front() = static_cast<std::byte>(spare_bits_);
    out = out.subspan(1);
    spare_bits_ >>= 8U;
    spare_count_ -= 8;
  }
  return done;
}

}  // namespace onnxmap::detail
