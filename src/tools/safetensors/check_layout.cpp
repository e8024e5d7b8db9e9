#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "base/try.hpp"
#include "safetensors/header.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::safetensors {

namespace {

Error entry_error(const Entry& entry, ErrorCode code, std::string_view reason) {
  return {code, detail::concat("tensor ", detail::quote(entry.name), ": ", reason)};
}

Result<std::uint64_t> size_of(const Entry& entry) {
  const std::optional<std::uint64_t> count = detail::product_of(entry.shape);
  const unsigned bits = bit_width(entry.type);
  const std::optional<std::uint64_t> size =
      count ? detail::packed_size(*count, bits) : std::nullopt;
  if (!count || !size)
    return entry_error(entry, ErrorCode::bad_shape, "its shape overflows 63 bits");
  if (*count % 8 * bits % 8 == 0) return *size;
  return entry_error(entry, ErrorCode::bad_shape, "its elements do not fill whole bytes");
}

Result<void> require_unique_names(const Header& header) {
  std::vector<std::string_view> names;
  names.reserve(header.tensors.size());
  for (const Entry& entry : header.tensors) names.emplace_back(entry.name);
  std::ranges::sort(names);
  const auto repeated = std::ranges::adjacent_find(names);
  if (repeated == names.end()) return {};
  return Error(ErrorCode::malformed, detail::concat("bad safetensors header: the name ",
                                                    detail::quote(*repeated), " occurs twice"));
}

}  // namespace

Result<void> check_layout(Header& header, std::uint64_t data_size) {
  using detail::concat;
  ONNXMAP_TRY(require_unique_names(header));
  std::ranges::sort(header.tensors, [](const Entry& a, const Entry& b) {
    return a.offsets != b.offsets ? a.offsets < b.offsets : a.name < b.name;
  });
  std::uint64_t covered = 0;
  for (const Entry& entry : header.tensors) {
    const std::uint64_t begin = entry.offsets[0];
    const std::uint64_t end = entry.offsets[1];
    ONNXMAP_TRY_SET(const std::uint64_t size, size_of(entry));
    if (end < begin || end - begin != size) {
      return entry_error(entry, ErrorCode::size_mismatch,
                         concat("its shape needs ", size, " bytes, but its data_offsets are [",
                                begin, ", ", end, "]"));
    }
    if (begin != covered) {
      return entry_error(entry, ErrorCode::malformed,
                         concat(begin < covered ? "it overlaps another" : "a gap comes before it",
                                ": its data starts at ", begin, ", not at ", covered));
    }
    covered = end;
  }
  if (covered == data_size) return {};
  const bool is_cut = covered > data_size;
  return Error(is_cut ? ErrorCode::truncated : ErrorCode::malformed,
               concat("the header describes ", covered, " bytes of data, but ", data_size,
                      " follow it", is_cut ? "; download or copy the file again" : ""));
}

}  // namespace onnxmap::safetensors
