// A program written against protoc's classes. It knows nothing of which ones it gets.
#include <cstdint>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>

#include "proto/twin/accessors.hpp"
#include "proto/twin/texts.hpp"
#include "proto/twin/transfers.hpp"
#include "proto/twin/twin.hpp"
#include "proto/twin/weights.hpp"

namespace onnxmap::test::TWIN {
namespace {

template <class Enum>
void note_enum(const std::string& (*name_of)(int), bool (*is_valid)(int),
               bool (*parse)(const std::string&, Enum*), Session& session) {
  for (int number = -2; number < 40; ++number) {
    Enum parsed{};
    session.note(name_of(number));
    session.note(is_valid(number));
    session.note(parse(name_of(number), &parsed));
    session.note(parsed);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define ON_CLASS(M, nested) \
  session.note(onnx::M().GetTypeName()), describe(*onnx::M::descriptor(), session);
#define ON_NUMBER(M, field, number) session.note(onnx::M::number);
#define ON_NUMBERS ON_NUMBER
#define ON_STRING ON_NUMBER
#define ON_STRINGS ON_NUMBER
#define ON_MESSAGE ON_NUMBER
#define ON_MESSAGES ON_NUMBER
#define ON_ONEOF ON_NUMBER
#define ON_ONEOF_CASE ON_NUMBER
#define ON_ENUM_VALUE(flat, nested) session.note(onnx::flat), session.note(onnx::nested);
#define NOTE_ENUM(name, limits)                                                           \
  note_enum<onnx::name>(onnx::name##_Name<int>, onnx::name##_IsValid, onnx::name##_Parse, \
                        session);                                                         \
  describe(*onnx::name##_descriptor(), session);                                          \
  session.note(onnx::limits##_MIN);                                                       \
  session.note(onnx::limits##_MAX);                                                       \
  session.note(onnx::limits##_ARRAYSIZE);
#define ON_ENUM_TYPE(flat, limits, nested) NOTE_ENUM(flat, limits) NOTE_ENUM(nested, nested)
// NOLINTEND(bugprone-macro-parentheses)

std::string constants() {
  Session session;
#include "schema.inc"
  return session.transcript();
}

std::unique_ptr<pb::Message> make(const std::string& type) {
  return std::unique_ptr<pb::Message>(classes().at(type).prototype->New());
}

/// Empty if the bytes are refused.
std::unique_ptr<pb::Message> parse(const std::string& type, const std::string& bytes,
                                   Session& session) {
  std::unique_ptr<pb::Message> message = make(type);
  std::istringstream in(bytes);
  const bool parsed = message->ParseFromIstream(&in);
  session.note(parsed);
  if (!parsed) message->Clear();
  return message;
}

void note_all(const pb::Message& message, Session& session) {
  session.note(message.ByteSizeLong());
  session.note(message.SerializeAsString());
  session.note(message);
}

std::string read(const std::string& type, const std::string& bytes) {
  Session session;
  const std::unique_ptr<pb::Message> message = parse(type, bytes, session);
  note_all(*message, session);
  session.note(message->DebugString());
  if (bytes.size() < 10'000) {
    std::string text;
    session.note(pb::TextFormat::PrintToString(*message, &text));
    session.note(text + message->ShortDebugString() + message->Utf8DebugString());
  }
  pb::io::CodedInputStream coded(reinterpret_cast<const pb::uint8*>(bytes.data()),
                                 static_cast<int>(bytes.size()));
  note_parse(message->ParseFromCodedStream(&coded), *message, session);
  return session.transcript();
}

std::string transfer_all(const std::string& type, const std::string& bytes,
                         const std::string& scratch) {
  Session session;
  transfer(*make(type), bytes, scratch, session);
  return session.transcript();
}

std::string edit_each(const std::string& type, const std::string& bytes) {
  Session session;
  for (const Calls& calls : classes().at(type).calls) {
    for (unsigned which = 0; which < calls.edits; ++which) {
      const std::unique_ptr<pb::Message> message = parse(type, bytes, session);
      session.edit(*message, calls, which);
      calls.read(*message, session);
      session.note(message->SerializeAsString());
    }
  }
  return session.transcript();
}

std::string edit_randomly(const std::string& type, const std::string& bytes, std::uint64_t seed,
                          int edits) {
  Session session(seed);
  const std::unique_ptr<pb::Message> message = parse(type, bytes, session);
  const std::unique_ptr<pb::Message> copy = make(type);
  copy->CopyFrom(*message);
  for (int done = 1; done <= edits; ++done) {
    session.edit(*message);
    if (done % 8 == 0) note_all(*message, session);
  }
  session.note(message->DebugString());
  note_all(*copy, session);
  return session.transcript();
}

std::string handle_weights(const Handling& how) {
  Session session(how.seed);
  std::ofstream(how.file, std::ios::binary) << how.model;
  WeightHandler(how, session).run();
  return session.transcript();
}

std::string read_stream(const std::string& type, const std::string& bytes) {
  Session session;
  const std::unique_ptr<pb::Message> message = make(type);
  UnevenInput blocks(bytes);
  note_parse(message->ParseFromZeroCopyStream(&blocks), *message, session);
  UnevenInput under(bytes);
  pb::io::CodedInputStream coded(&under);
  const bool parsed = message->ParseFromCodedStream(&coded);
  note_parse(parsed, *message, session);
  session.note(parsed && coded.ConsumedEntireMessage());
  return session.transcript();
}

std::string print(const std::string& type, const std::string& bytes) {
  Session session;
  const std::unique_ptr<pb::Message> message = parse(type, bytes, session);
  print_and_parse(*message, *make(type), session);
  print_values(*message, session);
  return session.transcript();
}

template <void (*Parse)(pb::Message&, const std::string&, Session&)>
std::string read_with(const std::string& type, const std::string& text) {
  Session session;
  Parse(*make(type), text, session);
  return session.transcript();
}

/// Libprotobuf complains of text that is not UTF-8, and reads it all the same.
template <auto Call, class... Arguments>
std::string quietly(Arguments... arguments) {
#ifdef GOOGLE_LOG
  const pb::LogSilencer silence;
#endif
  return Call(arguments...);
}

}  // namespace
}  // namespace onnxmap::test::TWIN

namespace onnxmap::test {

const Twin TWIN_CALLS = {TWIN::constants,
                         TWIN::quietly<TWIN::read>,
                         TWIN::quietly<TWIN::transfer_all>,
                         TWIN::quietly<TWIN::edit_each>,
                         TWIN::quietly<TWIN::edit_randomly>,
                         TWIN::quietly<TWIN::handle_weights>,
                         TWIN::quietly<TWIN::read_stream>,
                         TWIN::quietly<TWIN::print>,
                         TWIN::quietly<TWIN::read_with<TWIN::parse_text>>,
                         TWIN::quietly<TWIN::read_with<TWIN::parse_json>>};

}  // namespace onnxmap::test
