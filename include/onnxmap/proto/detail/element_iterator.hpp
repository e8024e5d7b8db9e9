#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#include "onnxmap/proto/detail/storage.hpp"

namespace onnxmap {
namespace proto {
namespace detail {

/// Runs over an array of pointers, and gives what they point at.
template <class Element>
class ElementIterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = typename std::remove_const<Element>::type;
  using difference_type = std::ptrdiff_t;
  using pointer = Element*;
  using reference = Element&;

  ElementIterator() = default;
  explicit ElementIterator(void* const* at) : at_(at) {}
  template <class Mutable,
            class = typename std::enable_if<std::is_same<const Mutable, Element>::value>::type>
  ElementIterator(const ElementIterator<Mutable>& other) : at_(other.at_) {}

  reference operator*() const {
    prefetch_beyond(*at_, 2048);
    prefetch_beyond(*at_, 2048 + 64);
    return *static_cast<pointer>(*at_);
  }
  pointer operator->() const { return static_cast<pointer>(*at_); }
  reference operator[](difference_type steps) const { return *(*this + steps); }

  ElementIterator& operator+=(difference_type steps) {
    at_ += steps;
    return *this;
  }
  ElementIterator& operator-=(difference_type steps) { return *this += -steps; }
  ElementIterator& operator++() { return *this += 1; }
  ElementIterator& operator--() { return *this -= 1; }
  ElementIterator operator++(int) { return ElementIterator(at_++); }
  ElementIterator operator--(int) { return ElementIterator(at_--); }

  friend ElementIterator operator+(ElementIterator at, difference_type n) { return at += n; }
  friend ElementIterator operator+(difference_type n, ElementIterator at) { return at += n; }
  friend ElementIterator operator-(ElementIterator at, difference_type n) { return at -= n; }
  friend difference_type operator-(ElementIterator a, ElementIterator b) { return a.at_ - b.at_; }

  friend bool operator==(ElementIterator a, ElementIterator b) { return a.at_ == b.at_; }
  friend bool operator!=(ElementIterator a, ElementIterator b) { return a.at_ != b.at_; }
  friend bool operator<(ElementIterator a, ElementIterator b) { return a.at_ < b.at_; }
  friend bool operator>(ElementIterator a, ElementIterator b) { return a.at_ > b.at_; }
  friend bool operator<=(ElementIterator a, ElementIterator b) { return a.at_ <= b.at_; }
  friend bool operator>=(ElementIterator a, ElementIterator b) { return a.at_ >= b.at_; }

 private:
  template <class>
  friend class ElementIterator;

  void* const* at_ = nullptr;
};

}  // namespace detail
}  // namespace proto
}  // namespace onnxmap
