#include "onnxmap/extract.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "extract/formats.hpp"
#include "extract/whole_tensor.hpp"
#include "platform/guarded_mapping.hpp"
#include "platform/path.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/publication.hpp"

namespace onnxmap {

namespace {

using extraction::WholeTensor;

Result<ExtractFormat> format_for(const std::filesystem::path& output) {
  if (output.extension() == ".safetensors") return ExtractFormat::safetensors;
  if (output.extension() == ".npy") return ExtractFormat::npy;
  if (output.extension() == ".bin") return ExtractFormat::bin;
  return Error(ErrorCode::invalid_argument, "the name must end in .safetensors, .npy or .bin",
               {platform::path_text(output)});
}

Result<std::vector<WholeTensor>> tensors_to_write(const Document& document, ExtractFormat format,
                                                  const ExtractOptions& options) {
  std::vector<WholeTensor> kept;
  std::set<std::string> names;
  for (WholeTensor& tensor : extraction::choose_tensors(document.view(), options)) {
    std::string objection = extraction::objection_to(tensor, format);
    if (objection.empty() && !names.insert(tensor.name).second) {
      objection = "its name is the field path of another tensor";
    }
    if (objection.empty()) {
      kept.push_back(std::move(tensor));
      continue;
    }
    const Error error = detail::error_at(
        tensor.parts.front(), ErrorCode::unsupported,
        detail::concat(
            "tensor ", detail::quote(tensor.name), ": ", objection,
            options.on_skip
                ? ""
                : "; choose other tensors, or skip unsupported ones (--skip-unsupported)"));
    if (!options.on_skip) return error;
    options.on_skip(error);
  }
  const ErrorSite site{platform::path_text(document.path())};
  if (kept.empty()) {
    const bool is_by_name = !options.match.empty() || options.select;
    return Error(ErrorCode::unsupported,
                 detail::concat("no tensor to extract was ",
                                is_by_name ? "chosen; check the names asked for" : "found"),
                 site);
  }
  if (kept.size() > 1 && format != ExtractFormat::safetensors) {
    return Error(ErrorCode::unsupported,
                 detail::concat("this format holds one tensor, but ", kept.size(),
                                " were chosen, such as ", detail::quote(kept[0].name), " and ",
                                detail::quote(kept[1].name), "; match one, or use .safetensors"),
                 site);
  }
  return kept;
}

}  // namespace

Result<void> extract(const Document& document, const std::filesystem::path& output,
                     const ExtractOptions& options) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY(write::require_local(output));
  ONNXMAP_TRY_SET(const ExtractFormat format,
                  options.format ? *options.format : format_for(output));
  if (write::is_same_file(output, detail::Access::source(document).origin().path())) {
    return Error(ErrorCode::unsupported,
                 "this is the source, so it cannot be overwritten; choose another name",
                 {platform::path_text(output)});
  }
  ONNXMAP_TRY(write::require_sound(document));

  ONNXMAP_TRY_SET(std::vector<WholeTensor> tensors, tensors_to_write(document, format, options));
  ONNXMAP_TRY(extraction::require_dense_limit(tensors));
  ONNXMAP_TRY_SET(const write::Plan plan, extraction::plan_file(tensors, format));
  return write::publish({.main = {output, &plan}, .progress = options.progress}, document);
}

}  // namespace onnxmap
