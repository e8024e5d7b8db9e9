#include "write/repacker.hpp"

#include <bit>
#include <functional>
#include <list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "platform/path.hpp"
#include "write/changes.hpp"
#include "write/edits.hpp"
#include "write/external_layout.hpp"
#include "write/layouts.hpp"
#include "write/output.hpp"
#include "write/padding.hpp"
#include "write/publication.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace fs = std::filesystem;

namespace {

Result<void> require_sensible(const RepackOptions& options) {
  const auto refuse = [](const char* reason) { return Error(ErrorCode::invalid_argument, reason); };
  const bool is_external = options.layout == DataLayout::external;
  if (options.align && !is_external && options.layout != DataLayout::in_model) {
    return refuse("an alignment needs the external or inline layout");
  }
  const std::uint64_t alignment = options.align.value_or(1);
  if (!std::has_single_bit(alignment) || alignment > largest_alignment) {
    return refuse("the alignment must be a power of two, up to 2097152");
  }
  if (is_external && options.data_file.empty()) {
    return refuse("the external layout needs the name of a data file");
  }
  if (!is_external && !options.data_file.empty()) {
    return refuse("the name of a data file needs the external layout");
  }
  ONNXMAP_TRY(require_in_its_folder(options.data_file));
  for (const auto& [key, value] : options.metadata) {
    if (key.empty()) return refuse("a metadata key is empty");
  }
  for (const auto& [symbol, size] : options.dims) {
    if (size < 0) return refuse("a dimension cannot be negative");
  }
  if (options.max_data_size && (!is_external || *options.max_data_size == 0)) {
    return refuse("a data file's size must be above zero, and needs the external layout");
  }
  if (!options.relocate.empty() && options.layout != DataLayout::keep) {
    return refuse("relocating leaves data where it is, so it goes with no other layout");
  }
  for (const auto& [before, after] : options.relocate) {
    if (after.empty() || !require_in_its_folder(platform::path_from(after))) {
      return refuse("a new location must be relative to the output's folder, without '..'");
    }
  }
  return {};
}

/// Plans one output, and then writes it. What it is given must outlive it.
class Repacker {
 public:
  Repacker(const Model& model, const Document& source, const fs::path& output,
           const RepackOptions& options)
      : model_(model), source_(source), output_(output), options_(options), edits_(model) {}

  Result<void> plan(const Supplies& supplies) {
    const DataLayout layout = options_.layout;
    set_metadata(model_, edits_, options_);
    ONNXMAP_TRY(set_dims(model_, edits_, options_));
    ONNXMAP_TRY(set_plain_values(supplies, edits_));
    ONNXMAP_TRY(require_no_new_contradiction(model_, source_, options_.dims));
    const bool moves_data = layout == DataLayout::external || layout == DataLayout::in_model;
    const bool needs_data = moves_data || layout == DataLayout::skeleton;
    ONNXMAP_TRY_SET(placements_,
                    survey_tensors(model_, supplies,
                                   {.decodes = moves_data || options_.deduplicate,
                                    .allows_missing_data = !needs_data && !options_.deduplicate}));
    if (options_.deduplicate && layout != DataLayout::external) {
      ONNXMAP_TRY(merge_equal_initializers(model_, placements_, edits_));
    }
    if (layout != DataLayout::without_weights) engines_ = engine_files_of(model_.view());
    ONNXMAP_TRY(require_files_resolve(source_, engines_, output_));
    return lay_out();
  }

  Result<void> write() {
    ONNXMAP_TRY_SET(const Plan structure, structure_with_suffix(""));
    ONNXMAP_TRY(require_readable_size(structure.size()));
    Publication publication{
        .main = {output_, &structure},
        .main_with_suffix = [&](std::string_view suffix) { return structure_with_suffix(suffix); },
        .precondition = require_kept_data_,
        .overwrite = options_.overwrite ? Overwrite::yes : Overwrite::no,
        .progress = options_.progress,
        .weights = options_.weights ? &*options_.weights : nullptr,
        .on_warning = options_.on_warning};
    std::vector<fs::path> data_paths;
    for (const Plan& file : external_.files()) {
      const std::string name = numbered_name(first_data_file(), publication.data_files.size());
      data_paths.push_back(output_.parent_path() / platform::path_from(name));
      publication.data_files.push_back({data_paths.back(), &file});
    }
    ONNXMAP_TRY(require_spared(engines_, output_, data_paths));
    return publish(publication, source_);
  }

 private:
  Result<void> lay_out() {
    switch (options_.layout) {
      case DataLayout::keep: return keep_data_where_it_is();
      case DataLayout::external: return plan_data_files();
      case DataLayout::in_model:
        lay_out_in_model(placements_, edits_, options_.align.value_or(default_inline_alignment));
        break;
      case DataLayout::skeleton: {
        ONNXMAP_TRY_SET(const auto skeleton,
                        lay_out_skeleton(placements_, source_, edits_, output_));
        require_kept_data_ = skeleton.require_unchanged;
        break;
      }
      case DataLayout::without_weights: return leave_weights_out();
    }
    return {};
  }

  Result<void> leave_weights_out() {
    const fs::path original = detail::input_of(source_).origin().path();
    if (!options_.overwrite && !original.empty() && is_same_file(output_, original)) {
      return Error(ErrorCode::unsupported,
                   "this is the source, which would lose its weights; choose another name, or ask "
                   "to overwrite it (--overwrite)",
                   {platform::path_text(output_)});
    }
    lay_out_without_weights(placements_, edits_, "");
    return {};
  }

  Result<void> keep_data_where_it_is() {
    ONNXMAP_TRY_SET(KeptFiles files, files_to_keep(placements_, source_, options_.relocate));
    const auto resolve = [this, files]() -> Result<void> {
      ONNXMAP_TRY(require_own_data_beside(source_, output_));
      return require_files_resolve(source_, files, output_);
    };
    if (const Result<void> resolved = resolve()) {
      require_kept_data_ = resolve;
    } else if (detail::is_part_of(model_.view(), source_) || !options_.relocate.empty()) {
      return resolved;
    } else {
      files.clear();
    }
    lay_out_kept(placements_, source_, files, edits_);
    return {};
  }

  Result<void> plan_data_files() {
    ONNXMAP_TRY(require_usable_location(first_data_file()));
    ONNXMAP_TRY_SET(
        external_,
        ExternalLayout::of(placements_, {options_.align.value_or(default_external_alignment),
                                         options_.max_data_size, options_.deduplicate}));
    for (const Placement* each : external_.oversized()) {
      warn(options_, detail::concat("tensor ", detail::quote(as_tensor(each->tensor).name()),
                                    " has ", each->data.size,
                                    " bytes, which is more than a data file may, "
                                    "so it has a file of its own"));
    }
    return {};
  }

  std::string first_data_file() const {
    return platform::location_text(options_.data_file.lexically_normal());
  }

  /// `suffix` goes on the name of each data file.
  Result<Plan> structure_with_suffix(std::string_view suffix) {
    if (options_.layout != DataLayout::external) return splice(edits_, model_.view());
    Edits& edits = edits_by_suffix_.emplace_back(edits_);
    external_.apply(edits, first_data_file(), suffix);
    return splice(edits, model_.view());
  }

  Result<void> require_readable_size(std::uint64_t size) const {
    const bool was_too_large =
        options_.layout == DataLayout::keep && source_.size() > detail::largest_protobuf;
    if (size <= detail::largest_protobuf || was_too_large || options_.force) return {};
    return Error(ErrorCode::limit_exceeded,
                 detail::concat("the model would take ", size,
                                " bytes, and other readers cannot open one of 2 GiB or more; use "
                                "the external layout, or force it (--force)"),
                 {platform::path_text(output_)});
  }

  const Model& model_;
  const Document& source_;
  const fs::path& output_;
  const RepackOptions& options_;

  Edits edits_;
  std::list<Edits> edits_by_suffix_;  ///< Plans borrow from them.
  std::vector<Placement> placements_;
  ExternalLayout external_;
  KeptFiles engines_;
  /// Fails if a file that the output points into has changed.
  std::function<Result<void>()> require_kept_data_;
};

}  // namespace

Result<void> write_model(const Model& structure, Supplies supplies, const Document& source,
                         const fs::path& output, RepackOptions options, const Model* cut_from) {
  if (options.max_data_size) {
    if (options.layout == DataLayout::keep) options.layout = DataLayout::external;
    if (options.layout == DataLayout::external && options.data_file.empty()) {
      options.data_file = output.filename() += platform::path_from("_data");
    }
  }
  ONNXMAP_TRY(require_local(output));
  ONNXMAP_TRY(require_sensible(options));
  for (auto& [before, after] : options.relocate) {
    after = platform::location_text(platform::path_from(after));
    ONNXMAP_TRY(require_usable_location(after));
  }
  ONNXMAP_TRY(require_sound(structure));
  ONNXMAP_TRY(swap_weights(structure, cut_from, supplies, options));
  Repacker repacker(structure, source, output, options);
  ONNXMAP_TRY(repacker.plan(supplies));
  return repacker.write();
}

}  // namespace onnxmap::write

namespace onnxmap {

Result<void> repack(const Model& model, const std::filesystem::path& output,
                    const RepackOptions& options) {
  const platform::CheckedRead reading;
  return write::write_model(model, {}, model, output, options);
}

}  // namespace onnxmap
