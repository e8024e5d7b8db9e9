#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

namespace onnxmap::detail {

/// A map whose entries are immutable and never removed. Threads share it without locks, and a
/// forked child finds it whole. Two that race both build, and one result is dropped.
///
/// Values may be of any type, but each key has one. `Hash` must mix into the highest bits.
template <class Key, class Hash>
class GrowOnlyMap {
 public:
  GrowOnlyMap() = default;
  GrowOnlyMap(const GrowOnlyMap&) = delete;
  GrowOnlyMap& operator=(const GrowOnlyMap&) = delete;
  ~GrowOnlyMap() { delete root_.load(std::memory_order_relaxed); }

  template <class T, class Sought = Key>
  const T* find(const Sought& key) const noexcept {
    const Node* node = root_.load(std::memory_order_acquire);
    for (std::uint64_t path = Hash()(key); node != nullptr && node->key != key; path <<= 2U) {
      node = node->children[path >> 62U].load(std::memory_order_acquire);
    }
    return value_of<T>(node);
  }

  /// Null only if memory ran out.
  template <class T, class Build>
  const T* find_or_build(const Key& key, Build build) const noexcept {
    if (const T* known = find<T>(key)) return known;
    try {
      return value_of<T>(insert(std::make_unique<Entry<T>>(key, build)));
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

 private:
  // A hash trie: each level takes two more bits of the key's hash, and nothing is ever moved.
  struct Node {
    explicit Node(Key of) noexcept : key(std::move(of)) {}
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    virtual ~Node() {
      for (const auto& child : children) delete child.load(std::memory_order_relaxed);
    }

    Key key;
    std::array<std::atomic<Node*>, 4> children{};
  };

  template <class T>
  struct Entry final : Node {
    template <class Build>
    Entry(const Key& of, Build& build) : Node(of), value(build()) {}

    T value;
  };

  template <class T>
  static const T* value_of(const Node* node) noexcept {
    return node != nullptr ? &static_cast<const Entry<T>*>(node)->value : nullptr;
  }

  const Node* insert(std::unique_ptr<Node> fresh) const noexcept {
    std::atomic<Node*>* link = &root_;
    for (std::uint64_t path = Hash()(fresh->key);; path <<= 2U) {
      Node* node = nullptr;
      if (link->compare_exchange_strong(node, fresh.get(), std::memory_order_acq_rel)) {
        return fresh.release();
      }
      if (node->key == fresh->key) return node;
      link = &node->children[path >> 62U];
    }
  }

  mutable std::atomic<Node*> root_{nullptr};
};

}  // namespace onnxmap::detail
