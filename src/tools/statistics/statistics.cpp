#include "onnxmap/statistics.hpp"

#include <utility>

#include "base/text.hpp"
#include "print/wording.hpp"
#include "schema/element_types.hpp"
#include "statistics/measure.hpp"
#include "tensor/shape.hpp"

namespace onnxmap {

bool has_statistics(DataType type) noexcept {
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  return spec != nullptr && spec->kind != schema::ElementKind::complex &&
         spec->kind != schema::ElementKind::text;
}

Result<Statistics> statistics(const TensorView& tensor, const StatisticsOptions& options) {
  const View only = tensor;
  return std::move(statistics(std::span(&only, 1), options).front());
}

std::vector<Result<Statistics>> statistics(std::span<const TensorView> tensors,
                                           const StatisticsOptions& options) {
  return statistics(std::vector<View>(tensors.begin(), tensors.end()), options);
}

std::vector<Result<Statistics>> statistics(std::span<const View> tensors,
                                           const StatisticsOptions& options) {
  std::vector<Result<Statistics>> found;
  found.reserve(tensors.size());
  std::vector<View> real;
  for (const View& view : tensors) {
    const TensorView tensor = view.as<TensorView>().value_or(TensorView());
    if (has_statistics(tensor.data_type())) {
      real.push_back(view);
      found.emplace_back(Statistics());
    } else {
      found.emplace_back(detail::tensor_error(
          tensor, ErrorCode::type_mismatch,
          detail::concat(printing::data_type_text(tensor.data_type()), " has no statistics")));
    }
  }
  std::vector<Result<Statistics>> measured = measuring::measure(real, options);
  auto next = measured.begin();
  for (Result<Statistics>& result : found) {
    if (result) result = std::move(*next++);
  }
  return found;
}

}  // namespace onnxmap
