#include "onnxmap/weight_stream.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/sizes.hpp"
#include "base/try.hpp"
#include "io/resident_set.hpp"
#include "load/weight_plan.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "tensor/place.hpp"
#include "tensor/typed_reader.hpp"
#include "views/access.hpp"
#include "views/plain_values.hpp"
#include "views/records.hpp"
#include "weights/weights.hpp"

namespace onnxmap {

class WeightStream::Reader {
 public:
  explicit Reader(const WeightOptions& options)
      : options_(options),
        chunk_size_(std::max(options.window / 8 / detail::whole_elements, std::size_t{1}) *
                    detail::whole_elements),
        resident_(std::max(options.window, least_budget)) {}

  void add(const TensorView& tensor, std::string_view name) {
    touch_structure(tensor);
    plan_.add(tensor, name);
  }

  /// Gives it the tensor's own name.
  void add(const View& view) {
    if (detail::is_known_to_have_changed(view)) return plan_.add_unread(view);
    const TensorView tensor = view.as<TensorView>().value_or(TensorView());
    add(tensor, tensor.name());
  }

  /// If the tensors cannot all be found, the stream gives that error alone.
  void add_all_below(const View& root) {
    const Result<void> found = detail::unless_changed(root, [&] { return find_all_below(root); });
    if (!found) failure_ = found.error();
  }

  void start() { plan_.put_in_order(options_.order); }

  /// False at the end.
  bool next(Result<WeightChunk>& out, std::size_t& position) {
    const platform::CheckedRead reading;
    if (failure_) {
      out = *failure_;
      failure_.reset();
      entry_ = plan_.entries().size();
      return true;
    }
    if (entry_ == plan_.entries().size()) {
      resident_.release();
      return false;
    }
    position = plan_.entries()[entry_].position;
    const Result<void> read = read_chunk();
    out = read ? Result<WeightChunk>(chunk_) : read.error();
    if (!read || chunk_.last) {
      ++entry_;
      inside_tensor_ = false;
    }
    return true;
  }

 private:
  /// Less would release pages that the next chunk maps again.
  static constexpr std::size_t least_budget = std::size_t{8} << 20U;
  /// Its input may be ten times as long.
  static constexpr std::size_t decoding_step = detail::whole_elements << 12U;

  static const io::Region& region_of(const View& view) noexcept {
    return detail::input_of(view).region();
  }

  Result<void> find_all_below(const View& root) {
    const std::byte* walked = detail::stretch_of(root).data();
    std::vector<std::pair<View, std::string_view>> plain_constants;
    for (detail::WeightWalk walk(root); walk.next_holder();) {
      const MessageView& found = walk.message();
      if (const auto tensor = found.as<TensorView>()) {
        const Bytes message = detail::stretch_of(found);
        if (walked < message.data()) resident_.touch(region_of(root), {walked, message.data()});
        walked = message.data() + message.size();
        add(*tensor, walk.name());
      } else {
        plain_constants.emplace_back(found, walk.name());
      }
    }
    for (const auto& [attribute, output] : plain_constants) {
      ONNXMAP_TRY_SET(const TensorView tensor, detail::tensor_of(attribute));
      add(tensor, output);
    }
    const Bytes all = detail::stretch_of(root);
    if (walked < all.data() + all.size()) {
      resident_.touch(region_of(root), {walked, all.data() + all.size()});
    }
    return {};
  }

  /// Locating a tensor reads both its ends, and all of it if its list is not packed.
  void touch_structure(const TensorView& tensor) {
    const Bytes message = detail::stretch_of(tensor);
    if (message.empty()) return;
    if (tensor.storage() == Storage::typed) return resident_.touch(region_of(tensor), message);
    resident_.touch(region_of(tensor), message.first(1));
    resident_.touch(region_of(tensor), message.last(1));
  }

  Result<void> enter_tensor() {
    const detail::WeightPlan::Entry& entry = plan_.entries()[entry_];
    if (detail::is_known_to_have_changed(entry.tensor)) {
      return detail::Access::extent(entry.tensor).source->changed_error();
    }
    plan_.read_ahead(entry_, 0, options_.window);
    chunk_ = {entry.tensor.as<TensorView>().value_or(TensorView()), entry.name, entry.position};
    touch_structure(chunk_.tensor);
    ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(chunk_.tensor));
    place_ = place;
    typed_.reset();
    if (place_.needs_decoding) typed_.emplace(chunk_.tensor, place_.layout);
    decoded_to_ = place_.bytes.data();
    inside_tensor_ = true;
    return {};
  }

  Result<void> read_chunk() {
    if (!inside_tensor_) {
      ONNXMAP_TRY(enter_tensor());
    }
    chunk_.offset += chunk_.bytes.size();
    const std::uint64_t left = place_.layout.size - chunk_.offset;
    const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(left, chunk_size_));
    chunk_.last = size == left;
    if (typed_) return decode_chunk(*typed_, size);

    plan_.read_ahead(entry_, chunk_.offset, options_.window);
    if (place_.in_place) {
      chunk_.bytes = place_.bytes.subspan(detail::held_size(chunk_.offset), size);
      resident_.touch(detail::region_of(place_), chunk_.bytes);
    }
    if (place_.can_lend()) return {};
    return detail::read_elements(chunk_.tensor, place_, chunk_.offset, use_buffer(size));
  }

  std::span<std::byte> use_buffer(std::size_t size) {
    if (buffer_.size() < size) buffer_.resize(size);
    chunk_.bytes = Bytes(buffer_).first(size);
    return std::span(buffer_).first(size);
  }

  Result<void> decode_chunk(detail::TypedReader& typed, std::size_t size) {
    const std::span<std::byte> out = use_buffer(size);
    if (!detail::content_of(place_).is_in_memory()) return typed.read(out);
    for (std::size_t done = 0; done < size; done += decoding_step) {
      plan_.read_ahead(entry_, static_cast<std::uint64_t>(decoded_to_ - place_.bytes.data()),
                       options_.window);
      Result<void> read = typed.read(out.subspan(done, std::min(decoding_step, size - done)));
      if (!read) {
        detail::region_of(place_).release(place_.bytes);  // Explaining the failure has read it all.
        return read;
      }
      const std::byte* const from = std::exchange(decoded_to_, typed.position());
      if (from < decoded_to_) resident_.touch(detail::region_of(place_), {from, decoded_to_});
    }
    return {};
  }

  WeightOptions options_;
  std::size_t chunk_size_;
  detail::WeightPlan plan_;
  io::ResidentSet resident_;
  std::vector<std::byte> buffer_;

  std::optional<Error> failure_;
  std::size_t entry_ = 0;
  bool inside_tensor_ = false;
  WeightChunk chunk_;
  detail::Place place_;
  std::optional<detail::TypedReader> typed_;
  const std::byte* decoded_to_ = nullptr;
};

WeightStream::WeightStream(const View& root, const WeightOptions& options)
    : reader_(std::make_unique<Reader>(options)) {
  reader_->add_all_below(root);
}

WeightStream::WeightStream(std::span<const TensorView> tensors, const WeightOptions& options)
    : WeightStream(std::vector<View>(tensors.begin(), tensors.end()), options) {}

WeightStream::WeightStream(std::span<const View> tensors, const WeightOptions& options)
    : reader_(std::make_unique<Reader>(options)) {
  const platform::CheckedRead reading;
  for (const View& view : tensors) reader_->add(view);
}

WeightStream::WeightStream(WeightStream&& other) noexcept = default;
WeightStream& WeightStream::operator=(WeightStream&& other) noexcept = default;
WeightStream::~WeightStream() = default;

WeightStream::iterator WeightStream::begin() {
  if (!std::exchange(started_, true)) {
    reader_->start();
    advance();
  }
  return iterator(this);
}

void WeightStream::advance() { ended_ = !reader_->next(current_, position_); }

}  // namespace onnxmap
