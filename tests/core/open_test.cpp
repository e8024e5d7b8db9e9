#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "core/helpers.hpp"
#include "support/system.hpp"
#include "support/temp_folder.hpp"

namespace onnxmap::test {
namespace {

// What would dangle does not compile, and the same call on a named object does.
// NOLINTBEGIN(bugprone-macro-parentheses): `call` is the rest of an expression.
#define ONLY_WHEN_NAMED(Type, call)                                                                \
  static_assert([]<class T = Type>() {                                                             \
    return requires { std::declval<const T&>() call; } && !requires { std::declval<T>() call; } && \
           !requires { std::declval<const T>() call; };                                            \
  }())
// NOLINTEND(bugprone-macro-parentheses)
// clang-format off
ONLY_WHEN_NAMED(Result<Model>, ->graph());
ONLY_WHEN_NAMED(Result<Model>, .value().graph());
ONLY_WHEN_NAMED(Result<TensorDocument>, ->view());
ONLY_WHEN_NAMED(Document, .view());
ONLY_WHEN_NAMED(Document, .bytes());
ONLY_WHEN_NAMED(Model, .view());
ONLY_WHEN_NAMED(Model, .graph());
ONLY_WHEN_NAMED(Model, .producer_name());
ONLY_WHEN_NAMED(Model, .producer_version());
ONLY_WHEN_NAMED(Model, .domain());
ONLY_WHEN_NAMED(Model, .doc_string());
ONLY_WHEN_NAMED(Model, .opset_import());
ONLY_WHEN_NAMED(Model, .metadata_props(0));
ONLY_WHEN_NAMED(Model, .training_info());
ONLY_WHEN_NAMED(Model, .functions(0));
ONLY_WHEN_NAMED(Model, .configuration());
ONLY_WHEN_NAMED(Model, .find_opset(""));
ONLY_WHEN_NAMED(Model, .all_tensors());
// clang-format on
#undef ONLY_WHEN_NAMED
static_assert(std::is_same_v<decltype(*std::declval<Result<Bytes>>()), Bytes>);
static_assert(std::is_same_v<decltype(std::declval<Result<Bytes>>().error()), Error>);
static_assert(std::is_same_v<decltype(std::declval<Result<Bytes>>()->size()), std::size_t>);
static_assert(!std::is_reference_v<decltype(std::declval<Slice>().dims())>);
static_assert(!std::is_reference_v<decltype(std::declval<Segments>().chunks())>);

std::string weights_model() { return model_of(bytes_field(5, bytes_field(9, "weights"))); }
std::string_view weights_of(const Model& model) { return model.graph().initializer(0).raw_data(); }

/// The kernel's line on the mapping that holds an address: its range, permissions and file.
std::string mapping_at(const void* address) {
  std::ifstream maps("/proc/self/maps");
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  for (std::string line; std::getline(maps, line);) {
    if (std::stoull(line, nullptr, 16) <= wanted &&
        wanted < std::stoull(line.substr(line.find('-') + 1), nullptr, 16)) {
      return line;
    }
  }
  return {};
}

auto open_descriptors() {
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd"));
}

TEST(Open, RawDataLiesInAReadOnlyMappingThatGoesWithTheLastCopy) {
  SKIP_IF(!on_linux, "it looks at the mapping through /proc");
  const TempFolder folder;
  const std::filesystem::path path = folder.write("model.onnx", weights_model());
  const auto descriptors = open_descriptors();
  std::optional<Model> copy;
  std::string_view weights;
  {
    const Model model = Model::open(path).value();
    EXPECT_EQ(model.path(), path);
    weights = weights_of(model);
    copy = model;
  }
  EXPECT_EQ(weights, "weights");
  EXPECT_THAT(mapping_at(weights.data()), testing::EndsWith(path.string()));
  EXPECT_THAT(mapping_at(weights.data()), testing::HasSubstr(" r--"));
  copy.reset();
  EXPECT_EQ(open_descriptors(), descriptors);
  EXPECT_FALSE(mapping_at(weights.data()).ends_with(path.string()));
}

TEST(Open, ACopyThatWasReadSurvivesTruncation) {
  const TempFolder folder;
  const std::filesystem::path path = folder.write("model.onnx", weights_model());
  const auto model = Model::open(path, {.loading = Loading::read});
  std::filesystem::resize_file(path, 0);
  EXPECT_EQ(weights_of(*model), "weights");
}

TEST(Open, PartOfADescriptor) {
  const TempFolder folder;
  const std::string bytes = weights_model();
  const std::string junk(5001, '\xFF');
  const std::filesystem::path archive = folder.write("archive", junk + bytes + junk + bytes);
  for (const Loading loading : {Loading::map, Loading::read}) {
    const int fd = open_descriptor(archive);
    const auto open_part = [&](std::uint64_t offset, std::optional<std::uint64_t> length) {
      return Model::open(Descriptor{fd, offset, length}, {.loading = loading});
    };
    const auto middle = open_part(junk.size(), bytes.size());
    const auto last = open_part(2 * junk.size() + bytes.size(), {});
    EXPECT_EQ(open_part(1U << 20U, {}).error().code(), ErrorCode::truncated);
    EXPECT_EQ(open_part(junk.size(), ~0ULL).error().code(), ErrorCode::truncated);
    EXPECT_EQ(open_part(junk.size(), 0).error().code(), ErrorCode::empty_file);
    EXPECT_EQ(::lseek(fd, 0, SEEK_CUR), 0) << "the caller's position moved";
    EXPECT_EQ(::close(fd), 0);

    EXPECT_EQ(as_text(middle->bytes()), bytes);
    EXPECT_EQ(middle->graph().offset(), 4U);
    EXPECT_EQ(weights_of(*last), "weights");
  }
  EXPECT_FALSE(Model::open(Descriptor{}));
}

TEST(Open, BorrowedAndOwnedMemory) {
  auto bytes = std::make_shared<std::string>(weights_model());
  const std::weak_ptr<std::string> watch = bytes;
  const Bytes span = std::as_bytes(std::span(*bytes));
  {
    const auto borrowed = Model::open(Memory{span});
    EXPECT_EQ(as_text(span).find("weights"), weights_of(*borrowed).data() - bytes->data());
  }
  {
    const auto owned = Model::open(Memory{span, std::move(bytes)});
    EXPECT_FALSE(watch.expired());
    EXPECT_EQ(weights_of(*owned), "weights");
  }
  EXPECT_TRUE(watch.expired());
}

TEST(Open, AFileOfFiveGibibytes) {
  NEEDS_64_BITS();
  constexpr std::uint64_t size = 5ULL << 30U;
  const std::string after = bytes_field(5, bytes_field(8, "after"));
  std::string head = tag(9, 2) + varint(size);
  head.insert(0, tag(5, 2) + varint(head.size() + size));
  head.insert(0, tag(7, 2) + varint(head.size() + size + after.size()));

  const TempFolder folder;
  const std::filesystem::path path = folder.write("sparse.onnx", head);
  append_after_zeros(path, head.size() + size - 1, '!' + after + int_field(1, 14));
  for (const Verify verify : {Verify::eager, Verify::lazy}) {
    const Model model = Model::open(path, {.verify = verify}).value();
    EXPECT_EQ(model.ir_version(), 14);
    ASSERT_EQ(weights_of(model).size(), size);
    EXPECT_EQ(weights_of(model).back(), '!');
    const TensorView last = model.graph().find_initializer("after").value_or(TensorView());
    EXPECT_EQ(last.offset(), head.size() + size + 2);
    EXPECT_EQ(last.field_path(), "graph.initializer[1]");
  }
}

}  // namespace
}  // namespace onnxmap::test
