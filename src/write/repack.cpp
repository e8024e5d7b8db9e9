#include "onnxmap/repack.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <string_view>

#include "base/text.hpp"
#include "views/access.hpp"
#include "write/edits.hpp"
#include "write/layouts.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/padding.hpp"
#include "write/splice.hpp"

namespace onnxmap {

namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t default_external_alignment = 4096;
constexpr std::uint64_t default_inline_alignment = 64;
constexpr std::uint64_t largest_protobuf = std::numeric_limits<std::int32_t>::max();

Result<void> require_sensible(const RepackOptions& options) {
  const auto refuse = [](const char* reason) { return Error(ErrorCode::invalid_argument, reason); };
  const bool is_external = options.layout == DataLayout::external;
  if (options.align && !is_external && options.layout != DataLayout::in_model) {
    return refuse("an alignment needs the external or inline layout");
  }
  const std::uint64_t alignment = options.align.value_or(1);
  if (!std::has_single_bit(alignment) || alignment > write::largest_alignment) {
    return refuse("the alignment must be a power of two, up to 2097152");
  }
  if (is_external == options.data_file.empty()) {
    return refuse("the external layout needs the name of a data file, and no other takes one");
  }
  // `onnx` refuses two dots anywhere in a location.
  if (options.data_file.is_absolute() ||
      options.data_file.native().find("..") != std::string::npos) {
    return refuse("the data file's name must be relative to the output's folder, without '..'");
  }
  for (const auto& [key, value] : options.metadata) {
    if (key.empty()) return refuse("a metadata key is empty");
  }
  return {};
}

void set_metadata(const Model& model, write::Edits& edits, const RepackOptions& options) {
  std::map<std::string_view, std::string_view> latest;
  for (const auto& [key, value] : options.metadata) latest[key] = value;
  for (const auto& given : options.metadata) {
    const auto wanted = latest.extract(given.first);
    if (wanted.empty()) continue;
    bool found = false;
    for (const StringStringEntryView entry : model.metadata_props()) {
      if (entry.key() != wanted.key()) continue;
      if (std::exchange(found, true)) {
        edits.drop(entry);
      } else if (entry.value() != wanted.mapped()) {
        edits.set_text(entry, "value", wanted.mapped());
      }
    }
    if (!found) edits.add_entry(model.view(), "metadata_props", wanted.key(), wanted.mapped());
  }
}

/// The data file is put in place first, so nothing that is read until the model follows may be it.
Result<void> require_free(const Model& model, const fs::path& output, const fs::path& data_file) {
  const auto refuse = [&](const char* reason) {
    return Error(ErrorCode::unsupported, reason, {data_file.string()});
  };
  if (write::is_same_file(data_file, output)) {
    return Error(ErrorCode::invalid_argument, "the model and its data file need different names");
  }
  if (write::is_same_file(data_file, detail::Access::source(model).origin().absolute_path)) {
    return refuse("this is the source model, so it cannot be overwritten; choose another name");
  }
  const Result<fs::path> folder = write::real_folder_of(output);
  const Result<fs::path> data_folder = write::real_folder_of(data_file);
  if (!folder || !data_folder) return (folder ? data_folder : folder).error();
  if (std::ranges::mismatch(*folder, *data_folder).in1 != folder->end()) {
    return refuse("a link takes this outside the output's folder, where readers would refuse it");
  }
  const Result<Document> replaced = Document::open(
      output, MessageType::model,
      {.verify = Verify::lazy, .release_pages = true, .limits = {.max_nesting = 1000}});
  if (replaced && write::any_leads_to(write::locations_in(replaced->view()), *folder, data_file)) {
    return refuse(
        "the model being replaced keeps data in this file, so it cannot be overwritten; choose "
        "another name, or remove that model first if it is not the source");
  }
  return {};
}

/// Gives the content of the data file, which is empty where the layout needs none.
Result<write::Plan> lay_out(const Model& model, write::Edits& edits, const fs::path& output,
                            const RepackOptions& options) {
  Result<void> done;
  switch (options.layout) {
    case DataLayout::external:
      return write::lay_out_external(model, edits, options.data_file.lexically_normal().native(),
                                     options.align.value_or(default_external_alignment));
    case DataLayout::keep: done = write::require_locations_resolve(model, output); break;
    case DataLayout::in_model:
      done =
          write::lay_out_in_model(model, edits, options.align.value_or(default_inline_alignment));
      break;
    case DataLayout::skeleton:
      if (const auto folder = write::lay_out_skeleton(model, edits, output); !folder) {
        done = folder.error();
      }
      break;
  }
  if (!done) return done.error();
  return write::Plan();
}

}  // namespace

Result<void> repack(const Model& model, const fs::path& output, const RepackOptions& options) {
  if (Result<void> sensible = require_sensible(options); !sensible) return sensible;
  if (Result<void> sound = write::require_sound(model); !sound) return sound;

  write::Edits edits(model);
  const Result<write::Plan> data = lay_out(model, edits, output, options);
  if (!data) return data.error();
  set_metadata(model, edits, options);
  const Result<write::Plan> structure = write::splice(edits, model.view());
  if (!structure) return structure.error();

  const bool was_too_large =
      options.layout == DataLayout::keep && model.bytes().size() > largest_protobuf;
  if (structure->size() > largest_protobuf && !was_too_large && !options.force) {
    return Error(ErrorCode::limit_exceeded,
                 detail::concat("the model would take ", structure->size(),
                                " bytes, and other readers cannot open one of 2 GiB or more; use "
                                "the external layout, or force it"),
                 {output.string()});
  }

  std::vector<write::PlannedFile> files;
  if (data->size() != 0) {
    const fs::path data_file = output.parent_path() / options.data_file;
    if (Result<void> free = require_free(model, output, data_file); !free) return free;
    files.push_back({data_file, &*data});
  }
  files.push_back({output, &*structure});
  return write::save_files(files, model, options.progress);
}

Result<Skeleton> make_skeleton(const Model& model) {
  if (const Result<void> sound = write::require_sound(model); !sound) return sound.error();
  write::Edits edits(model);
  Result<fs::path> folder = write::lay_out_skeleton(model, edits, std::nullopt);
  if (!folder) return folder.error();
  const Result<write::Plan> plan = write::splice(edits, model.view());
  if (!plan) return plan.error();

  Skeleton skeleton{std::vector<std::byte>(plan->size()), *std::move(folder)};
  const Result<void> written = write::write_to(std::span(skeleton.bytes), *plan, model, {});
  if (!written) return written.error();
  return skeleton;
}

}  // namespace onnxmap
