#include "write/output.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "io/pending_file.hpp"
#include "views/access.hpp"
#include "write/locations.hpp"

namespace onnxmap::write {

namespace {

Result<void> require_no_damage(const Document& document) {
  if (std::optional<Error> damage = document.damage()) return *std::move(damage);
  return {};
}

}  // namespace

Result<void> require_sound(const Document& document) {
  if (detail::Access::source(document).options().verify == Verify::lazy) {
    if (Result<void> sound = document.verify(); !sound) return sound;
  }
  return require_no_damage(document);
}

Result<void> write_to(const Sink& sink, const Plan& plan, const Document& source,
                      const Progress& progress) {
  std::uint64_t done = 0;
  const Result<void> written = plan.write([&](Bytes bytes) {
    Result<void> taken = sink(bytes);
    done += bytes.size();
    if (taken && progress) progress(done, plan.size());
    return taken;
  });
  return written ? require_no_damage(source) : written;
}

Result<void> write_to(std::span<std::byte> out, const Plan& plan, const Document& source,
                      const Progress& progress) {
  const auto fill = [&](Bytes bytes) {
    std::ranges::copy(bytes, out.data());
    out = out.subspan(bytes.size());
    return Result<void>();
  };
  return write_to(fill, plan, source, progress);
}

Result<void> save_files(std::span<const PlannedFile> files, const Document& source,
                        const Progress& progress) {
  const Locations needed = locations_in(source.view());
  std::vector<io::PendingFile> pending;
  std::uint64_t total = 0;
  for (const PlannedFile& file : files) {
    if (any_leads_to(needed, data_folder_of(source), file.path)) {
      return Error(ErrorCode::unsupported,
                   "the source keeps data in this file, so it cannot be overwritten; choose "
                   "another name",
                   {file.path.string()});
    }
    Result<io::PendingFile> created = io::PendingFile::create(file.path);
    if (!created) return created.error();
    pending.push_back(*std::move(created));
    total += file.plan->size();
  }

  std::uint64_t before = 0;
  const auto overall = [&](std::uint64_t done, std::uint64_t /*size*/) {
    if (progress) progress(before + done, total);
  };
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto sink = [&](Bytes bytes) { return pending[i].write(bytes); };
    if (Result<void> done = write_to(sink, *files[i].plan, source, overall); !done) return done;
    if (Result<void> done = pending[i].flush(); !done) return done;
    before += files[i].plan->size();
  }
  for (io::PendingFile& file : pending) {
    if (Result<void> done = file.publish(); !done) return done;
  }
  return {};
}

}  // namespace onnxmap::write
