#include "tensor/data_files.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "io/confined.hpp"

namespace onnxmap::detail {

namespace {

/// What no file system and no resolver is asked about.
Result<void> screen_location(std::string_view location) {
  if (location.find('\0') != std::string_view::npos) {
    return Error(ErrorCode::forbidden_location, "the location holds a NUL character");
  }
  if (location.starts_with("*/_ORT_") && location.ends_with("MEM_ADDR_/*")) {
    return Error(ErrorCode::forbidden_location,
                 "the location is ONNX Runtime's tag for an address in another process's memory");
  }
  return {};
}

/// One source's data files. Ordered maps, since a model chooses the keys.
class DataFileStore {
 public:
  Result<const DataFile*> get(const Source& source, std::string_view location) const {
    const std::scoped_lock lock(mutex_);
    const auto known = by_location_.find(location);
    if (known != by_location_.end()) return known->second.get();

    if (const Result<void> sound = screen_location(location); !sound) return sound.error();
    const Resolver& resolver = source.options().external.resolver;
    const Result<Shared> file = resolver ? resolve(resolver, location) : open(source, location);
    if (!file) return file.error();
    return by_location_.emplace(location, *file).first->second.get();
  }

 private:
  using Shared = std::shared_ptr<const DataFile>;

  static Result<Shared> resolve(const Resolver& resolver, std::string_view location) {
    Result<Memory> memory = resolver(location);
    if (!memory) return memory.error();
    const auto file = std::make_shared<DataFile>();
    file->region = io::Region(*std::move(memory));
    return Shared(file);
  }

  Result<Shared> open(const Source& source, std::string_view location) const {
    const OpenOptions& options = source.options();
    if (!confinement_) {
      if (source.origin().absolute_path.empty() && options.external.base_folder.empty()) {
        return Error(
            ErrorCode::not_found,
            "the model was not opened by path, so it needs a base folder for its data files");
      }
      Result<io::Confinement> made =
          io::Confinement::around(source.origin().absolute_path, options.external);
      if (!made) return made.error();
      confinement_ = *std::move(made);
    }
    Result<io::ConfinedFile> opened = confinement_->open(location);
    if (!opened) return opened.error();

    const io::FileStatus status = opened->status;
    Shared& same_file = by_identity_[{status.device, status.inode, status.size}];
    if (same_file) return same_file;

    const auto file = std::make_shared<DataFile>();
    if (options.loading == Loading::map && status.size != 0) {
      Result<io::MappingTicket> ticket = io::MappingTicket::take(options.limits.max_mappings);
      if (!ticket) return ticket.error();
      file->ticket = *std::move(ticket);
    }
    Result<io::Region> region =
        io::Region::load(opened->file.descriptor(), 0, status.size, options.loading);
    if (!region) return region.error();
    file->region = *std::move(region);
    file->path = std::move(opened->path);
    same_file = file;
    return same_file;
  }

  mutable std::mutex mutex_;
  mutable std::optional<io::Confinement> confinement_;
  mutable std::map<std::string, Shared, std::less<>> by_location_;
  mutable std::map<std::array<std::uint64_t, 3>, Shared> by_identity_;
};

}  // namespace

Result<const DataFile*> data_file(const Source& source, std::string_view location) {
  if (source.excerpts() != nullptr) return data_file(source.excerpts()->keeper(), location);
  const auto* store = source.memo().find_or_build<DataFileStore>({source.root(), Topic::data_files},
                                                                 [] { return DataFileStore(); });
  if (store == nullptr) return Error(ErrorCode::out_of_memory, "memory ran out");
  return store->get(source, location);
}

}  // namespace onnxmap::detail
