#include "views/memo.hpp"

namespace onnxmap::detail {

namespace {

std::uint64_t trie_path(const Memo::Key& key) noexcept {
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(key.begin);
  return (address ^ std::uint64_t{key.subject} << 40U) * 0x9E3779B97F4A7C15U;
}

}  // namespace

Memo::~Memo() { delete root_.load(std::memory_order_relaxed); }

const Memo::Node* Memo::find_node(const Key& key) const noexcept {
  const Node* node = root_.load(std::memory_order_acquire);
  for (std::uint64_t path = trie_path(key); node != nullptr && node->key != key; path <<= 2U) {
    node = node->children[path >> 62U].load(std::memory_order_acquire);
  }
  return node;
}

const Memo::Node* Memo::insert(std::unique_ptr<Node> fresh) const noexcept {
  std::atomic<Node*>* link = &root_;
  for (std::uint64_t path = trie_path(fresh->key);; path <<= 2U) {
    Node* node = nullptr;
    if (link->compare_exchange_strong(node, fresh.get(), std::memory_order_acq_rel)) {
      return fresh.release();
    }
    if (node->key == fresh->key) return node;
    link = &node->children[path >> 62U];
  }
}

}  // namespace onnxmap::detail
