#pragma once

#include <onnx/onnx-data.pb.h>
#include <onnx/onnx-ml.pb.h>
#include <onnx/onnx-operators-ml.pb.h>

#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "proto/twin/lists.hpp"
#include "proto/twin/session.hpp"

// Part of program.cpp: every accessor of every field, as schema.inc lists them.
namespace onnxmap::test::TWIN {

namespace onnx = ::ONNX_NAMESPACE;

/// For `raw_data()` above all, which only looks like a string.
template <class Text>
void read_text(const Text& text, Session& session) {
  session.note(text.size());
  if (text.empty()) return session.note(text == "" && std::string() == text);
  session.note(text.substr(text.length() / 2, 3));
  session.note(std::string(text.begin(), text.end()));
  session.note(text[0] + text.at(text.size() - 1) + text.front() + text.back() + *text.data());
  const std::string& converted = text;
  session.note(converted == text && !(text != converted) && text.compare(converted + "a") < 0);
  session.note(text.c_str());
}

template <class T>
bool same(const T& a, const T& b) {
  if constexpr (std::is_arithmetic_v<T>) return a == b;
  return &a == &b;
}

/// What `release_*` gave, which protobuf leaves open for a field that is absent.
template <class T>
void note_released(bool was_present, T* released, Session& session) {
  const std::unique_ptr<T> owned(released);
  if (was_present) session.note(*owned);
}

template <class M>
void edit_whole(pb::Message& base, unsigned which, Session& session) {
  M& message = static_cast<M&>(base);
  M other = session.make<M>();
  switch (which) {
    case 0: message.MergeFrom(other); break;
    case 1: other.MergeFrom(message), message.CopyFrom(other); break;
    case 2: other.CheckTypeAndMergeFrom(message), message.Swap(&other); break;
    case 3: other = message, message.Clear(), message = std::move(other); return;
    case 4: message = M(std::move(other)); return;
    case 5: swap(message, other); break;
    case 6: message.DiscardUnknownFields(); break;
    case 7:
      session.note(message.MergeFromString(other.SerializeAsString() + "\xF8\x07\x01"));
      break;
    default: session.note(message.ParseFromString(message.SerializeAsString()));
  }
  session.note(other.SerializeAsString());
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
// clang-format off
#define CALLS(M, name, edits, reading, ...)                                          \
  all[onnx::M().GetTypeName()].calls.push_back({#name, edits,                        \
      [](const pb::Message& base, Session& s) {                                      \
        const auto& m = static_cast<const onnx::M&>(base);                           \
        reading;                                                                     \
      },                                                                             \
      [](pb::Message& base, unsigned which, Session& s) {                            \
        auto& m = static_cast<onnx::M&>(base);                                       \
        switch (which) {                                                             \
          __VA_ARGS__                                                                \
          default: m.clear_##name();                                                 \
        }                                                                            \
        (void)s;                                                                     \
      }});
#define VALUE(...) s.make<std::remove_cvref_t<decltype(__VA_ARGS__)>>()
#define TEXT s.make<std::string>()
#define OWNED_CASES(f)                                                               \
  case 0: { const bool had = m.has_##f(); note_released(had, m.release_##f(), s); } break; \
  case 1: m.set_allocated_##f(new auto(VALUE(*m.mutable_##f()))); break;             \
  case 2: m.set_allocated_##f(nullptr); break;                                       \
  case 3: s.note(*m.mutable_##f()); break;
#define LIST(M, f, edits, ...)                                                       \
  CALLS(M, f, edits + 1, s.note(m.f##_size() != 0 && same(m.f(0), m.f().Get(0))), __VA_ARGS__) \
  all[onnx::M().GetTypeName()].calls.push_back({#f "[]", list_edits,                 \
      [](const pb::Message& m, Session& s) { read_list(static_cast<const onnx::M&>(m).f(), s); }, \
      [](pb::Message& m, unsigned which, Session& s) {                               \
        edit_list(*static_cast<onnx::M&>(m).mutable_##f(), which, s);                \
      }});

#define ON_CLASS(M, nested)                                                             \
  static_assert(std::is_same_v<onnx::M, onnx::nested>);                              \
  all[onnx::M().GetTypeName()] = {&onnx::M::default_instance(),                      \
      {{"whole", 9, [](const pb::Message&, Session&) {}, edit_whole<onnx::M>}}};
#define ON_NUMBER(M, f, k)                                                              \
  CALLS(M, f, 3, s.note(m.has_##f()); s.note(m.f()),                                 \
        case 0: m.set_##f(VALUE(m.f())); break;                                      \
        case 1: m.set_##f({}); break;)
#define ON_ENUM ON_NUMBER
#define ON_STRING(M, f, k)                                                              \
  CALLS(M, f, 11, s.note(m.has_##f()); read_text(m.f(), s), OWNED_CASES(f)           \
        case 4: m.set_##f(TEXT); break;                                              \
        case 5: m.set_##f("literal"); break;                                         \
        case 6: m.set_##f("a\0b", 3); break;                                         \
        case 7: m.set_##f(m.f()); break;                                             \
        case 8: m.set_##f(m.f().data(), m.f().size() / 2); break;                    \
        case 9: m.mutable_##f()->append("more"); break;)
#define ON_MESSAGE(M, f, k)                                                             \
  CALLS(M, f, 9, s.note(m.has_##f());                                                \
        m.has_##f() ? s.note(m.f()) : s.note(m.f().ByteSizeLong()), OWNED_CASES(f)   \
        case 4: case 5: case 6: case 7: s.edit(*m.mutable_##f()); break;)
#define ON_NUMBERS(M, f, k)                                                             \
  LIST(M, f, 2, case 0: m.add_##f(VALUE(m.f(0))); break;                             \
                case 1: if (m.f##_size() != 0) m.set_##f(0, VALUE(m.f(0))); break;)
#define ON_STRINGS(M, f, k)                                                             \
  LIST(M, f, 3, case 0: m.add_##f(TEXT); m.add_##f(m.f(0)); break;                   \
                case 1: m.add_##f("literal"); m.add_##f("a\0b", 3); *m.add_##f() = TEXT; break; \
                case 2: m.add_##f(); m.set_##f(0, "a\0b", 3); s.note(m.f(0));        \
                        m.set_##f(0, TEXT); m.mutable_##f(0)->append("more"); break;)
#define ON_MESSAGES(M, f, k)                                                            \
  LIST(M, f, 5, case 0: s.edit(*m.add_##f()); break;                                 \
                case 1: case 2: case 3: case 4:                                      \
                  if (m.f##_size() != 0) s.edit(*m.mutable_##f(s.up_to(m.f##_size() - 1))); \
                  break;)
#define ON_ONEOF(M, name, not_set) CALLS(M, name, 1, s.note(m.name##_case()), )
#define ON_ONEOF_CASE(M, name, constant)
#define ON_ENUM_TYPE(flat, limits, nested)
#define ON_ENUM_VALUE(flat, nested)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

inline const std::map<std::string, Class>& classes() {
  static const std::map<std::string, Class> listed = [] {
    std::map<std::string, Class> all;
#include "schema.inc"
    return all;
  }();
  return listed;
}

#undef ON_CLASS
#undef ON_NUMBER
#undef ON_NUMBERS
#undef ON_STRING
#undef ON_STRINGS
#undef ON_MESSAGE
#undef ON_MESSAGES
#undef ON_ONEOF
#undef ON_ONEOF_CASE
#undef ON_ENUM_TYPE
#undef ON_ENUM_VALUE

}  // namespace onnxmap::test::TWIN
