#include "tensors.hpp"

namespace onnxmap::test {
namespace {

void expect_runs(const Slice& slice, const TensorView& tensor, const std::string& expected) {
  const Result<ByteRuns> runs = slice.runs();
  if (!runs) {
    EXPECT_EQ(outcome(runs), "!misaligned");
    EXPECT_LT(bit_width(tensor.data_type()), 8);
    return;
  }
  std::string joined;
  const std::byte* previous_end = nullptr;
  for (const ByteRun run : *runs) {
    EXPECT_TRUE(run.bytes.data() == tensor.bytes()->data() + run.offset &&
                run.bytes.data() != previous_end);
    previous_end = run.bytes.data() + run.bytes.size();
    joined += as_text(run.bytes);
  }
  EXPECT_TRUE(joined == expected);
}

TEST(Slices, MatchNumpy) {
  std::istringstream lines(fixture("slices.txt"));
  int index = 0;
  for (std::string line; std::getline(lines, line); ++index) {
    std::vector<AxisRange> ranges;
    std::istringstream numbers(line);
    for (AxisRange range; numbers >> range.axis >> range.begin >> range.end;) {
      ranges.push_back(range);
    }
    for (const DataType type : fixed_width_types()) {
      const std::string expected = fixture(type, "slice" + std::to_string(index));
      for (const std::string form : {"raw", "split"}) {
        SCOPED_TRACE(testing::Message() << name_of(type) << " " << form << " " << line);
        const TensorDocument document = open_tensor(fixture(type, form));
        const Slice slice = Slice::of(document.view(), ranges).value();
        std::string out(slice.byte_size(), '\xAA');
        EXPECT_TRUE(slice.copy_bytes(writable(out)) && out == expected);
        if (form == "raw") expect_runs(slice, document.view(), expected);
      }
    }
  }
  EXPECT_EQ(index, 8);
}

TEST(Slices, CheckTheirRanges) {
  const TensorDocument document =
      open_tensor(head(DataType::int4, {2, 4}) + bytes_field(9, "abcd"));
  const TensorView& tensor = document.view();
  expect_runs(Slice::of(tensor, {{1, 2, 4}}).value(), tensor, "bd");
  EXPECT_EQ(Slice::of(tensor, {{1, 2, 4}}).value().runs().value().size(), 2);
  for (const AxisRange bad : {AxisRange{2, 0, 1}, {-3, 0, 1}, {0, -1, 1}, {0, 1, 0}, {0, 0, 3}}) {
    EXPECT_EQ(outcome(Slice::of(tensor, {bad})), "!invalid_argument");
  }
  EXPECT_EQ(outcome(Slice::of(tensor, {{1, 0, 1}, {-1, 0, 1}})), "!invalid_argument");
}

TEST(Segments, AssembleEveryType) {
  for (const DataType type : fixed_width_types()) {
    const Model model = *Model::open(in_memory(
        model_of({fixture(type, "chunk0"), fixture(type, "chunk1"), fixture(type, "chunk2")})));
    const Segments segments = Segments::of(model.graph(), "t").value();
    EXPECT_EQ(segments.chunks()[0], model.graph().initializer(2));
    std::string out(segments.byte_size().value(), '\xAA');
    EXPECT_TRUE(segments.assemble(writable(out)) && out == fixture(type, "bytes")) << name_of(type);
  }
}

TEST(Segments, RefuseGapsOverlapsAndOtherShapes) {
  const auto chunk = [](int begin, int end, int size = 2) {
    return head(DataType::string, {size}) +
           bytes_field(3, int_field(1, begin) + int_field(2, end)) +
           bytes_field(6, std::to_string(begin));
  };
  const Keys cases = {{model_of({chunk(1, 2)}), "'t': its segments leave a gap at elements [0, 1)"},
                      {model_of({chunk(0, 1)}), "gap at elements [1, 2)"},
                      {model_of({chunk(0, 2), chunk(1, 2)}), "overlap at elements [1, 2)"},
                      {model_of({chunk(0, 1), chunk(1, 2, 3)}), "another of STRING [3]"},
                      {model_of({}), "no initializer is named 't'"}};
  for (const auto& [bytes, reason] : cases) {
    const Model model = *Model::open(in_memory(bytes));
    EXPECT_THAT(Segments::of(model.graph(), "t").error().reason(), HasSubstr(reason));
  }
  const Model model = *Model::open(in_memory(model_of({chunk(1, 2), chunk(0, 1)})));
  std::array<std::string_view, 2> strings;
  EXPECT_TRUE(Segments::of(model.graph(), "t").value().assemble(strings));
  EXPECT_TRUE(strings[0] == "0" && strings[1] == "1");
}

using SparseDocument = DocumentOf<SparseTensorView>;

TEST(Sparse, DensifiesEveryTypeInBothLayouts) {
  for (const DataType type : fixed_width_types()) {
    for (const std::string layout : {"linear", "coordinates"}) {
      const SparseDocument document = *SparseDocument::open(in_memory(fixture(type, layout)));
      const SparseTensorView& sparse = document.view();
      EXPECT_EQ(*sparse.index_layout() == IndexLayout::linear, layout == "linear");
      std::string out(sparse.dense_byte_size().value(), '\xAA');
      EXPECT_TRUE(sparse.densify(writable(out)) && out == fixture(type, "dense")) << name_of(type);
    }
  }
}

TEST(Sparse, ChecksIndicesAndTheLimit) {
  const auto densified = [](const std::vector<std::int64_t>& shape,
                            const std::vector<std::int64_t>& indices, std::uint64_t limit = 1000) {
    std::string places = head(DataType::int64, shape);
    for (const std::int64_t index : indices) places += int_field(7, index);
    const std::string values =
        head(DataType::string, {2}) + bytes_field(6, "a") + bytes_field(6, "b");
    const SparseDocument document =
        *SparseDocument::open(in_memory(bytes_field(1, values) + bytes_field(2, places) +
                                        int_field(3, 2) + int_field(3, 2)),
                              {.limits = {.max_dense_bytes = limit}});
    std::array<std::string_view, 4> out{"?", "?", "?", "?"};
    const Result<void> done = document.view().densify(out);
    std::string joined;
    for (const std::string_view text : out) joined.append(text) += ",";
    return done ? joined : outcome(done);
  };
  EXPECT_EQ(densified({2}, {1, 3}), ",a,,b,");
  EXPECT_EQ(densified({2}, {1, 3}, 10), "!limit_exceeded");
  EXPECT_EQ(densified({2}, {1, 1}), "!bad_sparse_index");
  EXPECT_EQ(densified({2}, {-1, 1}), "!bad_sparse_index");
  EXPECT_EQ(densified({2}, {1, 4}), "!bad_sparse_index");
  EXPECT_EQ(densified({2, 2}, {0, 0, 0, 2}), "!bad_sparse_index");
  EXPECT_EQ(densified({2, 1}, {0, 1}), "!bad_sparse_index");
}

}  // namespace
}  // namespace onnxmap::test
