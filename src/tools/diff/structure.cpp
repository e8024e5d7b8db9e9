#include "diff/structure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "diff/describe.hpp"
#include "diff/matching.hpp"
#include "diff/values.hpp"
#include "onnxmap/reflection.hpp"
#include "print/wording.hpp"
#include "schema/domains.hpp"
#include "schema/tensor_holders.hpp"
#include "views/access.hpp"
#include "views/fetching.hpp"
#include "views/plain_values.hpp"
#include "write/padding.hpp"

namespace onnxmap::diffing {

namespace {

struct SameValue {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::floating_point<T>) {
      return a == b ? std::signbit(a) == std::signbit(b) : std::isnan(a) && std::isnan(b);
    } else {
      return a == b;
    }
  }
};

/// Where two values of a field that holds no messages first differ, if they do.
std::optional<std::size_t> first_mismatch(const MessageView& before, const MessageView& after,
                                          Field field) {
  return before.visit(field, [&]<class T>(const T& x) -> std::optional<std::size_t> {
    if constexpr (std::is_arithmetic_v<T>) {
      if (!SameValue()(x, after.get<T>(field))) return 0;
    } else if constexpr (!std::same_as<T, MessageView> && !std::same_as<T, List<MessageView>>) {
      T y;
      if constexpr (std::same_as<T, std::string_view>) {
        y = after.get<T>(field);
      } else {
        y = after.list<typename T::value_type>(field);
      }
      const auto [i, j] = std::mismatch(x.begin(), x.end(), y.begin(), y.end(), SameValue());
      if (i != x.end() || j != y.end()) return std::distance(x.begin(), i);
    }
    return std::nullopt;
  });
}

bool is_storage(Field field) {
  return field.owner() == MessageType::tensor &&
         (field.name().ends_with("_data") || field.name() == "data_location");
}

/// Whether equal bytes are enough. They are not where a data file, or nonsense, may lie behind
/// them.
bool says_all_that_it_means(const View& message) {
  const detail::Extent& extent = detail::Access::extent(message);
  if (extent.merged) return false;
  const std::optional<TensorView> tensor = message.as<TensorView>();
  if (!tensor) return !schema::leads_to_tensors(extent.type);
  // A larger one is left to the pass that reports progress, and gives pages back.
  return !detail::is_large(extent) && tensor->storage() == Storage::raw &&
         !detail::is_read_by_ranges(message) && tensor->bytes();
}

ONNXMAP_NOINLINE bool are_spelled_alike(const View& before, const View& after) {
  const detail::Extent& x = detail::Access::extent(before);
  const detail::Extent& y = detail::Access::extent(after);
  return says_all_that_it_means(before) && says_all_that_it_means(after) &&
         detail::as_text({x.begin, x.end}) == detail::as_text({y.begin, y.end});
}

ONNXMAP_NOINLINE View child_of(const MessageView& message, Field field) {
  return message.get<MessageView>(field);
}

ONNXMAP_NOINLINE std::vector<View> elements_of(const MessageView& message, Field list) {
  std::vector<View> elements;
  elements.reserve(message.size(list));
  for (const View& element : message.list<MessageView>(list)) {
    detail::note_place(element);
    elements.push_back(element);
  }
  return elements;
}

std::vector<UnknownField> unknown_fields_of(const View& message) {
  std::vector<UnknownField> fields = message.unknown_fields();
  if (message.message_type() == MessageType::tensor) std::erase_if(fields, write::is_padding);
  std::ranges::sort(fields, {}, [](const UnknownField& field) {
    return std::pair(field.number, field.record.data());
  });
  return fields;
}

bool is_same_unknown(const UnknownField& a, const UnknownField& b) {
  return std::tie(a.number, a.wire_type, a.value) == std::tie(b.number, b.wire_type, b.value) &&
         std::ranges::equal(a.payload, b.payload);
}

/// Only `messages`, `fields`, `lists` and `element` recurse. Whatever else takes much stack is kept
/// out of their frames.
class Comparer {
 public:
  explicit Comparer(Place start = {}) : place_(std::move(start)) {}

  void messages(const View& before, const View& after) {
    if (are_spelled_alike(before, after) || are_other_types(before, after)) return;
    fields(before, after, false);
    unknown_fields(before, after);
    if (before.message_type() == MessageType::tensor) tensors(before, after);
  }

  ONNXMAP_NOINLINE void fields(const View& old_message, const View& new_message, bool storage) {
    const MessageView before(old_message);
    const MessageView after(new_message);
    for (const Field field : fields_of(before.message_type())) {
      if (is_storage(field) != storage || (!before.has(field) && !after.has(field))) continue;
      Place outer = enter(field);
      if (field.message_type() && field.is_repeated()) {
        lists(field, elements_of(before, field), elements_of(after, field));
      } else if (field.message_type() && before.has(field) && after.has(field)) {
        messages(child_of(before, field), child_of(after, field));
      } else {
        values(field, before, after);
      }
      place_ = std::move(outer);
    }
  }

  /// Compares two tensors' data as it is written.
  ONNXMAP_NOINLINE void storage(const View& before, const View& after) {
    for (const View& side : {before, after}) {
      if (read_) read_ = detail::fetch_fields(side);
    }
    if (read_) fields(before, after, true);
  }

  Result<Findings> findings() && {
    ONNXMAP_TRY(read_);
    return std::move(found_);
  }

 private:
  void add(Change change, std::string before, std::string after) {
    found_.differences.push_back(
        {change, place_.path(), place_.name(), std::move(before), std::move(after)});
  }

  // Both give the place that they leave.

  ONNXMAP_NOINLINE Place enter(Field field) {
    return std::exchange(place_, place_.then(std::string(field.name())));
  }

  ONNXMAP_NOINLINE Place enter(Field list, std::size_t index, const View& element) {
    std::string label = is_named_list(list) ? label_of(element) : "";
    return std::exchange(place_, label.empty() ? place_.then(fmt::format("[{}]", index))
                                               : place_.named(std::move(label)));
  }

  ONNXMAP_NOINLINE bool are_other_types(const View& before, const View& after) {
    if (before.message_type() != MessageType::type || describe(before) == describe(after)) {
      return false;
    }
    add(Change::changed, describe(before), describe(after));
    return true;
  }

  ONNXMAP_NOINLINE void tensors(const View& before, const View& after) {
    const TensorView first = before.as<TensorView>().value_or(TensorView());
    const TensorView second = after.as<TensorView>().value_or(TensorView());
    if (have_comparable_values(first, second)) {
      found_.tensors.push_back({before, after, place_, found_.differences.size()});
    } else if (first.data_type() == second.data_type() && bit_width(first.data_type()) == 0) {
      storage(before, after);
    }
  }

  /// For all but messages that both sides have.
  ONNXMAP_NOINLINE void values(Field field, const MessageView& before, const MessageView& after) {
    // Some writers omit zeros and empty strings, so elsewhere absence reads as the default.
    if (field.message_type() || !field.oneof().empty()) {
      if (!before.has(field)) return add(Change::added, "", describe(after, field));
      if (!after.has(field)) return add(Change::removed, describe(before, field), "");
    }
    if (field.name() == "domain" && field.owner() != MessageType::model &&
        schema::custom_domain(before.get<std::string_view>(field)) ==
            schema::custom_domain(after.get<std::string_view>(field))) {
      return;
    }
    if (const std::optional<std::size_t> at = first_mismatch(before, after, field)) {
      std::string was = describe(before, field, *at);
      std::string is = describe(after, field, *at);
      if (field.name() == "floats" && add_lists_as_tensors(before, after)) {
        found_.tensors.back().wording = {std::move(was), std::move(is)};
      } else {
        add(Change::changed, std::move(was), std::move(is));
      }
    }
  }

  /// For two attributes' lists of floats. False unless their elements line up.
  ONNXMAP_NOINLINE bool add_lists_as_tensors(const View& before, const View& after) {
    const auto list_in = [](const View& holder) {
      const AttributeView attribute = holder.as<AttributeView>().value_or(AttributeView());
      const bool is_list =
          attribute.value_type() == AttributeType::floats && attribute.ref_attr_name().empty();
      return is_list ? detail::tensor_of(holder).value_or(TensorView()) : TensorView();
    };
    const TensorView first = list_in(before);
    const TensorView second = list_in(after);
    if (!have_comparable_values(first, second)) return false;
    found_.tensors.push_back({first, second, place_, found_.differences.size()});
    return true;
  }

  ONNXMAP_NOINLINE void lists(Field field, const std::vector<View>& before,
                              const std::vector<View>& after) {
    const std::vector<std::size_t> partners = match(field, before, after);
    std::vector<bool> paired(after.size());
    for (const std::size_t partner : partners) {
      if (partner != unmatched) paired[partner] = true;
    }
    if (order_matters(field)) order(before, partners);

    std::size_t next = 0;
    const auto add_new_up_to = [&](std::size_t end) {
      for (; next < end; ++next) {
        if (!paired[next]) lone_element(field, next, after[next], Change::added);
      }
    };
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (partners[i] == unmatched) {
        lone_element(field, i, before[i], Change::removed);
        continue;
      }
      add_new_up_to(partners[i]);
      element(field, i, before[i], after[partners[i]]);
    }
    add_new_up_to(after.size());
  }

  /// Names the first two elements that have changed places.
  ONNXMAP_NOINLINE void order(const std::vector<View>& before,
                              const std::vector<std::size_t>& partners) {
    std::size_t previous = unmatched;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (partners[i] == unmatched) continue;
      if (previous != unmatched && partners[i] < partners[previous]) {
        const std::string x = label_of(before[previous]);
        const std::string y = label_of(before[i]);
        return add(Change::reordered, fmt::format("'{}' before '{}'", x, y),
                   fmt::format("'{}' before '{}'", y, x));
      }
      previous = i;
    }
  }

  void element(Field list, std::size_t index, const View& before, const View& after) {
    detail::note_place(before);
    detail::note_place(after);
    if (are_spelled_alike(before, after)) return;
    Place outer = enter(list, index, before);
    messages(before, after);
    place_ = std::move(outer);
  }

  ONNXMAP_NOINLINE void lone_element(Field list, std::size_t index, const View& element,
                                     Change change) {
    detail::note_place(element);
    Place outer = enter(list, index, element);
    const bool is_new = change == Change::added;
    add(change, is_new ? "" : describe(element), is_new ? describe(element) : "");
    place_ = std::move(outer);
  }

  ONNXMAP_NOINLINE void unknown_fields(const View& before, const View& after) {
    const std::vector<UnknownField> x = unknown_fields_of(before);
    const std::vector<UnknownField> y = unknown_fields_of(after);
    const auto [i, j] = std::ranges::mismatch(x, y, is_same_unknown);
    if (i == x.end() && j == y.end()) return;
    const std::uint32_t number =
        std::min(i != x.end() ? i->number : ~0U, j != y.end() ? j->number : ~0U);
    const auto side = [&](auto at, auto end) {
      if (at == end || at->number != number) return std::string();
      return at->payload.empty() ? fmt::to_string(at->value)
                                 : printing::counted(at->payload.size(), "byte");
    };
    Place outer = std::exchange(place_, place_.then(fmt::format("unknown_field_{}", number)));
    const std::string was = side(i, x.end());
    const std::string is = side(j, y.end());
    add(was.empty() ? Change::added : is.empty() ? Change::removed : Change::changed, was, is);
    place_ = std::move(outer);
  }

  Findings found_;
  Result<void> read_;
  Place place_;
};

}  // namespace

Result<Findings> compare_structure(const View& before, const View& after) {
  Comparer comparer;
  comparer.messages(before, after);
  return std::move(comparer).findings();
}

Result<std::vector<Difference>> compare_storage(const TensorPair& pair) {
  Comparer comparer(pair.place);
  comparer.storage(pair.before, pair.after);
  ONNXMAP_TRY_SET(Findings found, std::move(comparer).findings());
  return std::move(found.differences);
}

}  // namespace onnxmap::diffing
