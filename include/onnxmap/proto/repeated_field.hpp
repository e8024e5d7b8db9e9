#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

#include "onnxmap/proto/detail/storage.hpp"

namespace onnxmap {
namespace proto {

/// A list of numbers, with protobuf's calls. A bad index stops the program.
///
/// A tensor's list may still lie in the file. It is copied when an element is first needed.
template <class Element>
class RepeatedField {
  static_assert(std::is_arithmetic<Element>::value || std::is_enum<Element>::value,
                "strings and messages go in a RepeatedPtrField");

 public:
  using value_type = Element;
  using reference = Element&;
  using const_reference = const Element&;
  using pointer = Element*;
  using const_pointer = const Element*;
  using size_type = int;
  using difference_type = std::ptrdiff_t;
  using iterator = Element*;
  using const_iterator = const Element*;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;

  RepeatedField() noexcept : list_() {}
  explicit RepeatedField(Arena* /*null*/) noexcept : list_() {}
  RepeatedField(const RepeatedField& other) : RepeatedField() { MergeFrom(other); }
  RepeatedField(RepeatedField&& other) noexcept { Swap(&other); }
  template <class Iterator, class = decltype(*std::declval<Iterator>())>
  RepeatedField(Iterator first, Iterator last) : RepeatedField() {
    Add(first, last);
  }
  RepeatedField& operator=(const RepeatedField& other) {
    if (this != &other) Clear(), MergeFrom(other);
    return *this;
  }
  RepeatedField& operator=(RepeatedField&& other) noexcept {
    Swap(&other);
    return *this;
  }
  ~RepeatedField() { list_.destroy(); }

  bool empty() const { return size() == 0; }
  int size() const { return list_.size(); }
  int Capacity() const {
    return list_.is_deferred() ? static_cast<int>(list_.deferred().count) : list_.capacity();
  }

  const Element* data() const { return static_cast<const Element*>(list_.elements()); }
  Element* mutable_data() { return static_cast<Element*>(list_.elements()); }

  const Element& Get(int index) const {
    detail::check_index(index, size());
    return data()[index];
  }
  Element* Mutable(int index) {
    detail::check_index(index, size());
    return mutable_data() + index;
  }
  void Set(int index, Element value) { *Mutable(index) = value; }
  const Element& operator[](int index) const { return Get(index); }
  Element& operator[](int index) { return *Mutable(index); }
  const Element& at(int index) const { return Get(index); }
  Element& at(int index) { return *Mutable(index); }

  iterator begin() { return mutable_data(); }
  iterator end() { return begin() + size(); }
  const_iterator begin() const { return data(); }
  const_iterator end() const { return begin() + size(); }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reverse_iterator rbegin() { return reverse_iterator(end()); }
  reverse_iterator rend() { return reverse_iterator(begin()); }
  const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
  const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }

  void Reserve(int count) { list_.reserve(count, sizeof(Element)); }
  void Add(Element value) { *AddNAlreadyReserved(1) = value; }
  Element* Add() {
    Add(Element());
    return Mutable(size() - 1);
  }
  template <class Iterator>
  void Add(Iterator first, Iterator last) {
    add(first, last, typename std::iterator_traits<Iterator>::iterator_category());
  }
  void AddAlreadyReserved(Element value) { Add(value); }
  Element* AddAlreadyReserved() { return AddNAlreadyReserved(1); }
  /// The new elements have no values yet.
  Element* AddNAlreadyReserved(int count) {
    if (count < 0) detail::stop("a list was asked for fewer than no elements");
    return static_cast<Element*>(list_.add(count, sizeof(Element)));
  }
  void Resize(int count, Element value) {
    if (count <= size()) return Truncate(count);
    const int added = count - size();
    std::fill_n(AddNAlreadyReserved(added), added, value);
  }

  void Clear() { list_.truncate(0); }
  void Truncate(int count) {
    detail::check_range(0, count, size());
    list_.truncate(count);
  }
  void RemoveLast() { Truncate(size() - 1); }
  /// Copies what it removes to `removed`, unless that is null.
  void ExtractSubrange(int start, int count, Element* removed) {
    detail::check_range(start, count, size());
    if (count == 0) return;
    const iterator gap = begin() + start;
    if (removed != nullptr) std::copy_n(gap, count, removed);
    std::copy(gap + count, end(), gap);
    list_.truncate(size() - count);
  }
  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    const int start = static_cast<int>(first - cbegin());
    ExtractSubrange(start, static_cast<int>(last - first), nullptr);
    return begin() + start;
  }

  template <class Iterator>
  void Assign(Iterator first, Iterator last) {
    Clear();
    Add(first, last);
  }
  void MergeFrom(const RepeatedField& other) { list_.append(other.list_, sizeof(Element)); }
  void CopyFrom(const RepeatedField& other) { *this = other; }
  void Swap(RepeatedField* other) noexcept { list_.swap(other->list_); }
  friend void swap(RepeatedField& a, RepeatedField& b) noexcept { a.Swap(&b); }
  void SwapElements(int a, int b) { std::swap(*Mutable(a), *Mutable(b)); }

  std::size_t SpaceUsedExcludingSelfLong() const { return list_.space_used(sizeof(Element)); }
  int SpaceUsedExcludingSelf() const { return detail::to_int(SpaceUsedExcludingSelfLong()); }

  Arena* GetArena() const { return nullptr; }
  void UnsafeArenaSwap(RepeatedField* other) noexcept { Swap(other); }
  void InternalSwap(RepeatedField* other) noexcept { Swap(other); }

 private:
  friend struct detail::Access;

  template <class Iterator>
  void add(Iterator first, Iterator last, std::input_iterator_tag /*tag*/) {
    for (; first != last; ++first) Add(static_cast<Element>(*first));
  }
  template <class Iterator>
  void add(Iterator first, Iterator last, std::forward_iterator_tag /*tag*/) {
    const auto count = static_cast<std::size_t>(std::distance(first, last));
    Element* out = AddNAlreadyReserved(detail::to_int(count));
    for (; first != last; ++first) *out++ = static_cast<Element>(*first);
  }

  detail::NumberList list_;
};

}  // namespace proto
}  // namespace onnxmap
