#include <bit>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "platform/string_layout.hpp"
#include "proto/access.hpp"
#include "proto/layout.hpp"
#include "proto/lists.hpp"
#include "proto/pool.hpp"

// Destroying a message and all that it holds.
namespace onnxmap::proto {

namespace detail {
namespace {

ONNXMAP_INLINE inline void free_text(StringField& field, Freer& freer) noexcept {
  if (!field.exists()) return;
  std::string* const text = Access::text(field);
  if (!Access::is_carved(field)) return delete text;
  if (!Access::borrows(field)) platform::destroy_string(text);
  freer.free(chunk_of(text));
}

ONNXMAP_INLINE inline void free_strings(PointerList& list, Freer& freer) noexcept {
  ListHead& head = list.head();
  ListHead* const embedding = embedding_chunk(list);
  for (int i = 0; i < head.held; ++i) {
    auto* const text = static_cast<std::string*>(list.pointers()[i]);
    embedding != nullptr&& is_embedded_in(*embedding, text) ? platform::destroy_string(text)
                                                            : delete text;
  }
  if (embedding != nullptr && embedding != &head) freer.free(embedding);
  freer.free(&head);
}

ONNXMAP_INLINE inline void free_numbers(NumberList& list, Freer& freer) noexcept {
  if (list.items != nullptr) list.is_deferred() ? list.destroy() : freer.free(&list.head());
}

/// Of a field that is one pointer, of any type.
ONNXMAP_INLINE inline bool is_set(const MessageLite& message, Member member) noexcept {
  void* pointer = nullptr;
  std::memcpy(static_cast<void*>(&pointer), &field<std::byte>(message, member), sizeof pointer);
  return pointer != nullptr;
}

/// For any message.
void free_fields(MessageLite& message, Freer& freer) noexcept;
constexpr auto free_any = [](MessageLite& message, Freer& freer) { free_fields(message, freer); };

/// For a numerous one.
template <MessageType Type>
struct FreeKnown;

template <class Way>
ONNXMAP_INLINE inline void free_child(void* child, Way way, Freer& freer) noexcept {
  prefetch_beyond(child, 2048);
  prefetch_beyond(child, 2048 + 64);
  way(*static_cast<MessageLite*>(child), freer);
  freer.free(chunk_of(child));
}

template <class Way>
ONNXMAP_INLINE inline void free_children(ChildList& list, Way way, Freer& freer) noexcept {
  void** const end = list.pointers() + list.head().held;
  for (void** child = list.pointers(); child != end; ++child) free_child(*child, way, freer);
  freer.free(&list.head());
}

/// With a constant member, only one case of it is compiled.
template <class Way>
ONNXMAP_INLINE inline void free_field(MessageLite& message, Member member, Way childs_way,
                                      Freer& freer) noexcept {
  if (Access::is_not_chosen(message, member)) return;
  switch (member.kind) {
    case Kind::raw_data: {
      auto& bytes = field<RawData>(message, member);
      return Access::has_payload(bytes) ? std::destroy_at(&bytes)
                                        : free_text(Access::text_field(bytes), freer);
    }
    case Kind::string: return free_text(field<StringField>(message, member), freer);
    case Kind::message:
      if (MessageLite* const child = field<ChildPointer>(message, member)) {
        free_child(child, childs_way, freer);
      }
      return;
    case Kind::strings:
      if (auto& list = field<PointerList>(message, member); list.items) free_strings(list, freer);
      return;
    case Kind::messages:
      if (auto& list = field<ChildList>(message, member); list.items) {
        free_children(list, childs_way, freer);
      }
      return;
    default:
      if (member.is_list()) free_numbers(field<NumberList>(message, member), freer);
  }
}

ONNXMAP_NOINLINE void free_any_field(MessageLite& message, const Member& member,
                                     Freer& freer) noexcept {
  free_field(message, member, free_any, freer);
}

template <MessageType Type>
struct FreeKnown {
  ONNXMAP_INLINE void operator()(MessageLite& message, Freer& freer) const noexcept {
    free_each(message, freer, std::make_index_sequence<Placement<Type>::members.size()>());
    if (Access::unknown(message).exists()) Access::unknown(message).reset(nullptr);
    if constexpr (Type == MessageType::tensor) {
      Deferred* const origin = Access::origin(static_cast<TensorProto&>(message));
      if (origin != nullptr) delete &Payload::of(*origin);
    }
  }

  template <std::size_t... Position>
  ONNXMAP_INLINE static void free_each(MessageLite& message, Freer& freer,
                                       std::index_sequence<Position...> /*all*/) noexcept {
    (free_one<Position>(message, freer), ...);
  }

  template <std::size_t Position>
  ONNXMAP_INLINE static void free_one(MessageLite& message, Freer& freer) noexcept {
    constexpr Member member = Placement<Type>::members[Position];
    if constexpr (member.kind >= Kind::string && member.spec->rare) {
      if (is_set(message, member) && !Access::is_not_chosen(message, member)) [[unlikely]] {
        free_any_field(message, Placement<Type>::members[Position], freer);
      }
    } else if constexpr (member.spec->value.type == FieldType::message) {
      free_field(message, member, FreeKnown<member.spec->value.message>(), freer);
    } else {
      free_field(message, member, free_any, freer);
    }
  }
};

void free_by_table(MessageLite& message, Freer& freer) noexcept {
  for (const Member& member : layout_of(message).members) free_any_field(message, member, freer);
  Access::unknown(message).reset(nullptr);
}

template <MessageType Type>
void free_known(MessageLite& message, Freer& freer) noexcept {
  FreeKnown<Type>()(message, freer);
}

void free_fields(MessageLite& message, Freer& freer) noexcept {
  static constexpr auto ways = for_each_type([]<MessageType Type>() {
    if constexpr (is_numerous(Type)) return &free_known<Type>;
    return &free_by_table;
  });
  ways[static_cast<std::size_t>(message.message_type())](message, freer);
}

}  // namespace

void StringField::own_text() {
  std::string own = *text();
  clear();
  text()->swap(own);
}

void StringField::clear() noexcept {
  if (has(borrows)) {
    platform::stop_borrowing(*text());
    tagged_ -= borrows;
  } else if (exists()) {
    text()->clear();
  }
}

std::string* StringField::release() {
  if (has(carved)) reset(new std::string(std::move(*edit())));
  return reinterpret_cast<std::string*>(std::exchange(tagged_, nullptr));
}

void StringField::reset(std::string* from_new) noexcept {
  Freer freer;
  free_text(*this, freer);
  tagged_ = reinterpret_cast<char*>(from_new);
}

void PointerList::destroy_strings() noexcept {
  Freer freer;
  if (items != nullptr) free_strings(*this, freer);
}

void PointerList::destroy_messages() noexcept {
  Freer freer;
  if (items != nullptr) free_children(*this, free_any, freer);
}

}  // namespace detail

void MessageLite::clear_choice() noexcept {
  const detail::Layout& layout = detail::layout_of(*this);
  const std::uint32_t chosen = state_ & layout.oneof_bits;
  if (chosen == 0) return;
  const detail::Member& member = layout.members[static_cast<std::size_t>(std::countr_zero(chosen))];
  detail::Freer freer;
  detail::free_any_field(*this, member, freer);
  const std::size_t size =
      member.kind == detail::Kind::int64 ? sizeof(std::int64_t) : sizeof(void*);
  std::memset(&detail::field<std::byte>(*this, member), 0, size);
  state_ &= ~chosen;
}

MessageLite::~MessageLite() {
  detail::Freer freer;
  detail::free_fields(*this, freer);
}

}  // namespace onnxmap::proto
