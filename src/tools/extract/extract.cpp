#include "onnxmap/extract.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "extract/tensor_filter.hpp"
#include "extract/whole_tensor.hpp"
#include "onnxmap/result.hpp"
#include "open/input.hpp"
#include "parameters/finding.hpp"
#include "parameters/pairing.hpp"
#include "platform/guarded_mapping.hpp"
#include "platform/path.hpp"
#include "print/json.hpp"
#include "print/wording.hpp"
#include "schema/foreign_names.hpp"
#include "views/errors.hpp"
#include "wire/encode.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/padding.hpp"
#include "write/plan.hpp"
#include "write/publication.hpp"

namespace onnxmap {

namespace {

using extraction::add_elements;

constexpr std::size_t most_npy_dims = 64;
constexpr std::size_t largest_safetensors_header = 100'000'000;

struct Chosen : Parameter {
  /// Where it stands in the model, if its name does not tell.
  std::string site{};
};

/// Safetensors has no integers of under 8 bits, so they go packed into a list of bytes.
bool goes_as_bytes(DataType type) {
  const unsigned bits = bit_width(type);
  return bits != 0 && bits < 8 && schema::foreign_names_of(type).safetensors.empty();
}

bool fills_whole_bytes(const Parameter& tensor) {
  std::uint64_t bits = bit_width(tensor.data_type);
  for (const std::int64_t dim : tensor.dims) bits *= static_cast<std::uint64_t>(dim);
  return bits % 8 == 0;
}

std::string npy_header(const Parameter& tensor) {
  constexpr std::string_view magic_and_version{"\x93NUMPY\x01\x00", 8};
  constexpr std::size_t length_size = 2;
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{})}}",
                                 schema::foreign_names_of(tensor.data_type).numpy,
                                 fmt::join(tensor.dims, ", "), tensor.dims.size() == 1 ? "," : "");
  text.append(write::gap_to(64, magic_and_version.size() + length_size + text.size() + 1), ' ');
  text += '\n';
  return std::string(magic_and_version) + wire::encode_little_endian(text.size(), length_size) +
         text;
}

/// Which of several tensors keeps their name depends on the order in the model, so the file says
/// where each belongs.
void write_sites(std::span<const Chosen> tensors, printing::Json<printing::CompactWriter>& json) {
  const auto needs_site = [](const Chosen& tensor) { return !tensor.site.empty(); };
  if (std::ranges::none_of(tensors, needs_site)) return;
  json.key("__metadata__");
  json.StartObject();
  for (const Chosen& tensor : tensors) {
    if (needs_site(tensor))
      json.member(detail::concat(detail::site_key_prefix, tensor.name), tensor.site);
  }
  json.EndObject();
}

Result<std::string> safetensors_header(std::span<const Chosen> tensors) {
  std::ostringstream stream;
  printing::Output out(stream);
  printing::Json<printing::CompactWriter> json(out);
  write::Plan data;
  json.StartObject();
  write_sites(tensors, json);
  for (const Parameter& tensor : tensors) {
    const std::uint64_t start = data.size();
    ONNXMAP_TRY(add_elements(data, tensor));
    json.key(tensor.name);
    json.StartObject();
    const bool is_packed = goes_as_bytes(tensor.data_type);
    json.member(
        "dtype",
        schema::foreign_names_of(is_packed ? DataType::uint8 : tensor.data_type).safetensors);
    json.member("shape", is_packed ? std::vector{static_cast<std::int64_t>(data.size() - start)}
                                   : tensor.dims);
    json.member("data_offsets", std::vector{start, data.size()});
    json.EndObject();
  }
  json.EndObject();
  if (const Result<void> done = out.finish({}); !done) return done.error();

  constexpr std::size_t length_size = 8;
  std::string text = std::move(stream).str();
  text.append(write::gap_to(length_size, text.size()), ' ');
  if (text.size() > largest_safetensors_header) {
    return Error(ErrorCode::unsupported,
                 "the names and shapes pass safetensors' limit of 100 MB; choose fewer tensors");
  }
  return wire::encode_little_endian(text.size(), length_size) + text;
}

/// Why the format cannot hold the tensor, or nothing.
std::string objection_to(const Parameter& tensor, ExtractFormat format) {
  const std::string type = printing::data_type_text(tensor.data_type);
  if (bit_width(tensor.data_type) == 0) return fmt::format("{} elements have no fixed width", type);
  if (format == ExtractFormat::bin) return {};

  const bool is_npy = format == ExtractFormat::npy;
  const schema::ForeignNames names = schema::foreign_names_of(tensor.data_type);
  const bool is_packed = !is_npy && goes_as_bytes(tensor.data_type);
  if (!is_packed && (is_npy ? names.numpy : names.safetensors).empty()) {
    return fmt::format("{} has no {} type, but .bin takes any", is_npy ? ".npy" : "safetensors",
                       type);
  }
  if (is_npy) return tensor.dims.size() > most_npy_dims ? "NumPy allows only 64 dimensions" : "";
  if (!is_packed && !fills_whole_bytes(tensor)) {
    return fmt::format("safetensors needs {} elements to fill whole bytes", type);
  }
  if (!is_utf8(tensor.name)) return "safetensors needs a name in UTF-8";
  return tensor.name == "__metadata__" ? "safetensors reserves this name" : "";
}

/// The whole file, for tensors that the format can hold. They may be reordered.
Result<write::Plan> plan_file(std::span<Chosen> tensors, ExtractFormat format) {
  write::Plan plan;
  if (format == ExtractFormat::npy) plan.add_text(npy_header(tensors.front()));
  if (format == ExtractFormat::safetensors) {
    // The format allows no gaps, so this order is what aligns every tensor.
    std::ranges::stable_sort(tensors, std::greater(),
                             [](const Parameter& tensor) { return bit_width(tensor.data_type); });
    ONNXMAP_TRY_SET(const std::string header, safetensors_header(tensors));
    plan.add_text(header);
  }
  for (const Parameter& tensor : tensors) {
    ONNXMAP_TRY(add_elements(plan, tensor));
  }
  return plan;
}

Result<ExtractFormat> format_for(const std::filesystem::path& output) {
  if (output.extension() == ".safetensors") return ExtractFormat::safetensors;
  if (output.extension() == ".npy") return ExtractFormat::npy;
  if (output.extension() == ".bin") return ExtractFormat::bin;
  return Error(ErrorCode::invalid_argument, "the name must end in .safetensors, .npy or .bin",
               {platform::path_text(output)});
}

std::vector<Chosen> chosen_weights(const detail::Weights& weights,
                                   const extraction::Choice& takes) {
  std::vector<Chosen> chosen;
  for (const detail::Weight& weight : weights) {
    if (takes && !takes(weight.name(), weight.parts.front())) continue;
    const bool needs_site = weight.has_namesake && is_utf8(weight.site);
    chosen.push_back({detail::as_parameter(weight), needs_site ? weight.site : ""});
  }
  return chosen;
}

/// A module's `state_dict` has a tied tensor under each of its names, and none of the constants.
std::vector<Chosen> chosen_parameters(const View& root, const detail::Weights& weights,
                                      const extraction::Choice& takes, bool wants_one) {
  std::unordered_map<View, std::string_view> sites;
  for (const detail::Weight& weight : weights) {
    if (weight.has_namesake && is_utf8(weight.site))
      sites.emplace(weight.parts.front(), weight.site);
  }
  std::vector<Chosen> chosen;
  for (Parameter& parameter : detail::find_parameters(root, weights).all) {
    if (parameter.kind == ParameterKind::constant) continue;
    std::vector<std::string> names = std::exchange(parameter.other_names, {});
    names.insert(names.begin(), parameter.name);
    parameter.copies.clear();
    for (std::string& name : names) {
      if (takes && !takes(name, parameter.tensors.front())) continue;
      chosen.push_back({parameter, std::string(sites[parameter.tensors.front()])});
      chosen.back().name = std::move(name);
      if (wants_one) break;
    }
  }
  return chosen;
}

std::vector<Chosen> choose(const View& root, ExtractFormat format, const ExtractOptions& options,
                           extraction::Choice takes) {
  extraction::TensorFilter filter(options.match);
  if (!options.match.empty()) takes = std::bind_front(&extraction::TensorFilter::takes, &filter);
  const bool wants_one = format != ExtractFormat::safetensors;
  const detail::Weights weights = detail::find_weights(root);
  if (options.parameters) return chosen_parameters(root, weights, takes, wants_one);
  if (!wants_one) filter.take_by_parameter(root);
  std::vector<Chosen> chosen = chosen_weights(weights, takes);
  // A file without names could not show that it has something else than what was asked for.
  const bool asks_for_a_parameter = chosen.empty() && !options.match.empty();
  return asks_for_a_parameter ? chosen_parameters(root, weights, takes, wants_one) : chosen;
}

Result<std::vector<Chosen>> tensors_to_write(const Document& document, ExtractFormat format,
                                             const ExtractOptions& options,
                                             const extraction::Choice& takes) {
  std::vector<Chosen> kept;
  std::set<std::string> names;
  for (Chosen& tensor : choose(document.view(), format, options, takes)) {
    std::string objection = objection_to(tensor, format);
    if (objection.empty() && !names.emplace(tensor.name).second) {
      objection = "its name is the field path of another tensor";
    }
    if (objection.empty()) {
      kept.push_back(std::move(tensor));
      continue;
    }
    const Error error = detail::error_at(
        tensor.tensors.front(), ErrorCode::unsupported,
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
    return Error(
        ErrorCode::unsupported,
        detail::concat("no tensor to extract was ", takes || !options.match.empty()
                                                        ? "chosen; check the names asked for"
                                                        : "found"),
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
  return extraction::extract_chosen(document, output, options, {});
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

  ONNXMAP_TRY_SET(std::vector<Chosen> tensors, tensors_to_write(document, format, options, takes));
  ONNXMAP_TRY(
      extraction::require_dense_limit(std::vector<Parameter>(tensors.begin(), tensors.end())));
  ONNXMAP_TRY_SET(const write::Plan plan, plan_file(tensors, format));
  return write::publish(
      {.main = {output, &plan}, .progress = options.progress, .on_warning = options.on_warning},
      document);
}

}  // namespace onnxmap
