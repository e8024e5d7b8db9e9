#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "io/fork_safe.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/proto/detail/storage.hpp"
#include "proto/block.hpp"

namespace onnxmap::proto::detail {

/// Numbers back to back, as a file has them. Raw bytes are numbers of width 1.
struct Run {
  /// Writes the first `wanted` numbers in the machine's own form.
  void decode(void* out, std::size_t wanted, const InputOwner* owner) const noexcept;

  Bytes bytes{};
  std::size_t count = 0;
  std::size_t width = 1;
  bool is_varints = false;
};

/// Appends to a string that has the room.
void append_piece(std::string& out, Bytes piece);
/// Makes the bytes an empty string's value. They have no owner if they are lent.
void copy_text(std::string& empty, Bytes bytes, const InputOwner* owner);

/// All of what is `Deferred`. One field owns it, and a copy of the field gets another.
///
/// The value that it makes is a copy of the run. Or, with unaligned weights, it borrows a private
/// mapping of the run, so that a write changes neither the file nor a copy of the tensor.
class Payload : public Deferred {
 public:
  Payload(const Run& run, std::shared_ptr<const InputOwner> owner) noexcept;
  Payload(const Payload&) = delete;
  Payload& operator=(const Payload&) = delete;
  ~Payload();

  static Payload& of(Deferred& deferred) noexcept { return static_cast<Payload&>(deferred); }

  const Run& run() const noexcept { return run_; }
  Bytes bytes() const noexcept { return run_.bytes; }
  const std::shared_ptr<const InputOwner>& owner() const noexcept { return owner_; }
  /// Null once the value is made, since anyone may write to that.
  const Payload* if_untouched() const noexcept {
    return made.load(std::memory_order_acquire) == nullptr ? this : nullptr;
  }
  std::size_t space_used() const noexcept;

  void decode(void* out, std::size_t wanted) const noexcept {
    run_.decode(out, wanted, owner_.get());
  }
  template <class Take>
  void for_each_piece(Take take) const {
    detail::for_each_piece(run_.bytes, owner_.get(), take);
  }

  /// Any thread may call.
  void* make_value();
  /// Gives away the string that was made, as an ordinary one. One that borrows keeps `keep` bytes.
  std::string* surrender_text(std::size_t keep);
  /// Whether pointers may lead into its mapping.
  bool lends() const noexcept { return mapping_ != nullptr; }

 private:
  bool is_text() const noexcept { return run_.width == 1; }
  /// Null if the value must be a copy.
  char* map_privately(std::size_t size);
  std::string* make_text();
  void* make_numbers();

  Run run_;
  std::shared_ptr<const InputOwner> owner_;
  Owner mapping_;
  onnxmap::io::ForkSafeMutex making_;
  bool may_borrow_;
};

bool weights_are_aligned() noexcept;

}  // namespace onnxmap::proto::detail
