#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "c/handles.hpp"
#include "onnxmap/onnxmap.h"
#include "safety/models.hpp"
#include "support/temp_folder.hpp"

namespace onnxmap::test {
namespace {

std::vector<std::string> findings_of(const ModelHandle& model,
                                     const onnxmap_check_options* options) {
  std::vector<std::string> lines;
  const auto add = [](void* context, const onnxmap_finding* finding) {
    static_cast<std::vector<std::string>*>(context)->push_back(
        std::string(finding->severity == ONNXMAP_SEVERITY_ERROR ? "error " : "warning ") +
        onnxmap_finding_code_name(finding->code) + " " + finding->field_path);
    return true;
  };
  EXPECT_EQ(onnxmap_check(model.get(), options, add, &lines, nullptr), ONNXMAP_OK);
  return lines;
}

TEST(WholeModels, CheckGivesEachFinding) {
  const std::string tensor = int_field(2, 2) + bytes_field(8, "w") + int_field(14, 1) +
                             bytes_field(13, bytes_field(1, "location") + bytes_field(2, "data"));
  const std::string bytes = model_around(bytes_field(
      7, graph_start() + bytes_field(1, node_of("gone", "y")) + bytes_field(5, tensor)));
  const ModelHandle model = open_in_c(bytes);
  const std::string undefined = "error undefined_input graph.node[0].input[0]";
  EXPECT_EQ(
      findings_of(model, nullptr),
      (std::vector<std::string>{"error unreadable_data_file graph.initializer[0]", undefined}));
  std::vector<int> codes;
  const auto take_one = [](void* context, const onnxmap_finding* finding) {
    static_cast<std::vector<int>*>(context)->push_back(finding->code);
    return false;
  };
  EXPECT_EQ(onnxmap_check(model.get(), nullptr, take_one, &codes, nullptr), ONNXMAP_OK);
  EXPECT_EQ(codes, std::vector<int>{ONNXMAP_FINDING_UNREADABLE_DATA_FILE});
  const onnxmap_check_options alone{sizeof alone, 1};
  EXPECT_EQ(findings_of(model, &alone), std::vector{undefined});
  EXPECT_EQ(onnxmap_check(model.get(), nullptr, nullptr, nullptr, nullptr),
            ONNXMAP_ERROR_INVALID_ARGUMENT);
}

TEST(WholeModels, ASparseTensorIsMadeDense) {
  const std::string values = int_field(1, 2) + int_field(2, 2) + bytes_field(9, "ab");
  const std::string indices = int_field(1, 2) + int_field(2, 7) + int_field(7, 1) + int_field(7, 3);
  const std::string bytes = model_around(bytes_field(
      7, bytes_field(15, bytes_field(1, values) + bytes_field(2, indices) + int_field(3, 5))));
  const auto first = [](const ModelHandle& model) {
    return onnxmap_get_view(graph_of(model), "sparse_initializer", 0);
  };
  const ModelHandle model = open_in_c(bytes);
  std::uint64_t size = 0;
  ASSERT_EQ(onnxmap_sparse_dense_byte_size(first(model), &size, nullptr), ONNXMAP_OK);
  std::string dense(static_cast<std::size_t>(size), '?');
  EXPECT_EQ(onnxmap_sparse_densify(first(model), dense.data(), dense.size(), nullptr), ONNXMAP_OK);
  EXPECT_EQ(dense, std::string("\0a\0b\0", 5));
  EXPECT_EQ(onnxmap_sparse_dense_byte_size(graph_of(model), &size, nullptr),
            ONNXMAP_ERROR_INVALID_ARGUMENT);
  onnxmap_open_options bounded{};
  bounded.max_dense_bytes = 4;
  EXPECT_EQ(onnxmap_sparse_dense_byte_size(first(open_in_c(bytes, bounded)), &size, nullptr),
            ONNXMAP_ERROR_LIMIT_EXCEEDED);
}

TEST(WholeModels, VerifyFindsWhatOpeningSkipped) {
  onnxmap_open_options lazily{};
  lazily.verify = ONNXMAP_VERIFY_LAZY;
  const std::string bytes = model_around(bytes_field(7, bytes_field(1, tag(1, 7))));
  onnxmap_error* error = nullptr;
  EXPECT_EQ(onnxmap_verify(open_in_c(bytes, lazily).get(), &error), ONNXMAP_ERROR_MALFORMED);
  EXPECT_STREQ(onnxmap_error_reason(error),
               "the file is damaged: a record has a wire type that does not exist");
  EXPECT_STREQ(onnxmap_error_file(error), "");
  onnxmap_error_free(error);
}

TEST(WholeModels, ASkeletonPointsAtTheWeightsAndOutlivesItsModel) {
  const TempFolder folder;
  const std::string weights(4096, 'w');
  const std::string tensor =
      int_field(1, 4096) + int_field(2, 2) + bytes_field(8, "w") + bytes_field(9, weights);
  const std::string bytes = model_around(bytes_field(7, bytes_field(5, tensor)));
  const std::string path = folder.write("model.onnx", bytes).string();
  onnxmap_model* model = nullptr;
  ASSERT_EQ(onnxmap_open(path.c_str(), nullptr, &model, nullptr), ONNXMAP_OK);
  onnxmap_skeleton* skeleton = nullptr;
  ASSERT_EQ(onnxmap_make_skeleton(model, &skeleton, nullptr), ONNXMAP_OK);
  onnxmap_close(model);

  EXPECT_LT(onnxmap_skeleton_bytes(skeleton).size, 200U);
  onnxmap_open_options options{};
  options.base_folder = onnxmap_skeleton_folder(skeleton);
  std::string read(weights.size(), '?');
  const ModelHandle light = open_in_c(text_of(onnxmap_skeleton_bytes(skeleton)), options);
  EXPECT_EQ(onnxmap_tensor_copy_bytes(onnxmap_get_view(graph_of(light), "initializer", 0),
                                      read.data(), read.size(), nullptr),
            ONNXMAP_OK);
  EXPECT_EQ(read, weights);
  onnxmap_skeleton_free(skeleton);

  EXPECT_EQ(onnxmap_make_skeleton(open_in_c(bytes).get(), &skeleton, nullptr),
            ONNXMAP_ERROR_UNSUPPORTED);
  EXPECT_EQ(skeleton, nullptr);
}

}  // namespace
}  // namespace onnxmap::test
