#include "write/output.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/sizes.hpp"
#include "base/try.hpp"
#include "open/input.hpp"
#include "write/edits.hpp"

namespace onnxmap::write {

namespace {

Result<void> require_no_damage(const Document& document) {
  if (std::optional<Error> damage = document.damage()) return *std::move(damage);
  return {};
}

}  // namespace

Result<void> require_sound(const Document& document) {
  if (detail::input_of(document).options().verify == Verify::lazy) {
    ONNXMAP_TRY(document.verify());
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

Result<std::vector<std::byte>> serialize(const Edits& edits) {
  ONNXMAP_TRY_SET(const Plan plan, splice(edits, edits.document().view()));
  ONNXMAP_TRY_SET(const std::size_t size, detail::size_to_hold(plan.size()));
  std::vector<std::byte> bytes(size);
  ONNXMAP_TRY(write_to(std::span(bytes), plan, edits.document(), {}));
  return bytes;
}

}  // namespace onnxmap::write
