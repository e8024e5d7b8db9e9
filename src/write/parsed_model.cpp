#include "write/parsed_model.hpp"

#include <list>
#include <map>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "platform/path.hpp"
#include "write/edits.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/padding.hpp"
#include "write/placement.hpp"
#include "write/publication.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

/// The tensors that other readers would find in a data file, and do not need in the model.
Result<std::unordered_set<View>> free_to_move(const Model& structure,
                                              std::span<const HeldData> data) {
  Supplies supplies;
  for (const HeldData& each : data) {
    if (each.location.empty() || !as_tensor(each.tensor).byte_size()) continue;
    supplies.emplace(each.tensor, each.producer);
  }
  std::unordered_set<View> tensors;
  if (supplies.empty()) return tensors;
  ONNXMAP_TRY_SET(const auto placements,
                  survey_tensors(structure, supplies, {.allows_missing_data = true}));
  for (const Placement& placement : placements) {
    if (placement.may_be_external) tensors.insert(placement.tensor);
  }
  return tensors;
}

Result<std::string> tidy_location(std::string_view given) {
  const std::filesystem::path path = platform::path_from(given);
  ONNXMAP_TRY(require_in_its_folder(path));
  std::string location = platform::location_text(path.lexically_normal());
  ONNXMAP_TRY(require_usable_location(location));
  return location;
}

/// What it is given must outlive it.
class ParsedWriter {
 public:
  ParsedWriter(const Model& structure, const ParsedOutput& output)
      : structure_(structure), output_(output), edits_(structure) {}

  Result<void> lay_out(std::span<const HeldData> data) {
    ONNXMAP_TRY_SET(const auto movable, free_to_move(structure_, data));
    for (const HeldData& each : data) {
      const TensorData content{View(), each.size, &each.producer};
      if (!each.location.empty() && (each.must_move || movable.contains(each.tensor))) {
        ONNXMAP_TRY_SET(const std::string location, tidy_location(each.location));
        move_out(each.tensor, content, location);
      } else if (const FieldSpec* field = schema::field_numbered(MessageType::tensor, each.field)) {
        edits_.add(each.tensor, *field, content);
        edits_.align_unseen(each.tensor, default_inline_alignment);
      }
    }
    return {};
  }

  Result<void> write() {
    ONNXMAP_TRY_SET(const Plan main, model_with_suffix(""));
    std::vector<PlannedFile> data_files;
    data_files.reserve(files_.size());
    for (const auto& [location, file] : files_) {
      data_files.push_back({output_.path.parent_path() / platform::path_from(location), &file});
    }
    ONNXMAP_TRY(require_kept_files_spared(data_files));
    if (output_.sink || output_.to_text) return write_one_by_one(main, data_files);
    return publish(
        {.main = {output_.path, &main},
         .data_files = data_files,
         .main_with_suffix = [&](std::string_view suffix) { return model_with_suffix(suffix); },
         .progress = output_.progress},
        structure_);
  }

 private:
  struct Moved {
    View tensor;
    FileRange range;
  };

  void move_out(const View& tensor, const TensorData& content, const std::string& location) {
    auto& [lasting_location, file] = *files_.try_emplace(location).first;
    const bool is_small = content.size < default_external_alignment;
    file.add_zeros(
        gap_to(is_small ? default_inline_alignment : default_external_alignment, file.size()));
    moved_.push_back({tensor, {lasting_location, file.size(), content.size}});
    file.add_data(content);
  }

  /// `suffix` goes on the name of each data file.
  Result<Plan> model_with_suffix(std::string_view suffix) {
    Edits& edits = edits_by_suffix_.emplace_back(edits_);
    for (const auto& [tensor, range] : moved_) {
      const std::string location = detail::concat(range.path, suffix);
      store_external(edits, as_tensor(tensor), {location, range.offset, range.length});
    }
    ONNXMAP_TRY_SET(Plan plan, splice(edits, structure_.view()));
    if (plan.size() > detail::largest_protobuf) {
      return Error(ErrorCode::limit_exceeded,
                   detail::concat("the model would take ", plan.size(),
                                  " bytes without what goes into a data file, and other readers "
                                  "cannot open one of 2 GiB or more"),
                   {platform::path_text(output_.path)});
    }
    if (!output_.to_text) return plan;
    ONNXMAP_TRY_SET(const std::vector<std::byte> serialized, serialize(edits));
    Plan text;
    text.add_text(output_.to_text(serialized));
    return text;
  }

  Result<void> require_kept_files_spared(std::span<const PlannedFile> data_files) const {
    KeptFiles kept;
    for (const std::string_view location : locations_in(structure_.view())) {
      kept.try_emplace(location, KeptFile{location});
    }
    if (kept.empty() || output_.path.empty()) return {};
    std::vector<std::filesystem::path> written{output_.path};
    for (const PlannedFile& file : data_files) written.push_back(file.path);
    return require_spared(kept, output_.path, written);
  }

  /// A file that the caller has opened, or one of text, cannot say which data files are its own.
  Result<void> write_one_by_one(const Plan& main, std::span<const PlannedFile> data_files) const {
    std::uint64_t before = 0;
    std::uint64_t total = main.size();
    for (const PlannedFile& file : data_files) total += file.plan->size();
    const Progress overall = [&](std::uint64_t done, std::uint64_t /*size*/) {
      if (output_.progress) output_.progress(before + done, total);
    };
    for (const PlannedFile& file : data_files) {
      if (is_same_file(file.path, output_.path)) {
        return Error(ErrorCode::invalid_argument,
                     "the model and its data file need different names");
      }
      ONNXMAP_TRY(publish({.main = file, .progress = overall}, structure_));
      before += file.plan->size();
    }
    if (output_.sink) return write_to(output_.sink, main, structure_, overall);
    return publish({.main = {output_.path, &main}, .progress = overall}, structure_);
  }

  const Model& structure_;
  const ParsedOutput& output_;

  Edits edits_;
  std::list<Edits> edits_by_suffix_;   ///< Plans borrow from them.
  std::map<std::string, Plan> files_;  ///< By location.
  std::vector<Moved> moved_;
};

}  // namespace

Result<void> save_parsed(const Model& structure, std::span<const HeldData> data,
                         const ParsedOutput& output) {
  if (!output.sink) ONNXMAP_TRY(require_local(output.path));
  ParsedWriter writer(structure, output);
  ONNXMAP_TRY(writer.lay_out(data));
  return writer.write();
}

}  // namespace onnxmap::write
