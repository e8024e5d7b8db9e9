#include <bit>
#include <cstddef>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "open/input.hpp"
#include "proto/access.hpp"
#include "proto/block.hpp"
#include "proto/layout.hpp"
#include "proto/payload.hpp"
#include "proto/pool.hpp"
#include "schema/match.hpp"
#include "views/access.hpp"
#include "views/pager.hpp"
#include "wire/encode.hpp"
#include "wire/packed.hpp"
#include "wire/record.hpp"

namespace onnxmap::proto::detail {

namespace {

using onnxmap::detail::byte_at;
using onnxmap::detail::Damage;
using onnxmap::detail::read_value;
using onnxmap::detail::Slot;
using onnxmap::detail::varint_continues;

/// Smaller weights are copied at once, which costs less than sharing them.
constexpr std::size_t smallest_shared = 256;

Bytes bytes_in(Slot value) noexcept { return {value.data, static_cast<std::size_t>(value.size)}; }

template <Number T>
T number_in(Slot value) noexcept {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(value.size);
  } else {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return std::bit_cast<T>(static_cast<Bits>(value.size));
  }
}

/// Protobuf keeps an unknown field's value, and writes it back without any padding.
void append_unknown(std::string& out, const wire::Record& record) {
  if (record.type == WireType::delimited) {
    out += wire::encode_head(record.number, record.value);
    out += onnxmap::detail::as_text(record.payload());
  } else if (record.type != WireType::group_start) {
    out += wire::encode_number(record.number, record.type, record.value);
  } else {
    // It has been read once, so its heads can be taken in a row, whatever their depth.
    for (const std::byte* at = record.begin; at < record.end;) {
      wire::Record part;
      if (wire::read_head(at, record.end, part) != wire::Fault::none) return;
      if (part.type == WireType::group_start || part.type == WireType::group_end) {
        out += wire::encode_varint(onnxmap::detail::make_tag(part.number, part.type));
        at = part.body;
      } else if (wire::read_record(at, record.end, 0, part) == wire::Fault::none) {
        append_unknown(out, part);
        at = part.end;
      } else {
        return;
      }
    }
  }
}

/// Reads an ordinary record of a known field. Gives null for any other, and leaves `at` alone.
ONNXMAP_INLINE inline const Member* read_ordinary(const Layout& layout, const std::byte*& at,
                                                  const std::byte* end, Slot& value) noexcept {
  const std::byte* next = at + 1;
  const unsigned tag = byte_at(at);
  // A tag below 256 that takes two bytes is its own first byte, and then a one.
  if (tag >= varint_continues) {
    if (next == end || byte_at(next) != 1) return nullptr;
    ++next;
  }
  const unsigned place = layout.by_tag[tag];
  if (place == 0 || next == end) return nullptr;
  const Member& member = layout.members[place - 1];
  if (const auto type = static_cast<WireType>(tag & 7U); type == WireType::delimited) {
    next = read_value<WireType::delimited>(next, end, value);
  } else if (type == WireType::varint) {
    next = read_value<WireType::varint>(next, end, value);
    if (!member.spec->admits(value.size)) return nullptr;
  } else if (type == WireType::fixed32) {
    next = read_value<WireType::fixed32>(next, end, value);
  } else {
    return nullptr;
  }
  if (next == nullptr) return nullptr;
  at = next;
  return &member;
}

class Parser {
 public:
  explicit Parser(Block& block) : block_(block), pool_(block.bytes.size()) {
    if (const Document* const document = block.document()) {
      const onnxmap::detail::Source& source = onnxmap::detail::Access::source(*document);
      if (onnxmap::detail::input_of(source).region().is_mapping())
        pager_.emplace(source, source.root().begin, 0);
    }
  }

  Damage damage() const noexcept { return damage_; }

  /// This and the calls below give false once there is damage.
  bool merge(MessageLite& message, const Layout& layout, Bytes bytes, std::int32_t depth_left) {
    if (depth_left < 0) [[unlikely]] {
      return fail(wire::Fault::too_deep, bytes.data());
    }
    Open open{message, bytes.data(), bytes.data() + bytes.size(), depth_left};
    bool sound = true;
    while (sound && open.at != open.end) {
      Slot value{};
      const Member* member = read_ordinary(layout, open.at, open.end, value);
      if (member == nullptr) [[unlikely]] {
        sound = read_any(open, layout, member, value);
        if (member == nullptr) continue;
      }
      sound = with_field(message, *member,
                         [&](auto& storage) { return store(storage, value, *member, open); });
    }
    if (layout.type == MessageType::tensor) finish(static_cast<TensorProto&>(message));
    return sound;
  }

 private:
  /// A message that is being read.
  struct Open {
    MessageLite& message;
    const std::byte* at;
    const std::byte* end;
    std::int32_t depth_left;
  };

  bool fail(wire::Fault fault, const std::byte* record) noexcept {
    damage_ = {fault, record};
    return false;
  }

  /// Deals with an unknown field or a packed run itself, and otherwise sets `member` and `value`.
  bool read_any(Open& open, const Layout& layout, const Member*& member, Slot& value) {
    wire::Record record;
    const wire::Fault fault = wire::read_record(open.at, open.end, open.depth_left, record);
    if (fault != wire::Fault::none) return fail(fault, open.at);
    open.at = record.end;

    const FieldSpec* const spec = schema::field_of(layout.type, record);
    if (spec == nullptr) {
      append_unknown(*open.message.mutable_unknown_fields(), record);
      return true;
    }
    const Member& found = layout.members[schema::position_of(layout.type, *spec)];
    if (schema::is_packed_run(*spec, record)) return add_run(open.message, found, record);
    member = &found;
    value = {record.body, record.value};
    return true;
  }

  template <Number T>
  bool store(T& number, Slot value, const Member& member, Open& open) noexcept {
    Access::mark(open.message, member);
    number = number_in<T>(value);
    return true;
  }

  bool store(StringField& text, Slot value, const Member& member, Open& open) {
    Access::mark(open.message, member);
    if (Access::exists(text)) {
      *text.edit() = onnxmap::detail::as_text(bytes_in(value));
    } else {
      Access::set_carved(text, carve_string(value));
    }
    return true;
  }

  bool store(RawData& bytes, Slot value, const Member& member, Open& open) {
    const Run run{bytes_in(value), bytes_in(value).size()};
    if (SharedRun* const shared = share(run)) {
      Access::share(bytes, shared);
    } else {
      bytes = std::string(onnxmap::detail::as_text(run.bytes));
      if (block_.owner != nullptr) block_.owner->release_pages(run.bytes);
    }
    Access::mark(open.message, member);
    return true;
  }

  bool store(ChildPointer& child, Slot value, const Member& member, Open& open) {
    const Layout& layout = child_layout(member);
    if (child == nullptr) child = layout.construct(pool_.take(layout.size));
    Access::mark(open.message, member);
    return merge(*child, layout, bytes_in(value), open.depth_left - 1);
  }

  bool store(StringList& strings, Slot value, const Member& /*member*/, Open& /*open*/) {
    PointerList& list = Access::list(strings);
    if (list.size < list.held) {
      *strings.Add() = onnxmap::detail::as_text(bytes_in(value));
    } else {
      make_room(list);
      list.push(carve_string(value));
    }
    return true;
  }

  bool store(ChildList& list, Slot value, const Member& member, Open& open) {
    if (pager_) pager_->reached(value.data);
    const Layout& layout = child_layout(member);
    if (list.size < list.held) {
      ++list.size;
    } else {
      make_room(list);
      list.push(layout.construct(pool_.take(layout.size)));
    }
    return merge(child_at(list, list.size - 1), layout, bytes_in(value), open.depth_left - 1);
  }

  /// Also takes the records of the same list that follow at once, as nearly all of a list does.
  template <Number T>
  bool store(RepeatedField<T>& numbers, Slot value, const Member& member, Open& open) {
    NumberList& list = Access::list(numbers);
    if (list.data == nullptr) {
      list.data = pool_.take(first_capacity * sizeof(T));
      list.capacity = first_capacity;
    }
    const std::uint32_t tag = member.spec->tag();
    const std::byte* const end = open.end;
    const std::byte* at = open.at;
    numbers.Add(number_in<T>(value));
    if (tag >= varint_continues) return true;
    // The list's state is kept in locals, as far as its room goes.
    T* const first = numbers.mutable_data();
    T* next = first + list.size;
    for (T* const full = first + list.capacity;
         next != full && end - at >= 2 && byte_at(at) == tag;) {
      const std::byte* const after = read_value<wire_type_of<T>>(at + 1, end, value);
      if (after == nullptr) break;
      *next++ = number_in<T>(value);
      at = after;
    }
    list.size = static_cast<int>(next - first);
    open.at = at;
    return true;
  }

  bool add_run(MessageLite& message, const Member& member, const wire::Record& record) {
    const WireType type = member.spec->wire_type();
    const bool is_varints = type == WireType::varint;
    const bool is_narrow = member.kind == Kind::int32s || member.kind == Kind::float32s;
    const std::size_t width = is_narrow ? 4 : 8;
    const wire::Fault fault = is_varints ? wire::check_packed_varints(record.payload())
                              : record.value % width != 0 ? wire::Fault::ragged_run
                                                          : wire::Fault::none;
    if (fault != wire::Fault::none) return fail(fault, record.begin);

    const Run run{record.payload(), wire::count_packed(record.payload(), type), width, is_varints};
    auto& list = field<NumberList>(message, member);
    if (run.count == 0) return true;
    if (run.count > static_cast<std::size_t>(std::numeric_limits<int>::max() - list.size)) {
      throw std::bad_array_new_length();
    }
    const auto count = static_cast<int>(run.count);
    const bool is_weights = member.spec->label == onnxmap::detail::Label::packed;
    if (SharedRun* const shared = is_weights && list.size == 0 ? share(run) : nullptr) {
      NumberList replacement;
      replacement.data = static_cast<Payload*>(shared);
      replacement.capacity = -1;
      list.swap(replacement);
    } else {
      list.reserve(list.size + count, width);
      run.decode(static_cast<std::byte*>(list.data) + static_cast<std::size_t>(list.size) * width);
    }
    list.size += count;
    return true;
  }

  /// Null if the run must be copied.
  SharedRun* share(const Run& run) {
    if (run.bytes.size() < smallest_shared || !block_.may_share) return nullptr;
    if (pager_ && !run.is_varints && std::ssize(run.bytes) >= onnxmap::detail::long_skip) {
      pager_->skipped_to(run.bytes.data() + run.bytes.size());
    }
    return SharedRun::make(run, block_.owner);
  }

  void finish(TensorProto& tensor) {
    Access::align_for_its_type(tensor);
    if (tensor.external_data_size() == 0 || block_.document() == nullptr) return;
    if (origin_.payload == nullptr) origin_.reset(SharedRun::make({}, block_.owner));
    Access::origin(tensor).reset(SharedRun::of(origin_.payload).share());
  }

  ONNXMAP_INLINE std::string* carve_string(Slot value) {
    std::unique_ptr<void, void (*)(void*)> memory(pool_.take(sizeof(std::string)), deallocate);
    const std::string_view text = onnxmap::detail::as_text(bytes_in(value));
    ::new (memory.get()) std::string(text.data(), text.size());
    return static_cast<std::string*>(memory.release());
  }

  void make_room(PointerList& list) {
    if (list.items == nullptr) {
      constexpr std::size_t capacity = first_capacity;
      void* const memory = pool_.take((capacity + 1) * sizeof(void*));
      list.items = reinterpret_cast<void**>(::new (memory) std::size_t(capacity) + 1);
    } else if (list.held == list.capacity()) {
      list.reserve(std::int64_t{list.held} + 1);
    }
  }

  /// Enough for most inputs, attributes and shapes.
  static constexpr int first_capacity = 4;

  Block& block_;
  Pool pool_;
  std::optional<onnxmap::detail::Pager> pager_;  ///< Set if the block lies in a mapping.
  PayloadShare origin_;
  Damage damage_;
};

}  // namespace

Damage merge_block(MessageLite& message, Block& block, std::int32_t depth_left) {
  Parser parser(block);
  parser.merge(message, layout_of(message), block.bytes, depth_left);
  return parser.damage();
}

}  // namespace onnxmap::proto::detail
