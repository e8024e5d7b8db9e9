#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <ranges>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/helpers.hpp"
#include "support/system.hpp"

namespace onnxmap::test {
namespace {

template <class L>
concept StandardList =
    std::ranges::forward_range<L> && std::ranges::sized_range<L> && std::ranges::common_range<L> &&
    std::ranges::borrowed_range<L> && std::ranges::view<L>;
static_assert(StandardList<List<float>> && StandardList<List<std::string_view>> &&
              StandardList<List<NodeView>>);
static_assert(std::ranges::input_range<AllTensors>);

/// Varints of every width, and floats that are exact.
std::int64_t nth_int(std::size_t n) { return static_cast<std::int64_t>(n << (n % 61)); }
float nth_float(std::size_t n) { return static_cast<float>(n) / 2; }

/// How a list's elements are spread over a message.
struct ListLayout {
  const char* name;
  std::size_t run;        ///< Elements to a packed run; zero for a record each.
  std::size_t strangers;  ///< Records of other fields after each record of ours.
  std::size_t piece;      ///< Records to a piece of the merged message.
};
constexpr std::size_t whole = 1U << 30U;
constexpr std::array<ListLayout, 8> layouts = {{
    {"unpacked", 0, 0, whole},
    {"packed", whole, 0, whole},
    {"split", 7, 0, whole},
    {"split and interleaved", 3, 2, whole},
    {"interleaved", 0, 1, whole},
    {"far apart", 0, 40, whole},
    {"merged", 0, 0, 5},
    {"merged runs", 20, 1, 1},
}};

/// An attribute whose tensor has one list, written as `layout` says.
std::string laid_out(const ListLayout& layout, std::size_t size, std::uint32_t number,
                     unsigned wire_type, const std::function<std::string(std::size_t)>& encode) {
  std::string attribute;
  std::string tensor;
  for (std::size_t n = 0, records = 1; n < size; ++records) {
    std::string run;
    for (std::size_t k = 0; k < layout.run && n < size; ++k) run += encode(n++);
    tensor += layout.run == 0 ? tag(number, wire_type) + encode(n++) : bytes_field(number, run);
    for (std::size_t k = 0; k < layout.strangers; ++k) tensor += "\x10\x01";
    if (records % layout.piece == 0) attribute += bytes_field(5, std::exchange(tensor, ""));
  }
  return attribute + bytes_field(5, tensor);
}

/// `get` is called for each index, as `tensor.int64_data(i)` would be.
template <class Get, class Nth>
void expect_elements(std::size_t size, Get get, Nth nth) {
  ASSERT_EQ(get().size(), size);
  EXPECT_EQ(get().empty(), size == 0);
  std::size_t wrong = 0;
  std::size_t count = 0;
  for (const auto element : get()) wrong += element != nth(count++);
  for (std::size_t n = 0; n < 2 * size; ++n) wrong += get()[n / 2] != nth(n / 2);
  wrong += get()[size] != decltype(get()[0]){};
  for (std::size_t n = size; n-- != 0;) wrong += get()[n] != nth(n);
  EXPECT_EQ(count, size);
  EXPECT_EQ(wrong, 0U);
  const decltype(get()[0]) none{};
  EXPECT_EQ(get()[size], none);
  EXPECT_EQ(get().back(), size == 0 ? none : nth(size - 1));
}

TEST(List, SizeIndexAndIterationAgreeInEveryLayout) {
  for (const ListLayout& layout : layouts) {
    for (const std::size_t size : {0, 1, 2, 17, 65, 1500}) {
      SCOPED_TRACE(std::string(layout.name) + ", " + std::to_string(size));
      const OpenOptions options{.verify = size % 2 == 0 ? Verify::lazy : Verify::eager};
      const auto ints = parse_as<AttributeView>(
          laid_out(layout, size, 7, 0, [](std::size_t n) { return varint(nth_int(n)); }), options);
      expect_elements(size, [&] { return ints.view().t().int64_data(); }, nth_int);

      const auto encode_float = [](std::size_t n) {
        return float_field(1, nth_float(n)).substr(1);
      };
      const auto floats = parse_as<AttributeView>(laid_out(layout, size, 4, 5, encode_float));
      expect_elements(size, [&] { return floats.view().t().float_data(); }, nth_float);

      if (layout.run != 0) continue;
      const auto nth_text = [](std::size_t n) { return std::string(n % 200, 'x'); };
      const auto encode_text = [&](std::size_t n) { return varint(n % 200) + nth_text(n); };
      const auto texts = parse_as<AttributeView>(laid_out(layout, size, 6, 2, encode_text));
      expect_elements(size, [&] { return texts.view().t().string_data(); }, nth_text);
    }
  }
}

TEST(List, AnIndexLoopForgetsAModelThatWasAtTheSameAddress) {
  std::string bytes;
  bytes.reserve(100);
  for (const std::int64_t first : {1, 2}) {
    bytes.clear();
    for (std::int64_t n = 0; n < 20; ++n) bytes += int_field(8, first + n);
    const auto attribute =
        DocumentOf<AttributeView>::open(Memory{std::as_bytes(std::span(bytes))}).value();
    EXPECT_EQ(attribute.view().ints(15), first + 15);
  }
}

Model chain_of(std::size_t length) {
  std::string graph;
  for (std::size_t n = 0; n < length; ++n) {
    const std::string ints = attribute_record("axes", int_field(8, 1) + int_field(8, 2));
    graph += node_record(std::to_string(n), {std::to_string(n)}, {std::to_string(n + 1)}, ints);
  }
  return Model::open(in_memory(model_of(graph))).value();
}

TEST(List, ThreadsIndexAndSearchOneModelAtOnce) {
  NEEDS_THREADS();
  constexpr std::size_t length = 3000;
  const Model model = chain_of(length);
  std::array<std::size_t, 4> right{};
  {
    std::vector<std::thread> threads;
    threads.reserve(right.size());
    for (std::size_t& count : right) {
      threads.emplace_back([&] {
        for (std::size_t n = 0; n < model.graph().node_size(); ++n) {
          const NodeView node = model.graph().node(n);
          count += node.name() == std::to_string(n) &&
                   model.graph().find_producer(node.output(0)) == node;
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
  }
  for (const std::size_t count : right) EXPECT_EQ(count, length);
}

TEST(List, ThreadsThatRaceToALookUpBuildItsIndexOnce) {
  NEEDS_THREADS();
  const Model model = chain_of(30000);
  const GraphView graph = model.graph();
  ASSERT_EQ(graph.node(20000).name(), "20000");
  std::atomic<std::size_t> arrived = 0;
  std::atomic<std::size_t> builders = 0;
  std::array<std::thread, 8> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (++arrived; arrived < threads.size();) std::this_thread::yield();
      const std::size_t before = allocation_count();
      EXPECT_TRUE(graph.find_producer("7"));
      builders += allocation_count() != before ? 1 : 0;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_LE(builders, 1U);
}

TEST(List, RangeForAllocatesNothing) {
  const std::size_t at_start = allocation_count();
  const Model model = chain_of(2000);
  const std::size_t before = allocation_count();
  ASSERT_GT(before, at_start) << "operator new is not being counted";
  std::int64_t sum = 0;
  for (const NodeView node : model.graph().node()) {
    for (const std::string_view input : node.input()) sum += input.empty() ? 0 : 1;
    for (const AttributeView attribute : node.attribute()) {
      for (const std::int64_t axis : attribute.ints()) sum += axis;
    }
    sum += node.find_attribute("axes") ? 1 : 0;
  }
  EXPECT_EQ(allocation_count(), before);
  EXPECT_EQ(sum, 2000 * 5);
}

TEST(List, WorksWithAlgorithmsAndOutlivesItsView) {
  const Model model = chain_of(5);
  const auto found = std::ranges::find(model.graph().node(), "3", &NodeView::name);
  EXPECT_EQ((*found).output(0), "4");
  EXPECT_EQ(names_of(model.graph().node() | std::views::drop(3)), (Names{"3", "4"}));
  EXPECT_FALSE(model.graph().node(5).exists());
  EXPECT_TRUE(model.graph().node(5).attribute(9).g().node().empty());
}

TEST(List, IteratorsHaveAnArrow) {
  const std::string node = bytes_field(1, "input") + bytes_field(4, "Relu");
  const Model model = Model::open(in_memory(bytes_field(7, bytes_field(1, node)))).value();
  const List<NodeView> nodes = model.graph().node();
  EXPECT_EQ(nodes.begin()->op_type(), "Relu");
  EXPECT_EQ(nodes.begin()->input().begin()->size(), 5U);
}

}  // namespace
}  // namespace onnxmap::test
