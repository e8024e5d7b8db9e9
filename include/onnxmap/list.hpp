#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/decode.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/detail/wire.hpp"

namespace onnxmap {

namespace detail {
struct Access;
}

/// A repeated field: a sized forward range of numbers, strings or views, decoded as it is walked.
///
/// Like a view, a list and its iterators are valid while the model lives, whatever becomes of the
/// view that they came from.
template <class T>
class List {
 public:
  class iterator;
  using const_iterator = iterator;
  using value_type = T;
  using size_type = std::size_t;

  List() noexcept = default;
  List(const detail::Extent& parent, detail::FieldRef field, detail::Slot slot) noexcept
      : parent_(parent.spill()), slot_(slot), field_(field) {}

  ONNXMAP_HOT iterator begin() const noexcept {
    return {*this, {slot_.data, slot_.data}, count(detail::Reuse::unlikely)};
  }
  iterator end() const noexcept { return {}; }

  /// Constant time, except that the first call on a long packed list of integers counts it.
  std::size_t size() const noexcept { return count(detail::Reuse::likely); }
  bool empty() const noexcept { return size() == 0; }

  /// The default value if out of range. Constant time, except that the first jump far into a long
  /// list indexes it, at four bytes an element. Taking elements in turn needs no index.
  ONNXMAP_HOT T operator[](std::size_t index) const noexcept {
    constexpr std::size_t nearby = 8;
    detail::Slot value{};
    if (index >= nearby) {
      value = far_element(index);
    } else if (index < size()) {
      value = near_element(index);
    }
    if constexpr (detail::Scalar<T>) {
      return detail::decode<T>(value);
    } else {
      return value.data != nullptr ? T(parent_.child(field_.child, value)) : T();
    }
  }
  T front() const noexcept { return (*this)[0]; }
  T back() const noexcept { return (*this)[size() - 1]; }

 private:
  friend struct detail::Access;

  ONNXMAP_HOT std::size_t count(detail::Reuse reuse) const noexcept {
    if constexpr (std::is_arithmetic_v<T>) {
      if ((slot_.size & detail::irregular) != 0) [[unlikely]] {
        return detail::count_elements(parent_.spill(), field_.index, slot_, reuse);
      }
    }
    return static_cast<std::size_t>(slot_.size);
  }

  ONNXMAP_HOT detail::Slot near_element(std::size_t index) const noexcept {
    const std::byte* at = slot_.data;
    detail::Slot value{};
    for (std::size_t left = index + 1; left != 0 && at != nullptr; --left) {
      at = detail::read_tagged<detail::wire_type_for<T>>(at, parent_.end, field_.short_tag, value);
    }
    return at != nullptr ? value
                         : detail::element_at(parent_.spill(), field_.index, slot_, index).value;
  }

  ONNXMAP_HOT detail::Slot far_element(std::size_t index) const noexcept {
    detail::LastElement& last = detail::last_element<T>;
    if (index - last.index <= 1 && last.list == slot_.data &&
        last.source_serial == detail::head_of(parent_.source).serial) [[likely]] {
      if (index == last.index) return last.step.value;
      detail::ListStep step{{}, last.step.after};
      if (read_adjacent(parent_, field_, step.after, step.value)) [[likely]] {
        last.index = index;
        last.step.after.next = step.after.next;
        last.step.value.size = step.value.size;
        if constexpr (!std::is_arithmetic_v<T>) last.step.value.data = step.value.data;
        return step.value;
      }
    }
    if (index >= size()) return {};
    last = {detail::head_of(parent_.source).serial, slot_.data, index,
            detail::element_at(parent_.spill(), field_.index, slot_, index)};
    return last.step.value;
  }

  /// Reads the element at the cursor and moves past it, if that takes no search.
  ONNXMAP_HOT static bool read_adjacent(const detail::Extent& parent, detail::FieldRef field,
                                        detail::ListCursor& cursor, detail::Slot& value) noexcept {
    constexpr detail::WireType wire_type = detail::wire_type_for<T>;
    const std::byte* const after =
        std::is_arithmetic_v<T> && cursor.next < cursor.run_end
            ? detail::read_value<wire_type>(cursor.next, cursor.run_end, value)
            : detail::read_tagged<wire_type>(cursor.next, parent.end, field.short_tag, value);
    if (after == nullptr) [[unlikely]] {
      return false;
    }
    detail::prefetch_in_list_of<T>(value);
    cursor.next = after;
    return true;
  }

  detail::Extent parent_;
  detail::Slot slot_{};
  detail::FieldRef field_;
};

// It counts down instead of looking for the end, so that a list yields exactly `size()` elements
// even if the file is rewritten meanwhile.
template <class T>
class List<T>::iterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = T;
  using difference_type = std::ptrdiff_t;
  using reference = T;

  /// What `->` goes through, since an element is made when it is asked for.
  struct pointer {
    const T* operator->() const noexcept { return &value; }

    T value;
  };

  iterator() noexcept = default;

  ONNXMAP_HOT T operator*() const noexcept {
    if constexpr (detail::Scalar<T>) {
      return detail::decode<T>(value_);
    } else {
      return detail::make_view<T>(parent_.child(field_.child, value_));
    }
  }

  pointer operator->() const noexcept { return {**this}; }

  ONNXMAP_HOT iterator& operator++() noexcept {
    if (--left_ != 0) read();
    return *this;
  }
  iterator operator++(int) noexcept {
    iterator before = *this;
    ++*this;
    return before;
  }

  friend bool operator==(const iterator& a, const iterator& b) noexcept {
    return a.left_ == b.left_;
  }

 private:
  friend class List;

  ONNXMAP_HOT iterator(const List& list, detail::ListCursor cursor, std::size_t count) noexcept
      : parent_(list.parent_.spill()), cursor_(cursor), left_(count), field_(list.field_) {
    if (left_ != 0) read();
  }

  ONNXMAP_HOT void read() noexcept {
    if (read_adjacent(parent_, field_, cursor_, value_)) [[likely]] {
      return;
    }
    const detail::ListStep step = detail::read_element(parent_.spill(), field_.index, cursor_);
    value_ = step.value;
    cursor_ = step.after;
  }

  detail::Extent parent_;
  detail::ListCursor cursor_;
  detail::Slot value_{};
  std::size_t left_ = 0;
  detail::FieldRef field_;
};

}  // namespace onnxmap

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<onnxmap::List<T>> = true;
template <class T>
inline constexpr bool std::ranges::enable_view<onnxmap::List<T>> = true;
