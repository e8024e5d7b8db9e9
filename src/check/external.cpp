#include <string>
#include <string_view>

#include "check/rules.hpp"
#include "io/location.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "tensor/place.hpp"
#include "views/errors.hpp"
#include "weights/weights.hpp"

namespace onnxmap::checking {

namespace {

bool is_known_key(std::string_view key) noexcept {
  return key == "location" || key == "offset" || key == "length" || key == "checksum" ||
         key.starts_with("prepacked_");
}

/// By its text alone, whatever the links on the way.
void check_spelling(Context& context, const TensorView& tensor, std::string_view location) {
  const Result<std::string> path = io::path_below_folder(location);
  const auto report = [&](Severity severity, std::string_view fault) {
    context.report.add(severity, FindingCode::forbidden_location, {tensor},
                       concat("data file ", quote(location), ": ", fault));
  };
  if (!path) return report(Severity::error, path.error().reason());
  if (location.ends_with('/') || location.ends_with("/.")) {
    return report(Severity::error, "the location names a folder");
  }
  if (location.find('\\') != std::string_view::npos) {
    report(Severity::warning, "other readers take a backslash for a separator only on Windows");
  }
}

/// It maps nothing, so no limit on mappings is taken for a fault of the model.
const Result<detail::FoundFile>& look_for(Context& context, const View& user,
                                          std::string_view location) {
  const auto known = context.data_files.find(location);
  if (known != context.data_files.end()) return known->second;
  return context.data_files.emplace(location, find_data_file(detail::input_of(user), location))
      .first->second;
}

void check_file_opens(Context& context, const View& user, std::string_view what,
                      std::string_view location) {
  const Result<detail::FoundFile>& file = look_for(context, user, location);
  if (file) return;
  const std::string reason = concat(what, " file ", quote(location), ": ", file.error().reason());
  context.report.fail(detail::error_at(user, file.error().code(), reason));
}

void check_entries(Context& context, const TensorView& tensor) {
  StringStringEntryView location;
  for (const StringStringEntryView entry : tensor.external_data()) {
    if (entry.key() == "location") {
      // Some reader may take the one that this replaces.
      if (location.exists() && context.options.data_files) {
        check_file_opens(context, location, "data", location.value());
      }
      location = entry;
    }
    if (is_known_key(entry.key())) continue;
    context.report.warning(
        FindingCode::bad_external_data, {entry, "key"},
        concat("the key ", quote(entry.key()), " is unknown, and ONNX Runtime refuses it"));
  }
}

}  // namespace

bool check_external_data(Context& context, const TensorView& tensor) {
  check_entries(context, tensor);
  const Result<ExternalData> data = tensor.external();
  if (!context.report.passes(data)) return false;
  const Result<std::uint64_t> size = tensor.byte_size();
  if (!context.report.passes(size)) return false;

  // Readers differ on a stated length of zero, so it counts as stated.
  const std::string_view length = detail::entries_of(tensor).length.value_or("");
  const bool says_zero = !length.empty() && length.find_first_not_of('0') == std::string_view::npos;
  if (const std::uint64_t stated = says_zero ? 0 : data->length; stated != *size) {
    return context.report.fail(
        detail::size_error(tensor, "the external length", stated, *size, "bytes"));
  }
  if (context.options.data_files) {
    const Result<detail::FoundFile>& file = look_for(context, tensor, data->location);
    const Result<void> held = file ? detail::require_held(tensor, *data, *file)
                                   : detail::read_error(tensor, file.error());
    if (!context.report.passes(held)) return false;
  }
  check_spelling(context, tensor, data->location);
  return context.options.data_files;
}

void check_engine_file(Context& context, const NodeView& node) {
  if (!context.options.data_files) return;
  if (const auto location = detail::engine_file_of(node)) {
    check_file_opens(context, node, "engine", *location);
  }
}

}  // namespace onnxmap::checking
