#include <gtest/gtest.h>

#include "digest/hasher.hpp"
#include "onnxmap/checksums.hpp"
#include "onnxmap/model.hpp"
#include "support/encode.hpp"
#include "support/temp_folder.hpp"

// The digests expected are the examples of FIPS 180.
namespace onnxmap::test {
namespace {

TEST(Sha256, TakesPiecesAndStartsAfresh) {
  detail::Hasher hash;
  hash.update(in_memory("a").bytes);
  hash.update(in_memory("bc").bytes);
  EXPECT_EQ(*hash.finish(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(*hash.finish(), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
}

TEST(Checksums, GiveAFindingOnlyWhereAFileDiffers) {
  const auto tensor = [](std::string_view location, std::string_view checksum) {
    return bytes_field(5,
                       int_field(2, 2) + int_field(14, 1) +
                           bytes_field(13, bytes_field(1, "location") + bytes_field(2, location)) +
                           bytes_field(13, bytes_field(1, "checksum") + bytes_field(2, checksum)));
  };
  const TempFolder folder;
  folder.write("d", "abc");
  const std::string graph = tensor("d", "") +
                            tensor("d", "A9993E364706816Aba3e25717850c26c9cd0d89d") +
                            tensor("d", "a9993e36") + tensor("missing", "0");
  const Model model = *Model::open(folder.write("m", bytes_field(7, graph)));
  const std::vector<Finding> findings = check_checksums(model);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].code, FindingCode::checksum_mismatch);
  EXPECT_EQ(findings[0].field_path, "graph.initializer[2]");
}

}  // namespace
}  // namespace onnxmap::test
