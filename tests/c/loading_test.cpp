#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "c/handles.hpp"
#include "sources/models.hpp"

namespace onnxmap::test {
namespace {

/// Files by name, behind C's callbacks.
struct Archive {
  struct Entry {
    Archive* archive;
    std::string bytes;
  };

  void add(const std::string& name, const std::string& bytes) { entries[name] = {this, bytes}; }
  static Archive& of(void* entry) { return *static_cast<Entry*>(entry)->archive; }

  onnxmap_byte_source source(const char* name) {
    onnxmap_byte_source out{};
    out.file_size = entries.at(name).bytes.size();
    out.name = name;
    out.context = &entries.at(name);
    out.read = [](void* entry, const onnxmap_read_request* requests, std::size_t count,
                  std::uint64_t* written) {
      for (const auto& [offset, into, size] : std::span(requests, count)) {
        *written += static_cast<Entry*>(entry)->bytes.copy(static_cast<char*>(into), size, offset);
      }
      *written -= of(entry).withheld;
      return of(entry).status;
    };
    out.open_data_file = [](void* entry, const char* location,
                            onnxmap_byte_source* file) -> onnxmap_status {
      if (!of(entry).entries.contains(location)) return ONNXMAP_ERROR_NOT_FOUND;
      *file = of(entry).source(location);
      return ONNXMAP_OK;
    };
    out.reason = [](void* entry) { return of(entry).reason; };
    out.identity = [](void* entry) { return of(entry).identity; };
    out.will_read = [](void* entry, std::uint64_t, std::uint64_t length) {
      of(entry).advised += length;
    };
    out.release = [](void* entry) { ++of(entry).releases; };
    return out;
  }

  std::map<std::string, Entry> entries;
  onnxmap_status status = ONNXMAP_OK;
  const char* reason = nullptr;
  const char* identity = "first";
  std::uint64_t withheld = 0;
  std::uint64_t advised = 0;
  int releases = 0;
};

class CLoading : public testing::Test {
 protected:
  CLoading() {
    const auto chunk = [&](std::size_t begin, std::size_t end) {
      return described("cut", DataType::uint8, {9000}) +
             bytes_field(
                 3, int_field(1, static_cast<int>(begin)) + int_field(2, static_cast<int>(end))) +
             bytes_field(9, joined.substr(begin, end - begin));
    };
    bytes = model_with({described("matrix", DataType::uint8, {100, 200}) + bytes_field(9, matrix),
                        described("typed", DataType::int64, {2000}) + bytes_field(7, typed.packed),
                        described("far", DataType::uint8, {7000}) + stored_at("data", 3),
                        chunk(5000, 9000), chunk(0, 5000)});
    archive.add("model", bytes);
    archive.add("data", "odd" + far);
    folder.write("data", "odd" + far);
  }

  void open(bool from_the_archive) {
    onnxmap_model* opened = nullptr;
    ASSERT_EQ(from_the_archive
                  ? onnxmap_open_source(archive.source("model"), nullptr, &opened, nullptr)
                  : onnxmap_open(utf8_of(folder.write("model", bytes)).c_str(), nullptr, &opened,
                                 nullptr),
              ONNXMAP_OK);
    model.reset(opened);
  }

  onnxmap_view tensor(std::size_t index) const {
    return onnxmap_get_view(graph_of(model), "initializer", index);
  }

  /// The first three tensors, a slice and the segments.
  std::vector<onnxmap_loadable> items() {
    std::vector<onnxmap_loadable> all(5);
    for (std::size_t i = 0; i < 4; ++i) all[i].tensor = tensor(i % 3);
    all[3].ranges = box;
    all[3].range_count = 2;
    all[4].segments = chunks;
    EXPECT_EQ(onnxmap_find_segments(graph_of(model), {"cut", 3}, chunks, 2, &all[4].segment_count,
                                    nullptr),
              ONNXMAP_OK);
    return all;
  }
  std::string boxed() const { return matrix.substr(410, 20) + matrix.substr(610, 20); }
  std::vector<std::string> wanted() const { return {matrix, typed.raw, far, boxed(), joined}; }

  /// The bytes, or the name and message of the error.
  static std::string loaded(const onnxmap_loadable& what, std::size_t size,
                            const onnxmap_load_options* options = nullptr) {
    std::string out(size, '?');
    const onnxmap_load_request request{what, out.data(), size};
    onnxmap_error* error = nullptr;
    if (const onnxmap_status status = onnxmap_load(&request, 1, options, &error)) {
      out = std::string(onnxmap_status_name(status)) + ": " + onnxmap_error_message(error);
    }
    onnxmap_error_free(error);
    return out;
  }

  const std::string matrix = noise(20000, 1);
  const std::string far = noise(7000, 2);
  const std::string joined = noise(9000, 3);
  const Integers typed{2000};
  const onnxmap_axis_range box[2] = {{0, 2, 4}, {-1, 10, 30}};
  onnxmap_view chunks[2] = {};
  std::string bytes;
  TempFolder folder;
  Archive archive;
  ModelHandle model{nullptr, onnxmap_close};
};

TEST_F(CLoading, LoadsTensorsSlicesAndSegments) {
  for (const bool from_the_archive : {false, true}) {
    open(from_the_archive);
    std::vector<std::string> got(5);
    std::vector<onnxmap_load_request> requests;
    for (const onnxmap_loadable& what : items()) {
      std::uint64_t size = 0;
      ASSERT_EQ(onnxmap_loadable_byte_size(what, &size, nullptr), ONNXMAP_OK);
      std::string& out = got[requests.size()].assign(size, '?');
      requests.push_back({what, out.data(), out.size()});
    }
    std::uint64_t done = 0;
    onnxmap_load_options options{};
    options.size = sizeof options;
    options.context = &done;
    options.progress = [](void* out, std::uint64_t now, std::uint64_t) {
      *static_cast<std::uint64_t*>(out) = now;
    };
    ASSERT_EQ(onnxmap_load(requests.data(), requests.size(), &options, nullptr), ONNXMAP_OK);
    EXPECT_TRUE(got == wanted());
    EXPECT_EQ(done, 20000 + 16000 + 7000 + 40 + 9000);
  }
  model.reset();
  EXPECT_EQ(archive.releases, 2);
}

TEST_F(CLoading, StagesThroughBuffersUntilTheCallbackRefuses) {
  open(true);
  struct Device {
    char staging[2][1024];
    std::vector<std::string> got{5};
    onnxmap_status status = ONNXMAP_OK;
  } device{};
  const onnxmap_buffer buffers[] = {{device.staging[0], 1024}, {device.staging[1], 1024}};
  const onnxmap_on_staged upload = [](void* context, std::size_t buffer,
                                      const onnxmap_staged_part* parts, std::size_t count) {
    Device& to = *static_cast<Device*>(context);
    EXPECT_EQ(parts[0].data, to.staging[buffer]);
    for (const auto& [item, offset, data, size, reserved] : std::span(parts, count)) {
      EXPECT_EQ(offset, to.got[item].size());
      to.got[item].append(static_cast<const char*>(data), size);
    }
    return to.status;
  };
  const auto stage = [&] {
    device.got.assign(5, "");
    return onnxmap_load_staged(items().data(), 5, buffers, 2, upload, &device, nullptr, nullptr);
  };
  EXPECT_EQ(stage(), ONNXMAP_OK);
  EXPECT_TRUE(device.got == wanted());
  device.status = ONNXMAP_ERROR_OUT_OF_MEMORY;
  EXPECT_EQ(stage(), ONNXMAP_ERROR_OUT_OF_MEMORY);
}

TEST_F(CLoading, AHeldBufferIsReadOneTurnLater) {
  open(true);
  struct Device {
    char staging[2][1024];
    std::vector<std::string> got{5};
    std::vector<onnxmap_staged_part> pending;
    onnxmap_hold* hold = nullptr;

    void finish() {
      for (const auto& [item, offset, data, size, reserved] : pending) {
        got[item].append(static_cast<const char*>(data), size);
      }
      onnxmap_give_back(hold);
    }
  } device{};
  const onnxmap_buffer buffers[] = {{device.staging[0], 1024}, {device.staging[1], 1024}};
  const onnxmap_on_staged upload = [](void* context, std::size_t /*buffer*/,
                                      const onnxmap_staged_part* parts, std::size_t count) {
    Device& to = *static_cast<Device*>(context);
    to.finish();
    to.pending.assign(parts, parts + count);
    to.hold = onnxmap_hold_buffer(parts);
    return onnxmap_status{to.hold != nullptr ? ONNXMAP_OK : ONNXMAP_ERROR_OUT_OF_MEMORY};
  };
  EXPECT_EQ(onnxmap_load_staged(items().data(), 5, buffers, 2, upload, &device, nullptr, nullptr),
            ONNXMAP_OK);
  device.finish();
  EXPECT_TRUE(device.got == wanted());
}

TEST_F(CLoading, RefusesBadRequestsAndCanBeCancelled) {
  using testing::StartsWith;
  open(false);
  const std::vector<onnxmap_loadable> all = items();
  EXPECT_THAT(loaded(all[0], 19999), StartsWith("invalid_argument"));
  EXPECT_THAT(loaded({}, 0), HasSubstr("not a tensor"));
  onnxmap_loadable odd = all[4];
  odd.segment_count = 1;
  EXPECT_THAT(loaded(odd, 9000), StartsWith("bad_segment"));
  odd.tensor = tensor(0);
  EXPECT_THAT(loaded(odd, 9000), HasSubstr("no tensor and no ranges"));
  odd = all[0];
  odd.reserved[3] = 1;
  EXPECT_THAT(loaded(odd, 20000), StartsWith("unsupported"));
  EXPECT_EQ(onnxmap_load(nullptr, 1, nullptr, nullptr), ONNXMAP_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(onnxmap_load(nullptr, 0, nullptr, nullptr), ONNXMAP_OK);

  onnxmap_load_options options{};
  EXPECT_THAT(loaded(all[0], 20000, &options), HasSubstr("sizeof"));
  options.size = sizeof options;
  options.direct_io = 3;
  EXPECT_THAT(loaded(all[0], 20000, &options), StartsWith("unsupported"));
  options.direct_io = ONNXMAP_DIRECT_IO_ALWAYS;
  EXPECT_TRUE(loaded(all[0], 20000, &options) == matrix);
  options.cancelled = [](void*) { return true; };
  EXPECT_THAT(loaded(all[0], 20000, &options), StartsWith("cancelled"));
}

TEST_F(CLoading, ASourcesFailuresNameTheTensorAndTheCause) {
  open(true);
  const onnxmap_loadable what = items()[0];
  EXPECT_EQ(onnxmap_tensor_prefetch(what.tensor, nullptr), ONNXMAP_OK);
  EXPECT_EQ(archive.advised, 20000);
  archive.withheld = 1;
  EXPECT_THAT(loaded(what, 20000), testing::ContainsRegex("^truncated: model: .*matrix"));
  archive.status = -7;
  EXPECT_THAT(loaded(what, 20000), testing::ContainsRegex("^io_error: .*failed with -7"));
  archive.status = ONNXMAP_ERROR_PERMISSION_DENIED;
  archive.reason = "the key expired";
  EXPECT_THAT(loaded(what, 20000), testing::ContainsRegex("^permission_denied: .*key expired"));
  archive.identity = "second";
  EXPECT_THAT(loaded(what, 20000), testing::StartsWith("changed"));
}

TEST_F(CLoading, MistakesAreNamed) {
  open(false);
  const onnxmap_view absent = onnxmap_get_view(graph_of(model), "initializer", 99);
  onnxmap_loadable what{};
  what.tensor = absent;
  EXPECT_THAT(loaded(what, 1), testing::StartsWith("invalid_argument: requests[0]: "));
  onnxmap_weight_stream* stream = nullptr;
  EXPECT_EQ(onnxmap_weight_stream_open(absent, nullptr, &stream, nullptr),
            ONNXMAP_ERROR_INVALID_ARGUMENT);
  std::size_t count = 0;
  EXPECT_EQ(onnxmap_find_segments(graph_of(model), {"no", 2}, nullptr, 0, &count, nullptr),
            ONNXMAP_ERROR_UNKNOWN_NAME);
  EXPECT_EQ(onnxmap_find_segments(tensor(0), {"cut", 3}, nullptr, 0, &count, nullptr),
            ONNXMAP_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(onnxmap_attribute_type_name(ONNXMAP_ATTRIBUTE_INTS), "INTS");
}

TEST_F(CLoading, AFailedReadIsNoDamageToCheck) {
  open(true);
  archive.status = ONNXMAP_ERROR_IO_ERROR;
  EXPECT_DEATH_IF_SUPPORTED(onnxmap_get_string(tensor(0), "raw_data", 0), "the source failed");
  std::vector<int> codes;
  const auto add = [](void* context, const onnxmap_finding* finding) {
    static_cast<std::vector<int>*>(context)->push_back(finding->code);
    return true;
  };
  EXPECT_EQ(onnxmap_check(model.get(), nullptr, add, &codes, nullptr), ONNXMAP_OK);
  EXPECT_THAT(codes, testing::Contains(ONNXMAP_FINDING_UNREADABLE_DATA_FILE));
  EXPECT_THAT(codes, testing::Not(testing::Contains(ONNXMAP_FINDING_DAMAGED)));
}

TEST_F(CLoading, ADataFileOfAReplacedModelIsRefused) {
  open(true);
  archive.identity = "second";
  EXPECT_THAT(loaded(items()[2], far.size()), testing::StartsWith("changed"));
}

TEST_F(CLoading, AFailedOpeningReleasesTheSource) {
  onnxmap_model* opened = nullptr;
  onnxmap_byte_source source = archive.source("model");
  onnxmap_open_options options{};
  options.size = sizeof options;
  options.max_structure_bytes = 20;
  EXPECT_EQ(onnxmap_open_source(source, &options, &opened, nullptr), ONNXMAP_ERROR_LIMIT_EXCEEDED);
  options.size = offsetof(onnxmap_open_options, max_structure_bytes);
  EXPECT_EQ(onnxmap_open_source(source, &options, &opened, nullptr),
            ONNXMAP_ERROR_INVALID_ARGUMENT);
  source.read = nullptr;
  EXPECT_EQ(onnxmap_open_source(source, nullptr, &opened, nullptr), ONNXMAP_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(archive.releases, 3);
}

TEST_F(CLoading, FileRangesAndSlicesInPlace) {
  open(false);
  onnxmap_file_range range{};
  ASSERT_EQ(onnxmap_tensor_file_range(tensor(0), &range, nullptr), ONNXMAP_OK);
  EXPECT_THAT(range.path, testing::EndsWith("model"));
  EXPECT_TRUE(bytes.substr(range.offset, range.length) == matrix);
  ASSERT_EQ(onnxmap_tensor_file_range(tensor(2), &range, nullptr), ONNXMAP_OK);
  EXPECT_THAT(range, testing::FieldsAre(testing::EndsWith("data"), 3, 7000, testing::Each(0U)));
  EXPECT_EQ(onnxmap_tensor_file_range(tensor(1), &range, nullptr), ONNXMAP_ERROR_NOT_IN_PLACE);

  const onnxmap_slice slice{tensor(0), box, 2};
  std::uint64_t size = 0;
  EXPECT_EQ(onnxmap_slice_byte_size(slice, &size, nullptr), ONNXMAP_OK);
  EXPECT_EQ(onnxmap_slice_prefetch(slice, nullptr), ONNXMAP_OK);
  EXPECT_EQ(onnxmap_slice_release(slice, nullptr), ONNXMAP_OK);
  std::string copy(size, '?');
  EXPECT_EQ(onnxmap_slice_copy_bytes(slice, copy.data(), copy.size(), nullptr), ONNXMAP_OK);
  EXPECT_EQ(copy, boxed());
  using Runs = std::map<std::uint64_t, std::string>;
  Runs runs;
  const auto keep = [](void* all, std::uint64_t offset, const void* data, std::size_t length) {
    return static_cast<Runs*>(all)
        ->try_emplace(offset, static_cast<const char*>(data), length)
        .second;
  };
  EXPECT_EQ(onnxmap_slice_runs(slice, keep, &runs, nullptr), ONNXMAP_OK);
  EXPECT_EQ(runs, (Runs{{410, matrix.substr(410, 20)}, {610, matrix.substr(610, 20)}}));
  const onnxmap_axis_range outside{0, 0, 101};
  EXPECT_EQ(onnxmap_slice_byte_size({tensor(0), &outside, 1}, &size, nullptr),
            ONNXMAP_ERROR_INVALID_ARGUMENT);
}

/// By position: a tensor's bytes, or the name of its error. Closes the stream.
std::map<std::size_t, std::string> drain(onnxmap_weight_stream* stream) {
  std::map<std::size_t, std::string> got;
  for (onnxmap_weight_chunk chunk;;) {
    if (const onnxmap_status status = onnxmap_weight_stream_next(stream, &chunk, nullptr)) {
      got[chunk.position] = onnxmap_status_name(status);
      continue;
    }
    if (chunk.tensor.exists == 0) break;
    std::string& out = got[chunk.position];
    EXPECT_EQ(chunk.offset, out.size());
    EXPECT_EQ(text_of(chunk.name), text_of(onnxmap_as_tensor(chunk.tensor).name));
    out.append(static_cast<const char*>(chunk.data), chunk.size);
    if (chunk.last != 0) out += '.';
  }
  onnxmap_weight_stream_close(stream);
  return got;
}

TEST_F(CLoading, TheWeightStreamGoesOnAfterAnError) {
  archive.entries.erase("data");
  open(true);
  using Drained = std::map<std::size_t, std::string>;
  onnxmap_weight_options options{sizeof options, ONNXMAP_WEIGHT_ORDER_LISTED, 4096};
  onnxmap_weight_stream* stream = nullptr;
  ASSERT_EQ(onnxmap_weight_stream_open(graph_of(model), &options, &stream, nullptr), ONNXMAP_OK);
  EXPECT_TRUE(drain(stream) == (Drained{{0, matrix + '.'},
                                        {1, typed.raw + '.'},
                                        {2, "not_found"},
                                        {3, joined.substr(5000) + '.'},
                                        {4, joined.substr(0, 5000) + '.'}}));
  const onnxmap_view list[] = {tensor(1), tensor(0), graph_of(model)};
  ASSERT_EQ(onnxmap_weight_stream_open_list(list, 2, nullptr, &stream, nullptr), ONNXMAP_OK);
  EXPECT_TRUE(drain(stream) == (Drained{{0, typed.raw + '.'}, {1, matrix + '.'}}));
  EXPECT_EQ(onnxmap_weight_stream_open_list(list, 3, nullptr, &stream, nullptr),
            ONNXMAP_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(stream, nullptr);
}

}  // namespace
}  // namespace onnxmap::test
