#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "onnxmap/list.hpp"
#include "onnxmap/reflection.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/view.hpp"
#include "views/source.hpp"

namespace onnxmap {
class Document;
class Model;
}  // namespace onnxmap

namespace onnxmap::detail {

/// A list, without its element type.
struct ListSite {
  const FieldSpec& spec() const noexcept { return spec_of(parent.type).fields[field]; }

  Extent parent;
  std::size_t field = 0;
  Slot slot{};
};

struct ListElement {
  std::size_t index = 0;
  Slot payload{};
};

/// The last element of a list of messages that starts at or before `at`, in logarithmic time.
std::optional<ListElement> last_element_from(const ListSite& list, const std::byte* at) noexcept;

/// The library's own way into the public classes.
struct Access {
  static const Extent& extent(const View& view) noexcept { return view.extent_; }
  static std::size_t position(Field field) noexcept { return field.ref_.index; }
  static const FieldSpec& spec(Field field) noexcept { return field.spec(); }
  static Slot slot(const MessageView& view, std::size_t field) noexcept {
    return view.slots_[field];
  }

  /// Unlike the accessor, it never fetches.
  static Bytes held_raw_data(const TensorView& tensor) noexcept {
    const Slot slot = tensor.slots_[index_of(MessageType::tensor, "raw_data")];
    return {slot.data, static_cast<std::size_t>(slot.size)};
  }

  template <class T>
  static ListSite site(const List<T>& list) noexcept {
    return {list.parent_, list.field_.index, list.slot_};
  }

  static ListSite site(const TensorView& tensor, std::size_t list) noexcept {
    return {tensor.extent_, list, tensor.slots_[list]};
  }

  // Templates, since the reader does not know its clients' classes.
  template <class AnyDocument>
  static const Source& source(const AnyDocument& document) noexcept {
    return *document.source_;
  }
  static const TensorView& tensor(const auto& slice) noexcept { return slice.tensor_; }
  static const auto& pattern(const auto& slice) noexcept { return slice.pattern_; }
  /// The document must hold a model.
  template <class Made = Model, class AnyDocument>
  static Made model(AnyDocument document) noexcept {
    return Made(std::move(document));
  }
  template <class Made = Document>
  static Made document(std::shared_ptr<const Source> source) noexcept {
    return Made(std::move(source));
  }
};

/// For a loop over a long list, which would otherwise leave all of it resident.
inline void note_place(const View& element) noexcept {
  if (element.exists()) Access::extent(element).source->note_place(Access::extent(element).begin);
}

/// Gives what `read` does, unless the view's file changes before it is done.
template <class Read>
auto unless_changed(const View& view, const Read& read) -> decltype(read()) {
  return view.exists() ? Access::extent(view).source->unless_changed(read) : read();
}

}  // namespace onnxmap::detail
