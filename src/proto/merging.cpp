#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <utility>

#include "proto/access.hpp"
#include "proto/editing.hpp"
#include "proto/layout.hpp"
#include "proto/lists.hpp"
#include "proto/pool.hpp"

// Merging one message into another, which is also how one is copied.
namespace onnxmap::proto {

namespace detail {
namespace {

/// What the target lacks is carved from a pool, as the parser does it.
class Merger {
 public:
  void merge(MessageLite& to, const MessageLite& from) {
    Access::for_each_held(from, [&](const Member& member) {
      if (member.kind == Kind::message) return merge_child(to, from, member);
      if (!member.is_list()) Access::mark(to, member);
      with_field(to, member, [&]<class Storage>(Storage& value) {
        merge_value(value, field<Storage>(from, member));
      });
    });
    if (Access::unknown(from).exists()) *to.mutable_unknown_fields() += from.unknown_fields();
    if (to.message_type() != MessageType::tensor) return;
    if (const auto& tensor = static_cast<const TensorProto&>(from);
        tensor.external_data_size() != 0) {
      Deferred* const origin = Access::origin(tensor);
      set_origin(static_cast<TensorProto&>(to),
                 origin != nullptr ? Payload::of(*origin).owner() : nullptr);
    }
  }

 private:
  MessageLite* make_like(const MessageLite& other) {
    prefetch_beyond(&other, 2048);
    const Layout& layout = layout_of(other);
    return Access::construct(pool_.take(layout.size), layout.type, layout.size);
  }

  void merge_child(MessageLite& to, const MessageLite& from, const Member& member) {
    const MessageLite& source = *field<ChildPointer>(from, member);
    auto& child = field<ChildPointer>(to, member);
    MessageLite* const target =
        Access::is_not_chosen(to, member) || child == nullptr ? make_like(source) : child;
    Access::mark(to, member);
    child = target;
    merge(*target, source);
  }

  template <class Value>
  static void merge_value(Value& to, const Value& from) {
    to = from;
  }

  void merge_value(StringField& to, const StringField& from) {
    if (to.exists()) {
      *to.edit() = from.get();
      return;
    }
    std::string text = from.get();
    Access::set_carved(to, ::new (pool_.take(sizeof(std::string))) std::string(std::move(text)));
  }

  template <class T>
  void merge_value(RepeatedField<T>& to, const RepeatedField<T>& from) {
    NumberList& list = Access::list(to);
    if (list.items == nullptr && !from.empty() && !Access::list(from).is_deferred()) {
      start_list(list, pool_, from.size(), static_cast<std::size_t>(from.size()) * sizeof(T));
    }
    to.MergeFrom(from);
  }

  void merge_value(StringList& to, const StringList& from) {
    PointerList& list = Access::list(to);
    if (list.items != nullptr || from.empty()) return to.MergeFrom(from);
    std::string* place = start_strings(list, pool_, from.size());
    for (const std::string& text : from) list.push(::new (place++) std::string(text));
  }

  void merge_value(ChildList& to, const ChildList& from) {
    const int count = from.size();
    if (to.items == nullptr)
      start_list(to, pool_, count, static_cast<std::size_t>(count) * sizeof(void*));
    to.reserve(std::int64_t{to.size()} + count);
    for (int i = 0; i < count; ++i) {
      to.size() < to.held() ? void(++to.head().size) : to.push(make_like(child_at(from, i)));
      merge(child_at(to, to.size() - 1), child_at(from, i));
    }
  }

  Pool pool_;
};

}  // namespace
}  // namespace detail

void MessageLite::MergeFrom(const MessageLite& other) {
  if (other.message_type() != message_type()) {
    detail::stop("a message was merged into another type");
  }
  detail::Merger().merge(*this, other);
}

}  // namespace onnxmap::proto
