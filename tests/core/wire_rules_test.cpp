#include <string>

#include "core/helpers.hpp"
#include "support/wire_cases.hpp"

namespace onnxmap::test {
namespace {

void expect_reading(const WireCase& each, Verify verify) {
  const Result<Document> document =
      Document::open(in_memory(each.bytes), each.type, {.verify = verify});
  if (each.expected) {
    ASSERT_TRUE(document) << document.error().message();
    EXPECT_EQ(describe(document->view()), *each.expected);
    EXPECT_TRUE(document->verify());
    EXPECT_FALSE(document->damage());
  } else if (verify == Verify::eager) {
    ASSERT_FALSE(document);
    EXPECT_LT(document.error().offset().value_or(~0ULL), each.bytes.size() + 1);
  } else {
    ASSERT_TRUE(document) << document.error().message();
    describe(document->view());
    // No view leads to a member of a oneof that another has replaced.
    EXPECT_EQ(document->damage().has_value(), each.rule != "a discarded member must be sound");
    EXPECT_FALSE(document->verify());
  }
}

void expect_readings(const std::string& pad, Verify verify) {
  for (const WireCase& each : wire_cases(pad)) {
    SCOPED_TRACE(each.rule);
    expect_reading(each, verify);
  }
}

TEST(WireRules, SmallVerified) { expect_readings("", Verify::eager); }
TEST(WireRules, SmallLazy) { expect_readings("", Verify::lazy); }
TEST(WireRules, LargeVerified) { expect_readings(padding(), Verify::eager); }
TEST(WireRules, LargeLazy) { expect_readings(padding(), Verify::lazy); }

TEST(WireRules, AnAttributeWithoutItsZeroStillHasItsType) {
  const auto attribute = parse_as<AttributeView>(int_field(20, 2));
  EXPECT_FALSE(attribute.view().has_i());
  EXPECT_EQ(attribute.view().value<std::int64_t>().value(), 0);
}

TEST(WireRules, NoShapeIsNotAnEmptyShape) {
  const auto unranked = parse_as<TensorTypeView>("");
  const auto scalar = parse_as<TensorTypeView>(bytes_field(2, ""));
  EXPECT_FALSE(unranked.view().has_shape() || unranked.view().shape().exists());
  EXPECT_TRUE(scalar.view().has_shape() && scalar.view().shape().exists());
  EXPECT_EQ(scalar.view().shape().dim(0).value_case(), DimensionView::ValueCase::not_set);
}

}  // namespace
}  // namespace onnxmap::test
