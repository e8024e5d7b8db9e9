#include "open/input.hpp"

#include <mutex>

#include "base/text.hpp"
#include "base/try.hpp"
#include "open/data_files.hpp"
#include "views/left_out.hpp"

namespace onnxmap::detail {

std::shared_ptr<Source> OpenInput::source_for(std::unique_ptr<const OpenInput> input,
                                              MessageType root) {
  const Bytes bytes = input->region().bytes();
  Source::Facts facts{.name = input->origin().given_path,
                      .input_size = input->content().size(),
                      .limits = input->options().limits,
                      .holds = input->holds(),
                      .follows_walks = input->options().release_pages};
  return std::make_shared<Source>(bytes, root, std::move(facts), std::move(input));
}

Result<void> OpenInput::read(const DataFile* file, std::uint64_t offset,
                             std::span<std::byte> into) const {
  return (file != nullptr ? file->content : content_).read(offset, into);
}

Result<DataFileFacts> OpenInput::find(std::string_view location) const {
  ONNXMAP_TRY_SET(const DataFile* file, data_file(*this, location));
  return file->content.region().unless_changed(
      [&] { return Result<DataFileFacts>(facts_of(*file)); });
}

std::unique_ptr<const Payloads> OpenInput::for_memory(Memory memory) const {
  return std::make_unique<OpenInput>(io::Content(io::Region(std::move(memory))), Origin(),
                                     OpenOptions());
}

bool OpenInput::stay_unchanged_through(const std::function<void()>& read) const {
  const auto run = [&] {
    read();
    return Result<void>();
  };
  return region_.unless_changed(run).has_value();
}

void OpenInput::note_skipping(bool is_skipping) const noexcept {
  is_skipping ? region_.begin(io::Pattern::skipping) : region_.end(io::Pattern::skipping);
}

void OpenInput::run_alone(const std::function<void()>& work) const {
  const std::scoped_lock lock(costly_work_);
  work();
}

OriginalHead original_head(const Source& source, const wire::Record& record) {
  const std::string* bytes = input_of(source).original_head_at(source.position_of(record.begin));
  if (bytes == nullptr) return {std::string(as_text({record.begin, record.body})), record.value};
  return {*bytes, range_of(source, record.bytes()).length - bytes->size()};
}

}  // namespace onnxmap::detail
