#pragma once

#include <cstdint>
#include <string>

#include "onnxmap/proto.hpp"
#include "onnxmap/result.hpp"
#include "proto/block.hpp"
#include "proto/layout.hpp"
#include "proto/payload.hpp"

namespace onnxmap::proto::detail {

/// The library's own way into the public classes.
struct Access {
  static std::uint32_t& present(MessageLite& message) noexcept { return message.present_; }
  /// Always true of a list, which may be empty.
  static bool may_hold(const MessageLite& message, const Member& member) noexcept {
    return member.spec->is_list() || message.is_marked(member.position);
  }
  ONNXMAP_INLINE static void mark(MessageLite& message, const Member& member) noexcept {
    const bool has_rivals = member.spec->label == onnxmap::detail::Label::oneof;
    has_rivals&& message.present_ != 0 ? message.choose(member.position)
                                       : message.mark(member.position);
  }
  static void clear_unknown_fields(MessageLite& message) noexcept { clear(message.unknown_); }

  static bool exists(const StringField& text) noexcept { return text.tagged_ != nullptr; }
  static void clear(StringField& text) noexcept {
    if (exists(text)) text.text()->clear();
  }
  /// For a field that does not exist yet.
  static void set_carved(StringField& text, std::string* carved) noexcept {
    text.tagged_ = reinterpret_cast<char*>(carved) + 1;
  }
  static void swap(StringField& a, StringField& b) noexcept { std::swap(a.tagged_, b.tagged_); }

  static auto& list(auto& repeated) noexcept { return repeated.list_; }

  /// Takes over one share.
  static void share(RawData& bytes, SharedRun* counted);
  static void align_for_its_type(TensorProto& tensor) noexcept {
    tensor.raw_data_.align_for(tensor.data_type());
  }
  static auto& origin(auto& tensor) noexcept { return tensor.origin_; }

  static Block take_block(io::ZeroCopyInputStream& in, std::uint64_t most);
  /// Fails if it is a read error that ends the stream.
  static Result<bool> is_at_end(io::CodedInputStream& in);
  /// Merges what is left of the stream, and says how many bytes that was.
  static Result<std::uint64_t> merge(MessageLite& message, io::CodedInputStream& in);
};

}  // namespace onnxmap::proto::detail
