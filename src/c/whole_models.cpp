#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "c/arguments.hpp"
#include "c/failure.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/repack.hpp"
#include "platform/path.hpp"
#include "views/access.hpp"

struct onnxmap_skeleton {
  std::vector<std::byte> bytes;
  std::string folder;
};

namespace onnxmap::c {

extern "C" {

ONNXMAP_C_API onnxmap_status onnxmap_verify(const onnxmap_model* model, onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    if (model == nullptr) return missing_argument();
    return model->document.verify();
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_check(const onnxmap_model* model,
                                           const onnxmap_check_options* options,
                                           onnxmap_finding_visitor visitor, void* context,
                                           onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    if (model == nullptr || visitor == nullptr) return missing_argument();
    ONNXMAP_TRY_SET(const onnxmap_check_options known, sized_options(options));
    bool wants_more = true;
    const auto pass_on = [&](const Finding& finding) {
      const onnxmap_finding plain{static_cast<std::int32_t>(finding.severity),
                                  static_cast<std::int32_t>(finding.code),
                                  finding.field_path.c_str(),
                                  finding.message.c_str(),
                                  {}};
      wants_more = wants_more && visitor(context, &plain);
    };
    for_each_finding(model->document, pass_on, {.data_files = known.no_data_files == 0});
    return {};
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_make_skeleton(const onnxmap_model* model,
                                                   onnxmap_skeleton** skeleton,
                                                   onnxmap_error** error) {
  if (skeleton != nullptr) *skeleton = nullptr;
  return guarded(error, [&]() -> Result<void> {
    if (model == nullptr || skeleton == nullptr) return missing_argument();
    if (model->document.view().message_type() != MessageType::model) {
      return Error(ErrorCode::invalid_argument, "only a model has a skeleton");
    }
    ONNXMAP_TRY_SET(Skeleton made, make_skeleton(detail::Access::model(model->document)));
    *skeleton = std::make_unique<onnxmap_skeleton>(
                    onnxmap_skeleton{std::move(made.bytes), platform::path_text(made.folder)})
                    .release();
    return {};
  });
}

ONNXMAP_C_API onnxmap_string onnxmap_skeleton_bytes(const onnxmap_skeleton* skeleton) {
  if (skeleton == nullptr) return {"", 0};
  return {detail::as_text(skeleton->bytes).data(), skeleton->bytes.size()};
}

ONNXMAP_C_API const char* onnxmap_skeleton_folder(const onnxmap_skeleton* skeleton) {
  return skeleton != nullptr ? skeleton->folder.c_str() : "";
}

ONNXMAP_C_API void onnxmap_skeleton_free(onnxmap_skeleton* skeleton) { delete skeleton; }

}  // extern "C"

}  // namespace onnxmap::c
