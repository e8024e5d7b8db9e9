#include "onnxmap/extract.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "extract/formats.hpp"
#include "extract/tensor_filter.hpp"
#include "extract/whole_tensor.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "platform/path.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/publication.hpp"

namespace onnxmap {

namespace {

using detail::Weight;
using detail::Weights;

Result<ExtractFormat> format_for(const std::filesystem::path& output) {
  if (output.extension() == ".safetensors") return ExtractFormat::safetensors;
  if (output.extension() == ".npy") return ExtractFormat::npy;
  if (output.extension() == ".bin") return ExtractFormat::bin;
  return Error(ErrorCode::invalid_argument, "the name must end in .safetensors, .npy or .bin",
               {platform::path_text(output)});
}

Result<Weights> tensors_to_write(const Document& document, ExtractFormat format,
                                 const ExtractOptions& options, const extraction::Choice& takes) {
  Weights kept;
  std::set<std::string> names;
  for (Weight& tensor : detail::find_weights(document.view())) {
    if (takes && !takes(tensor.name(), tensor.parts.front())) continue;
    std::string objection = extraction::objection_to(tensor, format);
    if (objection.empty() && !names.emplace(tensor.name()).second) {
      objection = "its name is the field path of another tensor";
    }
    if (objection.empty()) {
      kept.push_back(std::move(tensor));
      continue;
    }
    const Error error = detail::error_at(
        tensor.parts.front(), ErrorCode::unsupported,
        detail::concat(
            "tensor ", detail::quote(tensor.name()), ": ", objection,
            options.on_skip
                ? ""
                : "; choose other tensors, or skip unsupported ones (--skip-unsupported)"));
    if (!options.on_skip) return error;
    options.on_skip(error);
  }
  const ErrorSite site{platform::path_text(document.path())};
  if (kept.empty()) {
    return Error(ErrorCode::unsupported,
                 detail::concat("no tensor to extract was ",
                                takes ? "chosen; check the names asked for" : "found"),
                 site);
  }
  if (kept.size() > 1 && format != ExtractFormat::safetensors) {
    return Error(ErrorCode::unsupported,
                 detail::concat("this format holds one tensor, but ", kept.size(),
                                " were chosen, such as ", detail::quote(kept[0].name()), " and ",
                                detail::quote(kept[1].name()), "; match one, or use .safetensors"),
                 site);
  }
  return kept;
}

}  // namespace

Result<void> extract(const Document& document, const std::filesystem::path& output,
                     const ExtractOptions& options) {
  using extraction::TensorFilter;
  extraction::Choice takes;
  if (!options.match.empty())
    takes = std::bind_front(&TensorFilter::takes, TensorFilter(options.match));
  return extraction::extract_chosen(document, output, options, takes);
}

Result<void> extraction::extract_chosen(const Document& document,
                                        const std::filesystem::path& output,
                                        const ExtractOptions& options, const Choice& takes) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY(write::require_local(output));
  ONNXMAP_TRY_SET(const ExtractFormat format,
                  options.format ? *options.format : format_for(output));
  if (write::is_same_file(output, detail::input_of(document).origin().path())) {
    return Error(ErrorCode::unsupported,
                 "this is the source, so it cannot be overwritten; choose another name",
                 {platform::path_text(output)});
  }
  ONNXMAP_TRY(write::require_sound(document));

  ONNXMAP_TRY_SET(Weights tensors, tensors_to_write(document, format, options, takes));
  ONNXMAP_TRY(extraction::require_dense_limit(tensors));
  ONNXMAP_TRY_SET(const write::Plan plan, extraction::plan_file(tensors, format));
  return write::publish({.main = {output, &plan}, .progress = options.progress}, document);
}

}  // namespace onnxmap
