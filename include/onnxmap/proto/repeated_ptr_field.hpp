#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>

#include "onnxmap/proto/detail/element_iterator.hpp"
#include "onnxmap/proto/detail/storage.hpp"
#include "onnxmap/proto/repeated_field.hpp"

namespace onnxmap {
namespace proto {
namespace detail {

/// How a list treats its elements. `give_away` gives what `delete` can free.
template <class Element>
struct ElementRules {
  static void clear(Element& element) { element.Clear(); }
  static std::size_t space_used(const Element& element) { return element.SpaceUsedLong(); }
  static Element* give_away(const PointerList& /*list*/, Element* element) { return element; }
  static void destroy(const PointerList& /*list*/, Element* element) noexcept { delete element; }
  static void destroy_all(PointerList& list) noexcept { list.destroy_messages(); }
};

template <>
struct ElementRules<std::string> {
  static void clear(std::string& element) { element.clear(); }
  static std::size_t space_used(const std::string& element) {
    return sizeof(std::string) + space_used_by(element);
  }
  static std::string* give_away(const PointerList& list, std::string* element) {
    if (!list.embeds(element)) return element;
    std::string* const given = new std::string(std::move(*element));
    element->~basic_string();
    return given;
  }
  static void destroy(const PointerList& list, std::string* element) noexcept {
    list.embeds(element) ? element->~basic_string() : delete element;
  }
  static void destroy_all(PointerList& list) noexcept { list.destroy_strings(); }
};

/// Appends what is assigned to it.
template <class Repeated, class Value = typename Repeated::value_type>
class Appender {
 public:
  using iterator_category = std::output_iterator_tag;
  using value_type = Value;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = void;

  explicit Appender(Repeated* list) : list_(list) {}
  Appender& operator=(typename Repeated::value_type value) {
    *list_->Add() = std::move(value);
    return *this;
  }
  /// Takes the element over if `Value` is a pointer, and otherwise copies it.
  template <class Element, class = typename std::enable_if<std::is_same<
                               const Element, const typename Repeated::value_type>::value>::type>
  Appender& operator=(Element* element) {
    add(element, std::is_pointer<Value>());
    return *this;
  }
  Appender& operator*() { return *this; }
  Appender& operator++() { return *this; }
  Appender operator++(int) { return *this; }

 private:
  template <class Element>
  void add(Element* element, std::true_type /*takes_over*/) {
    list_->AddAllocated(element);
  }
  template <class Element>
  void add(Element* element, std::false_type /*takes_over*/) {
    *list_->Add() = *element;
  }

  Repeated* list_;
};

}  // namespace detail

/// A list of strings or messages, with protobuf's calls. An element keeps its address while it is
/// in the list. A bad index stops the program.
template <class Element>
class RepeatedPtrField {
  using Rules = detail::ElementRules<Element>;

 public:
  using value_type = Element;
  using reference = Element&;
  using const_reference = const Element&;
  using pointer = Element*;
  using const_pointer = const Element*;
  using size_type = int;
  using difference_type = std::ptrdiff_t;
  using iterator = detail::ElementIterator<Element>;
  using const_iterator = detail::ElementIterator<const Element>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using pointer_iterator = Element**;
  using const_pointer_iterator = const Element* const*;

  RepeatedPtrField() noexcept : list_() {}
  explicit RepeatedPtrField(Arena* /*null*/) noexcept : list_() {}
  RepeatedPtrField(const RepeatedPtrField& other) : RepeatedPtrField() { MergeFrom(other); }
  RepeatedPtrField(RepeatedPtrField&& other) noexcept { Swap(&other); }
  template <class Iterator, class = decltype(Element(*std::declval<Iterator>()))>
  RepeatedPtrField(Iterator first, Iterator last) : RepeatedPtrField() {
    Add(first, last);
  }
  RepeatedPtrField& operator=(const RepeatedPtrField& other) {
    if (this != &other) Clear(), MergeFrom(other);
    return *this;
  }
  RepeatedPtrField& operator=(RepeatedPtrField&& other) noexcept {
    Swap(&other);
    return *this;
  }
  ~RepeatedPtrField() { Rules::destroy_all(list_); }

  bool empty() const { return size() == 0; }
  int size() const { return list_.size(); }
  int Capacity() const { return list_.capacity(); }

  const Element& Get(int index) const {
    detail::check_index(index, size());
    return *item(index);
  }
  Element* Mutable(int index) {
    detail::check_index(index, size());
    return item(index);
  }
  const Element& operator[](int index) const { return Get(index); }
  Element& operator[](int index) { return *Mutable(index); }
  const Element& at(int index) const { return Get(index); }
  Element& at(int index) { return *Mutable(index); }

  iterator begin() { return iterator(list_.pointers()); }
  iterator end() { return begin() + size(); }
  const_iterator begin() const { return const_iterator(list_.pointers()); }
  const_iterator end() const { return begin() + size(); }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reverse_iterator rbegin() { return reverse_iterator(end()); }
  reverse_iterator rend() { return reverse_iterator(begin()); }
  const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
  const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }

  const Element* const* data() const { return reinterpret_cast<Element**>(list_.pointers()); }
  Element** mutable_data() { return reinterpret_cast<Element**>(list_.pointers()); }
  pointer_iterator pointer_begin() { return mutable_data(); }
  pointer_iterator pointer_end() { return mutable_data() + size(); }
  const_pointer_iterator pointer_begin() const { return data(); }
  const_pointer_iterator pointer_end() const { return data() + size(); }

  void Reserve(int count) { list_.reserve(count); }
  Element* Add() {
    if (ClearedCount() != 0) return item(list_.head().size++);
    list_.make_room();
    list_.push(new Element);
    return item(size() - 1);
  }
  void Add(Element&& value) { *Add() = std::move(value); }
  void Add(const Element& value) { *Add() = value; }
  template <class Iterator>
  void Add(Iterator first, Iterator last) {
    for (; first != last; ++first) *Add() = *first;
  }
  /// Takes over what `new` made.
  void AddAllocated(Element* element) {
    // Or a list that is given elements and cleared, again and again, would grow for ever.
    if (ClearedCount() != 0 && list_.held() == Capacity()) {
      Rules::destroy(list_, item(--list_.head().held));
    }
    list_.make_room();
    list_.push(element);
  }

  void Clear() {
    while (!empty()) RemoveLast();
  }
  void RemoveLast() {
    Rules::clear(*Mutable(size() - 1));
    --list_.head().size;
  }
  /// The caller deletes it.
  Element* ReleaseLast() {
    Element* last = nullptr;
    ExtractSubrange(size() - 1, 1, &last);
    return last;
  }
  /// The caller deletes what `removed` receives. If that is null, the elements are deleted.
  void ExtractSubrange(int start, int count, Element** removed) {
    detail::check_range(start, count, size());
    for (int i = 0; i < count; ++i) {
      if (removed != nullptr) {
        removed[i] = Rules::give_away(list_, item(start + i));
      } else {
        Rules::destroy(list_, item(start + i));
      }
    }
    list_.forget(start, count);
  }
  void DeleteSubrange(int start, int count) { ExtractSubrange(start, count, nullptr); }
  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    const int start = static_cast<int>(first - cbegin());
    DeleteSubrange(start, static_cast<int>(last - first));
    return begin() + start;
  }

  /// `Clear` and `RemoveLast` keep their elements, for `Add` to use again.
  int ClearedCount() const { return list_.held() - size(); }
  void AddCleared(Element* element) {
    list_.make_room();
    list_.pointers()[list_.head().held++] = element;
  }
  /// The caller deletes it.
  Element* ReleaseCleared() {
    detail::check_index(0, ClearedCount());
    Element* const released = Rules::give_away(list_, item(list_.held() - 1));
    --list_.head().held;
    return released;
  }

  template <class Iterator>
  void Assign(Iterator first, Iterator last) {
    Clear();
    Add(first, last);
  }
  void MergeFrom(const RepeatedPtrField& other) {
    const int count = other.size();
    list_.reserve(std::int64_t{size()} + count);
    for (int i = 0; i < count; ++i) Add(other.Get(i));
  }
  void CopyFrom(const RepeatedPtrField& other) { *this = other; }
  void Swap(RepeatedPtrField* other) noexcept { list_.swap(other->list_); }
  friend void swap(RepeatedPtrField& a, RepeatedPtrField& b) noexcept { a.Swap(&b); }
  void SwapElements(int a, int b) {
    detail::check_index(a, size());
    detail::check_index(b, size());
    std::swap(list_.pointers()[a], list_.pointers()[b]);
  }

  std::size_t SpaceUsedExcludingSelfLong() const {
    std::size_t used = static_cast<std::size_t>(Capacity()) * sizeof(void*);
    for (int i = 0; i < list_.held(); ++i) used += Rules::space_used(*item(i));
    return used;
  }
  int SpaceUsedExcludingSelf() const { return detail::to_int(SpaceUsedExcludingSelfLong()); }

  // Without an arena, these are the calls above.

  Arena* GetArena() const { return nullptr; }
  void UnsafeArenaAddAllocated(Element* element) { AddAllocated(element); }
  Element* UnsafeArenaReleaseLast() { return ReleaseLast(); }
  /// Unlike `ExtractSubrange`, it deletes nothing.
  void UnsafeArenaExtractSubrange(int start, int count, Element** removed) {
    if (removed != nullptr) return ExtractSubrange(start, count, removed);
    detail::check_range(start, count, size());
    list_.forget(start, count);
  }
  void UnsafeArenaSwap(RepeatedPtrField* other) noexcept { Swap(other); }
  void InternalSwap(RepeatedPtrField* other) noexcept { Swap(other); }

 private:
  friend struct detail::Access;

  Element* item(int index) const { return static_cast<Element*>(list_.pointers()[index]); }

  detail::PointerList list_;
};

/// An output iterator that appends to a list of either kind.
template <class Repeated>
detail::Appender<Repeated> RepeatedFieldBackInserter(Repeated* list) {
  return detail::Appender<Repeated>(list);
}
template <class Element>
detail::Appender<RepeatedPtrField<Element>> RepeatedPtrFieldBackInserter(
    RepeatedPtrField<Element>* list) {
  return RepeatedFieldBackInserter(list);
}
/// The same for pointers from `new`, which the list takes over.
template <class Element>
detail::Appender<RepeatedPtrField<Element>, Element*> AllocatedRepeatedPtrFieldBackInserter(
    RepeatedPtrField<Element>* list) {
  return detail::Appender<RepeatedPtrField<Element>, Element*>(list);
}
template <class Element>
detail::Appender<RepeatedPtrField<Element>, Element*>
UnsafeArenaAllocatedRepeatedPtrFieldBackInserter(RepeatedPtrField<Element>* list) {
  return AllocatedRepeatedPtrFieldBackInserter(list);
}

}  // namespace proto
}  // namespace onnxmap
