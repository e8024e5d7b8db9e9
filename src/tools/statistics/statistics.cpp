#include "onnxmap/statistics.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "parameters/reading.hpp"
#include "print/wording.hpp"
#include "schema/element_types.hpp"
#include "statistics/measure.hpp"
#include "statistics/tally.hpp"
#include "tensor/shape.hpp"
#include "views/plain_values.hpp"

namespace onnxmap {

namespace {

/// For one that no stored tensor has the elements of.
Result<Statistics> measure_pieces(Parameter parameter, bool with_histogram) {
  using measuring::Tally;
  const schema::ElementSpec* spec = schema::find_element_spec(parameter.data_type);
  if (!has_statistics(parameter.data_type) || spec->bits < 8) {
    return Error(ErrorCode::type_mismatch,
                 detail::concat("parameter ", detail::quote(parameter.name), " has no statistics"));
  }
  if (!parameter.permutation.empty()) detail::transpose(parameter);
  Tally tally(*spec, with_histogram);
  ONNXMAP_TRY(detail::for_each_piece(parameter, parameter.data_type, [&](Bytes rest) {
    while (!rest.empty()) {
      const Bytes piece = rest.first(std::min(rest.size(), measuring::piece_size));
      tally.merge(Tally::of(*spec, with_histogram, piece, piece.size()));
      rest = rest.subspan(piece.size());
    }
    return Result<void>();
  }));
  return tally.statistics();
}

}  // namespace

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

std::vector<Result<Statistics>> statistics(std::span<const Parameter> parameters,
                                           const StatisticsOptions& options) {
  std::vector<View> stored;
  std::vector<bool> is_stored;
  for (const Parameter& each : parameters) {
    const View holder = each.tensors.empty() ? View() : each.tensors.front();
    const TensorView tensor = detail::tensor_of(holder).value_or(TensorView());
    is_stored.push_back(tensor.exists() && each.tensors.size() == 1);
    if (is_stored.back()) stored.push_back(tensor);
  }
  std::vector<Result<Statistics>> measured = statistics(stored, options);
  auto next = measured.begin();
  std::vector<Result<Statistics>> found;
  found.reserve(parameters.size());
  for (const Parameter& each : parameters) {
    found.push_back(is_stored[found.size()] ? std::move(*next++)
                                            : measure_pieces(each, options.histogram));
  }
  return found;
}

}  // namespace onnxmap
