#include "write/outline.hpp"

#include <string>
#include <utility>

#include "onnxmap/repack.hpp"
#include "wire/encode.hpp"
#include "write/padding.hpp"

namespace onnxmap::write {

namespace {

std::string padding_head(std::uint64_t alignment, std::uint64_t zeros) {
  return wire::encode_head(padding_field_number, zeros, wire::varint_size(alignment - 1));
}

}  // namespace

void Outline::add_bytes(Bytes bytes, const detail::Source* source) {
  most_size_ += source != nullptr ? range_of(*source, bytes).length : bytes.size();
  Copy* const last = steps_.empty() ? nullptr : std::get_if<Copy>(&steps_.back());
  if (last != nullptr && source != nullptr && last->source == source &&
      last->bytes.data() + last->bytes.size() == bytes.data()) {
    last->bytes = {last->bytes.data(), last->bytes.size() + bytes.size()};
  } else {
    steps_.emplace_back(Copy{bytes, source});
  }
}

void Outline::add_text(std::string text) {
  most_size_ += text.size();
  steps_.emplace_back(std::move(text));
}

void Outline::add_tensor(const TensorData& data) {
  most_size_ += data.size;
  steps_.emplace_back(data);
}

void Outline::add_padding(std::uint64_t alignment, std::size_t head_size) {
  most_size_ += padding_head(alignment, 0).size() + alignment - 1;
  ++paddings_;
  steps_.emplace_back(Padding{alignment, head_size});
}

void Outline::open(std::uint32_t number) {
  levels_.push_back({steps_.size(), most_size_, paddings_});
  steps_.emplace_back(Open{number});
}

void Outline::close(std::optional<detail::OriginalHead> original) {
  const Level level = levels_.back();
  levels_.pop_back();
  Open& head = std::get<Open>(steps_[level.step]);
  const std::uint64_t length = most_size_ - level.most_size;
  if (original && original->length == length && paddings_ == level.paddings) {
    head.kept_head = std::move(original->bytes);
    most_size_ += head.kept_head.size();
  } else {
    head.width = wire::varint_size(length);
    most_size_ += wire::encode_head(head.number, length).size();
  }
  steps_.emplace_back(Close{});
}

/// Takes the steps in order, so that it knows the offset of each.
class Outline::Placer {
 public:
  void operator()(const Copy& copy) { plan_.add_bytes(copy.bytes, copy.source); }
  void operator()(const std::string& text) { plan_.add_text(text); }
  void operator()(const TensorData& data) { plan_.add_data(data); }

  void operator()(const Padding& padding) {
    const std::uint64_t heads = padding_head(padding.alignment, 0).size() + padding.head_size;
    const std::uint64_t zeros = gap_to(padding.alignment, plan_.size() + heads);
    plan_.add_text(padding_head(padding.alignment, zeros));
    plan_.add_zeros(zeros);
  }

  void operator()(const Open& open) {
    const std::string& kept = open.kept_head;
    const std::size_t handle = kept.empty()
                                   ? plan_.add_text(wire::encode_head(open.number, 0, open.width))
                                   : plan_.add_text(kept);
    records_.push_back({&open, handle, plan_.size()});
  }

  void operator()(Close /*close*/) {
    const auto [open, handle, start] = records_.back();
    records_.pop_back();
    if (!open->kept_head.empty()) return;
    const std::uint64_t length = plan_.size() - start;
    overpadded_ |=
        open->width > wire::widest_padded_length && open->width > wire::varint_size(length);
    plan_.amend_text(handle, wire::encode_head(open->number, length, open->width));
  }

  Result<Plan> finish() && {
    if (!overpadded_) return std::move(plan_);
    return Error(ErrorCode::unsupported,
                 "a message is too near 32 GiB for this alignment; choose a smaller one");
  }

 private:
  struct OpenRecord {
    const Open* open;
    std::size_t handle;
    std::uint64_t start;
  };

  Plan plan_;
  std::vector<OpenRecord> records_;
  bool overpadded_ = false;
};

Result<Plan> Outline::place() const {
  Placer placer;
  for (const auto& step : steps_) std::visit(placer, step);
  return std::move(placer).finish();
}

}  // namespace onnxmap::write
