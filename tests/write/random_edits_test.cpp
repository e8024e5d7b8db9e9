// Makes the same random edits through the rewriter and through libprotobuf's reflection.
#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <utility>

#include "onnxmap/rewriter.hpp"
#include "support/compare.hpp"
#include "support/random_model.hpp"
#include "support/wire_cases.hpp"

namespace onnxmap::test {
namespace {

std::string streamed(const Rewriter& rewriter, const WriteOptions& options = {}) {
  std::ostringstream out;
  EXPECT_TRUE(rewriter.write(out, options));
  EXPECT_EQ(rewriter.size(options).value_or(0), out.view().size());
  return out.str();
}

class TwinEditor {
 public:
  TwinEditor(RandomMessages& random, Rewriter& rewriter) : random_(random), rewriter_(rewriter) {}

  /// Children first, so that some edits end up below a message that is then dropped or replaced.
  void edit(const MessageView& ours, pb::Message& theirs) {
    const auto fields = fields_of(ours.message_type());
    for (const Field field : fields) {
      if (field.message_type() && ours.has(field)) edit_children(ours, theirs, field);
      const bool none_dropped =
          field.is_repeated() &&
          std::cmp_equal(theirs.GetReflection()->FieldSize(theirs, twin_of(field)),
                         ours.size(field));
      if (none_dropped && random_.below(3) == 0) edit_elements(ours, theirs, field);
    }
    while (random_.below(3) == 0) edit_field(ours, theirs, fields[random_.below(fields.size())]);
  }

 private:
  static const pb::FieldDescriptor* twin_of(Field field) {
    return reference_descriptor(field.owner())->FindFieldByName(std::string(field.name()));
  }

  void edit_children(const MessageView& ours, pb::Message& theirs, Field field) {
    const pb::Reflection& reflection = *theirs.GetReflection();
    const pb::FieldDescriptor* twin = twin_of(field);
    if (!field.is_repeated()) {
      edit(ours.get<MessageView>(field), *reflection.MutableMessage(&theirs, twin));
      if (random_.below(8) != 0) return;
      ASSERT_TRUE(rewriter_.drop(ours.get<MessageView>(field)));
      return reflection.ClearField(&theirs, twin);
    }
    int index = 0;
    for (const MessageView element : ours.list<MessageView>(field)) {
      edit(element, *reflection.MutableRepeatedMessage(&theirs, twin, index++));
      if (random_.below(8) != 0) continue;
      ASSERT_TRUE(rewriter_.drop(element));
      for (int i = index--; i < reflection.FieldSize(theirs, twin); ++i) {
        reflection.SwapElements(&theirs, twin, i - 1, i);
      }
      reflection.RemoveLast(&theirs, twin);
    }
  }

  void edit_field(const MessageView& ours, pb::Message& theirs, Field field) {
    const bool clears = random_.below(3) == 0;
    if (clears || !field.is_repeated()) theirs.GetReflection()->ClearField(&theirs, twin_of(field));
    if (clears) {
      ASSERT_TRUE(rewriter_.clear(ours, field.name()));
      return;
    }
    give_new_value(theirs, field, [&](const FieldValue& value) { give(ours, field, value); });
  }

  /// libprotobuf is given the value as a record to merge.
  template <class Give>
  void give_new_value(pb::Message& theirs, Field field, Give give_ours) {
    const auto number = static_cast<std::int64_t>(field.is_repeated() ? random_.below(300) : 1);
    FieldValue value = number;
    std::string record = int_field(field.number(), number);
    std::string text(random_.below(2) == 0 ? 1 : 200, 'x');
    if (field.type() == FieldType::float32) {
      record = float_field(field.number(), static_cast<float>(number));
    } else if (field.type() == FieldType::float64) {
      record = double_field(field.number(), static_cast<double>(number));
    }
    const std::optional<MessageType> type = field.message_type();
    if (type) text = random_.encode(random_.make(*type, 1), *type, every_liberty);
    if (type || field.type() == FieldType::string || field.type() == FieldType::bytes) {
      value = text;
      record = bytes_field(field.number(), text);
    }
    if (type && random_.below(2) == 0) {
      const Document other = *Document::open(in_memory(text), *type);
      give_ours(other.view());
    } else {
      give_ours(value);
    }
    ASSERT_TRUE(theirs.MergeFromString(record));
  }

  /// From the end, so that libprotobuf's indexes are still the original ones.
  void edit_elements(const MessageView& ours, pb::Message& theirs, Field field) {
    const pb::Reflection& reflection = *theirs.GetReflection();
    const pb::FieldDescriptor* twin = twin_of(field);
    const auto move_last_to = [&](int index) {
      for (int i = reflection.FieldSize(theirs, twin) - 1; i > index; --i) {
        reflection.SwapElements(&theirs, twin, i - 1, i);
      }
    };
    for (std::size_t index = ours.size(field) + 1; index-- > 0;) {
      auto at = static_cast<int>(index);
      if (index < ours.size(field) && random_.below(3) == 0) {
        give_new_value(theirs, field, [&](const FieldValue& value) {
          ASSERT_TRUE(rewriter_.replace(ours, field.name(), index, value));
        });
        reflection.SwapElements(&theirs, twin, at, reflection.FieldSize(theirs, twin) - 1);
        reflection.RemoveLast(&theirs, twin);
      }
      while (random_.below(3) == 0) {
        give_new_value(theirs, field, [&](const FieldValue& value) {
          ASSERT_TRUE(rewriter_.insert(ours, field.name(), index, value));
        });
        move_last_to(at++);
      }
    }
  }

  void give(const View& message, Field field, const FieldValue& value) {
    ASSERT_TRUE(field.is_repeated() ? rewriter_.append(message, field.name(), value)
                                    : rewriter_.set(message, field.name(), value));
  }

  RandomMessages& random_;
  Rewriter& rewriter_;
};

TEST(RandomEdits, AgreeWithLibprotobuf) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    RandomMessages random(seed);
    const MessageType type = message_types()[seed % message_types().size()];
    const std::string bytes = random.encode(random.make(type, 3), type, every_liberty);
    const Document document = *Document::open(in_memory(bytes), type);
    Rewriter rewriter(document);
    ASSERT_EQ(streamed(rewriter), bytes);

    const std::unique_ptr<pb::Message> wanted = new_reference(type);
    const std::unique_ptr<pb::Message> found = new_reference(type);
    ASSERT_TRUE(wanted->ParseFromString(bytes));
    TwinEditor(random, rewriter).edit(document.view(), *wanted);
    ASSERT_TRUE(found->ParseFromString(streamed(rewriter)));
    ASSERT_TRUE(found->SerializeAsString() == wanted->SerializeAsString());
  }
}

TEST(NoEdits, KeepEveryOddEncodingAndWriteNoDamagedOne) {
  for (const WireCase& each : wire_cases("")) {
    SCOPED_TRACE(each.rule);
    const auto document =
        Document::open(in_memory(each.bytes), each.type, {.verify = Verify::lazy});
    if (each.expected) {
      EXPECT_EQ(streamed(Rewriter(*document)), each.bytes);
    } else if (document) {
      std::ostringstream out;
      EXPECT_FALSE(Rewriter(*document).write(out));
      EXPECT_EQ(out.view(), "");
    }
  }
}

}  // namespace
}  // namespace onnxmap::test
