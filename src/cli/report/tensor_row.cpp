#include "report/tensor_row.hpp"

#include <algorithm>
#include <utility>

#include "schema/element_types.hpp"

namespace onnxmap::report {

namespace {

std::optional<Placement> placement_of(const TensorView& tensor, std::string_view model_file) {
  if (tensor.storage() == Storage::external) {
    const Result<ExternalData> data = tensor.external();
    if (!data) return std::nullopt;
    return Placement{std::string(data->location), data->offset};
  }
  const Result<FileRange> range = tensor.file_range();
  if (!range || range->length == 0) return std::nullopt;
  return Placement{std::string(model_file), range->offset};
}

}  // namespace

TensorRow describe_tensor(const TensorView& tensor, std::string_view name, std::string path,
                          std::string_view model_file) {
  const Result<std::uint64_t> bytes = tensor.byte_size();
  const List<std::int64_t> dims = tensor.dims();
  return {.name = std::string(name),
          .path = std::move(path),
          .message_offset = tensor.offset(),
          .type = tensor.data_type(),
          .shape = {dims.begin(), dims.end()},
          .bytes = bytes ? std::optional(*bytes) : std::nullopt,
          .storage = tensor.storage(),
          .placement = placement_of(tensor, model_file)};
}

void add_statistics(TensorRow& row, Result<Statistics> found) {
  if (!has_statistics(row.type)) return;
  if (found) {
    row.statistics = *std::move(found);
  } else {
    row.unreadable = found.error();
  }
}

bool is_aligned(DataType type, std::uint64_t offset) {
  return offset % std::max(1U, bit_width(type) / (schema::is_complex(type) ? 16 : 8)) == 0;
}

}  // namespace onnxmap::report
