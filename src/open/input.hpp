#pragma once

#include <memory>
#include <string>
#include <utility>

#include "io/content.hpp"
#include "io/fork_safe.hpp"
#include "io/region.hpp"
#include "io/resident_set.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/options.hpp"
#include "open/origin.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"
#include "views/payloads.hpp"

namespace onnxmap::detail {

/// What a document was opened from, as the reader's clients see it. As it is, it serves an input
/// that lies whole in memory, such as a mapping.
class ONNXMAP_API OpenInput : public Payloads {
 public:
  /// The folders in `options` must be absolute.
  OpenInput(const io::Content& content, Origin origin, OpenOptions options) noexcept
      : OpenInput(content, content.region(), std::move(origin), std::move(options)) {}

  /// Views of it, from a root of that type.
  static std::shared_ptr<Source> source_for(std::unique_ptr<const OpenInput> input,
                                            MessageType root);

  /// The whole input.
  const io::Content& content() const noexcept { return content_; }
  /// What views read.
  const io::Region& region() const noexcept { return region_; }
  const Origin& origin() const noexcept { return origin_; }
  const OpenOptions& options() const noexcept { return options_; }
  /// What lasts as long as the input does, such as its data files.
  const Memo& kept() const noexcept { return kept_; }

  virtual Source::Holds holds() const noexcept { return Source::Holds::everything; }
  /// The input's own first bytes, which tell its format.
  virtual Bytes first_bytes() const noexcept { return region_.bytes(); }
  /// What the input has for the record's head at that position. Null if that is the same.
  virtual const std::string* original_head_at(std::size_t /*position*/) const noexcept {
    return nullptr;
  }

  Result<void> read(const DataFile* file, std::uint64_t offset,
                    std::span<std::byte> into) const final;
  Result<DataFileFacts> find(std::string_view location) const final;
  std::unique_ptr<const Payloads> for_memory(Memory memory) const final;
  bool is_steady() const noexcept final { return region_.is_steady(); }
  bool stay_unchanged_through(const std::function<void()>& read) const final;
  void note_place(const std::byte* at) const noexcept final { resident_.note(region_, at); }
  void note_skipping(bool is_skipping) const noexcept final;
  void run_alone(const std::function<void()>& work) const final;

 protected:
  OpenInput(io::Content content, io::Region region, Origin origin, OpenOptions options) noexcept
      : content_(std::move(content)),
        region_(std::move(region)),
        origin_(std::move(origin)),
        options_(std::move(options)) {}

 private:
  io::Content content_;
  io::Region region_;
  Origin origin_;
  OpenOptions options_;
  Memo kept_;
  mutable io::ResidentPlaces resident_;
  mutable io::ForkSafeMutex costly_work_;
};

inline const OpenInput& input_of(const Source& source) noexcept {
  return static_cast<const OpenInput&>(source.payloads());
}
inline const OpenInput& input_of(const Document& document) noexcept {
  return input_of(Access::source(document));
}
/// The view must exist.
inline const OpenInput& input_of(const View& view) noexcept {
  return input_of(*Access::extent(view).source);
}

inline bool is_part_of(const View& view, const Document& document) noexcept {
  return Access::extent(view).source == &Access::source(document);
}

/// If so, the view must not be read: its file may have lost the page.
inline bool is_known_to_have_changed(const View& view) noexcept {
  return view.exists() && input_of(view).region().is_known_to_have_changed();
}

// The steps of `Document::open` that opening a stream shares.
ONNXMAP_API Result<void> require_sensible(MessageType type, const OpenOptions& options);
ONNXMAP_API OpenOptions with_anchored_folders(OpenOptions options);
/// Verifies the input if its options say so, and fails unless it holds such a message.
ONNXMAP_API Result<Document> open_input(std::unique_ptr<const OpenInput> input, MessageType type);

struct OriginalHead {
  std::string bytes;
  std::uint64_t length;
};

/// Of a delimited record, as the input has it.
OriginalHead original_head(const Source& source, const wire::Record& record);

/// The file that holds a tensor's data: the model's own, or a data file.
ONNXMAP_API const io::Content& content_of(const Place& place) noexcept;
/// What the place's `bytes` lie in.
ONNXMAP_API const io::Region& region_of(const Place& place) noexcept;

/// Whether the error came of reading the tensor's data, and not of what the model or its files are.
/// No call may then go on without the data.
ONNXMAP_API bool is_failed_read(const View& tensor, const Error& error);
/// Starts reading all the data, without waiting.
void prefetch_place(const TensorView& tensor, const Place& place) noexcept;

}  // namespace onnxmap::detail
