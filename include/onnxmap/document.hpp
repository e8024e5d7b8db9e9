#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/containers.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/message_type.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap {

/// Owns one serialized message of any type, with its indexes and data files. Copies share them all,
/// and may be used from any number of threads. A temporary gives no views, since they would dangle.
class ONNXMAP_API Document {
 public:
  /// Nothing in a file says what message it holds, so the caller does. A model must have a graph.
  static Result<Document> open(const Input& input, MessageType type,
                               const OpenOptions& options = {});

  /// The root message.
  View view() const& noexcept;
  void view() const&& = delete;
  /// Of the input, in bytes.
  std::uint64_t size() const noexcept;
  /// All of the input. One that is read by ranges is read whole for this, and then held; a
  /// read that fails aborts.
  Bytes bytes() const& noexcept;
  void bytes() const&& = delete;
  /// As it was given, or the name of a `ByteSource`. Empty for a descriptor or memory.
  std::filesystem::path path() const;

  /// The first damage that any view has met so far. After a verified open, that can only be inside
  /// a tensor's packed integers, or in memory that has since changed. It gives `changed` once a
  /// file that could not be guarded has been written to.
  std::optional<Error> damage() const;
  /// Does now what `Verify::lazy` skipped.
  Result<void> verify() const;

 private:
  friend struct detail::Access;
  explicit Document(std::shared_ptr<const detail::Source> source) noexcept
      : source_(std::move(source)) {}

  std::shared_ptr<const detail::Source> source_;
};

/// A document whose type is known while compiling.
template <std::derived_from<View> Root>
class DocumentOf : public Document {
 public:
  static Result<DocumentOf> open(const Input& input, const OpenOptions& options = {}) {
    return open_as<DocumentOf>(input, options);
  }

  const Root& view() const& noexcept { return root_; }
  void view() const&& = delete;

 protected:
  explicit DocumentOf(Document document) noexcept
      : Document(std::move(document)),
        root_(Document::view().template as<Root>().value_or(Root())) {}

  template <class Self>
  static Result<Self> open_as(const Input& input, const OpenOptions& options) {
    Result<Document> document = Document::open(input, Root::static_type, options);
    if (!document) return document.error();
    return Self(*std::move(document));
  }

 private:
  Root root_;
};

/// The `.pb` files that hold a model's inputs and outputs.
using TensorDocument = DocumentOf<TensorView>;
using SequenceDocument = DocumentOf<SequenceView>;
using MapDocument = DocumentOf<MapView>;
using OptionalDocument = DocumentOf<OptionalView>;

}  // namespace onnxmap
