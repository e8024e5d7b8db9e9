#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/tensor.hpp"
#include "views/source.hpp"

// From what views read back to the file, for any source. Where nothing was left out, they agree.
namespace onnxmap::detail {

/// Where whole records, or the content of a message, lie in the file.
ONNXMAP_API Range range_of(const Source& source, Bytes records) noexcept;
/// The payload that this content of a record stands for, if it was left out.
ONNXMAP_API std::optional<Range> left_out(const Source& source, Bytes content) noexcept;
/// Reads nothing. All zero if it is absent.
ONNXMAP_API Range raw_data_range(const TensorView& tensor) noexcept;

/// That range of the file, which the source holds from then on for what stands in for it.
Result<Bytes> try_to_fetch(const Source& source, Bytes stand_in, Range range);

/// Those records as the file has them. If that takes a read, the source holds it from then on.
/// A failed read aborts, so the library's own calls use `fetching.hpp` first.
Bytes fetch_records(const Source& source, Bytes records) noexcept;
/// The same for the content of a record.
Bytes fetch_content(const Source& source, Bytes content) noexcept;

/// Whether the address lies in something that was fetched.
bool is_fetched(const Source& source, const std::byte* at) noexcept;
/// From the end of something that was fetched, the same place in what views read.
const std::byte* place_after(const std::byte* fetched_end) noexcept;

}  // namespace onnxmap::detail
