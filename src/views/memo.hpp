#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/extent.hpp"

namespace onnxmap::detail {

/// What is remembered about a message. Each topic has one C++ type.
enum class Topic : std::uint8_t {
  slots,
  pieces,
  element_count,
  checkpoints,
  names,
  producers,
  consumers,
  data_files,
};

/// Everything that a source works out on first need. Entries are immutable and never removed, so
/// threads share it without locks; two that race both build, and one result is dropped.
class ONNXMAP_API Memo {
 public:
  /// The type and end are part of the key, so that a file which changes cannot make one message
  /// read another's entry.
  struct Key {
    Key(const Extent& message, Topic about, std::size_t field = 0) noexcept
        : begin(message.begin),
          end(message.end),
          subject(static_cast<std::uint32_t>(field) << 16U |
                  static_cast<std::uint32_t>(about) << 8U |
                  static_cast<std::uint32_t>(message.type)) {}
    bool operator==(const Key&) const = default;

    const std::byte* begin;
    const std::byte* end;
    std::uint32_t subject;
  };

  Memo() = default;
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;
  ~Memo();

  template <class T>
  const T* find(const Key& key) const noexcept {
    return value_of<T>(find_node(key));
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
    explicit Node(const Key& of) noexcept : key(of) {}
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

  const Node* find_node(const Key& key) const noexcept;
  const Node* insert(std::unique_ptr<Node> fresh) const noexcept;

  mutable std::atomic<Node*> root_{nullptr};
};

}  // namespace onnxmap::detail
