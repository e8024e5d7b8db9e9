#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <utility>

#if __cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#include <string_view>
#define ONNXMAP_PROTO_CXX17
#endif

#include "onnxmap/detail/api.hpp"
#include "onnxmap/proto/detail/storage.hpp"

namespace onnxmap {
namespace proto {

/// Whether the weights that are parsed from now on are as in protobuf: copied to aligned memory,
/// once a pointer to them is needed. It is on at first. Off, pointers lead into the file.
ONNXMAP_API void set_aligned_weights(bool aligned) noexcept;

/// What `TensorProto::raw_data()` gives. It reads like a `std::string` and converts to one, but
/// its bytes may still lie in the file.
///
///     const float* weights = reinterpret_cast<const float*>(tensor.raw_data().data());
///     const std::string& bytes = tensor.raw_data();
class ONNXMAP_API RawData {
 public:
  using traits_type = std::string::traits_type;
  using value_type = char;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using iterator = std::string::iterator;
  using const_iterator = std::string::const_iterator;
  using const_reverse_iterator = std::string::const_reverse_iterator;
  enum : std::size_t { npos = std::string::npos };

  RawData() noexcept : text_() {}
  RawData(const RawData& other) : RawData() { *this = other; }
  RawData(RawData&& other) noexcept : RawData() { swap(other); }
  RawData& operator=(const RawData& other);
  RawData& operator=(RawData&& other) noexcept {
    swap(other);
    return *this;
  }
  ~RawData() { reset(nullptr); }

  // These leave the bytes in the file.

  std::size_t size() const noexcept {
    if (!is_deferred()) return text_.get().size();
    const void* const made = deferred_->made.load(std::memory_order_acquire);
    return made != nullptr ? detail::as<std::string>(made)->size() : deferred_->count;
  }
  std::size_t length() const noexcept { return size(); }
  bool empty() const noexcept { return size() == 0; }
  /// The bytes wherever they lie, only for reading: for `memcpy`, hashing or writing to a file.
  const char* unaligned_data() const noexcept;
  std::size_t copy(char* out, std::size_t count, std::size_t start = 0) const;
  std::string substr(std::size_t start = 0, std::size_t count = npos) const;
  int compare(const RawData& other) const { return order(other.unaligned_data(), other.size()); }
  int compare(const std::string& other) const { return order(other.data(), other.size()); }
  int compare(const char* other) const { return order(other, traits_type::length(other)); }

  // These make the string that protobuf has, once. It is the value from then on.

  const std::string& str() const {
    return is_deferred() ? *detail::as<std::string>(deferred_->value()) : text_.get();
  }
  operator const std::string&() const { return str(); }
#ifdef ONNXMAP_PROTO_CXX17
  operator std::string_view() const { return str(); }
#endif
  const char* data() const { return str().data(); }
  const char* c_str() const { return str().c_str(); }
  std::size_t capacity() const { return str().capacity(); }
  const_iterator begin() const { return str().begin(); }
  const_iterator end() const { return str().end(); }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  const_reverse_iterator rbegin() const { return str().rbegin(); }
  const_reverse_iterator rend() const { return str().rend(); }
  const char& operator[](std::size_t index) const { return str()[index]; }
  const char& at(std::size_t index) const { return str().at(index); }
  const char& front() const { return at(0); }
  const char& back() const { return at(size() - 1); }
  template <class... What>
  int compare(std::size_t start, std::size_t count, const What&... what) const {
    return str().compare(start, count, what...);
  }
#define ONNXMAP_PROTO_SEARCH(name)              \
  template <class... What>                      \
  std::size_t name(const What&... what) const { \
    return str().name(what...);                 \
  }
  ONNXMAP_PROTO_SEARCH(find)
  ONNXMAP_PROTO_SEARCH(rfind)
  ONNXMAP_PROTO_SEARCH(find_first_of)
  ONNXMAP_PROTO_SEARCH(find_first_not_of)
  ONNXMAP_PROTO_SEARCH(find_last_of)
  ONNXMAP_PROTO_SEARCH(find_last_not_of)
#undef ONNXMAP_PROTO_SEARCH

  // These are for a copy made with `auto`, which has bytes of its own.

  std::string* mutable_str();
  char* data() { return const_cast<char*>(str().data()); }
  iterator begin() { return mutable_str()->begin(); }
  iterator end() { return mutable_str()->end(); }
  const_iterator cbegin() { return begin(); }
  const_iterator cend() { return end(); }
  char& operator[](std::size_t index) { return data()[index]; }
  void resize(std::size_t count, char fill = 0) { mutable_str()->resize(count, fill); }
  template <class... Text>
  RawData& append(Text&&... text) {
    mutable_str()->append(std::forward<Text>(text)...);
    return *this;
  }
  RawData& operator+=(const std::string& text) { return append(text); }
  RawData& operator=(std::string text);
  void clear() noexcept;
  void swap(RawData& other) noexcept {
    std::swap(text_, other.text_);
    std::swap(deferred_, other.deferred_);
  }

 private:
  friend struct detail::Access;
  friend class TensorProto;

  bool is_deferred() const noexcept { return deferred_ != nullptr && !text_.exists(); }
  int order(const char* other, std::size_t other_size) const noexcept;
  /// Takes over the string that was made, if one was. One that borrows gets `keep` bytes.
  void stop_deferring(std::size_t keep);

  // What the tensor's accessors do.
  void set(const RawData& other) { *this = other; }
  void set(const std::string& text);
  void set(std::string&& text) { *this = std::move(text); }
  void set(const char* text) { *this = std::string(text); }
  void set(const void* bytes, std::size_t count);
#ifdef ONNXMAP_PROTO_CXX17
  void set(std::string_view text) { set(text.data(), text.size()); }
#endif
  std::string* release();
  void reset(std::string* from_new) noexcept;

  detail::StringField text_;
  /// Beside a string, it only keeps the mapping that earlier pointers lead into.
  detail::Deferred* deferred_ = nullptr;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define ONNXMAP_PROTO_COMPARISON(op)                                                            \
  inline bool operator op(const RawData& a, const RawData& b) { return a.compare(b) op 0; }     \
  inline bool operator op(const RawData& a, const std::string& b) { return a.compare(b) op 0; } \
  inline bool operator op(const std::string& a, const RawData& b) { return 0 op b.compare(a); } \
  inline bool operator op(const RawData& a, const char* b) { return a.compare(b) op 0; }        \
  inline bool operator op(const char* a, const RawData& b) { return 0 op b.compare(a); }
// NOLINTEND(bugprone-macro-parentheses)
ONNXMAP_PROTO_COMPARISON(==)
ONNXMAP_PROTO_COMPARISON(!=)
ONNXMAP_PROTO_COMPARISON(<)
ONNXMAP_PROTO_COMPARISON(>)
ONNXMAP_PROTO_COMPARISON(<=)
ONNXMAP_PROTO_COMPARISON(>=)
#undef ONNXMAP_PROTO_COMPARISON

inline std::string operator+(std::string a, const RawData& b) {
  a.append(b.unaligned_data(), b.size());
  return a;
}
inline std::string operator+(const RawData& a, const std::string& b) { return a.substr() + b; }
inline std::string operator+(const RawData& a, const RawData& b) { return a.substr() + b; }
ONNXMAP_API std::ostream& operator<<(std::ostream& out, const RawData& bytes);

#ifdef ONNXMAP_UNALIGNED_WEIGHTS
namespace detail {
/// Lets a build file turn alignment off, for the whole program.
ONNXMAP_BEGIN_STARTUP_CODE
static const bool weights_are_unaligned = (set_aligned_weights(false), true);
ONNXMAP_END_STARTUP_CODE
}  // namespace detail
#endif

}  // namespace proto
}  // namespace onnxmap
