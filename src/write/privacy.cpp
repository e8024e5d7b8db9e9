#include "write/privacy.hpp"

#include <cstdint>
#include <filesystem>
#include <set>
#include <string_view>
#include <utility>

#include "base/error_kinds.hpp"
#include "open/attachments.hpp"
#include "platform/path.hpp"

namespace onnxmap::write {

std::vector<platform::FileStatus> statuses_of(const Document& source) {
  return statuses_of(source, locations_in(source.view()));
}

std::vector<platform::FileStatus> statuses_of(const Document& source, const Locations& locations) {
  std::vector<platform::FileStatus> statuses;
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
  const auto add = [&](const platform::FileStatus& status) {
    if (seen.emplace(status.mode, status.group).second) statuses.push_back(status);
  };
  const detail::OpenInput& input = detail::input_of(source);
  if (const auto& file = input.origin().file) add(file->status());
  if (const auto* earlier = input.kept().find<std::vector<platform::FileStatus>>(
          detail::key_for(detail::Attachment::made_from))) {
    for (const platform::FileStatus& status : *earlier) add(status);
  }
  const std::filesystem::path folder = data_folder_of(source);
  if (folder.empty()) return statuses;
  for (const std::string_view location : locations) {
    if (!platform::hazard_in(location).empty()) continue;
    if (const auto status = platform::status_at(folder / platform::path_from(location)))
      add(*status);
  }
  return statuses;
}

Result<void> note_made_from(const Document& made, std::vector<platform::FileStatus> statuses) {
  const auto* noted = detail::input_of(made).kept().find_or_build<decltype(statuses)>(
      detail::key_for(detail::Attachment::made_from), [&] { return std::move(statuses); });
  if (noted == nullptr) return detail::no_memory_left();
  return {};
}

}  // namespace onnxmap::write
