#include "onnxmap/repack.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "platform/guarded_mapping.hpp"
#include "write/output.hpp"
#include "write/repacker.hpp"
#include "write/skeleton.hpp"

namespace onnxmap {

Result<void> repack(const Model& model, const std::filesystem::path& output,
                    const RepackOptions& options) {
  const platform::CheckedRead reading;
  return write::write_model(model, {}, model, output, options);
}

Result<Skeleton> make_skeleton(const Model& model) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY(write::require_sound(model));
  write::Edits edits(model);
  ONNXMAP_TRY_SET(const auto placements, write::survey_tensors(model, {}, {}));
  ONNXMAP_TRY_SET(const auto layout,
                  write::lay_out_skeleton(placements, model, edits, std::nullopt));
  ONNXMAP_TRY_SET(std::vector<std::byte> bytes, write::serialize(edits));
  ONNXMAP_TRY(layout.require_unchanged());
  return Skeleton{std::move(bytes), layout.folder};
}

}  // namespace onnxmap
