#include "onnxmap/statistics.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <vector>

#include "document.hpp"
#include "message.hpp"
#include "parameters.hpp"
#include "progress.hpp"
#include "statistics/extremes.hpp"

namespace onnxmap::python {

namespace {

/// A row of numbers, None for a type that has none, or the exception.
nb::object statistics_row(DataType type, const Result<Statistics>& found) {
  if (!has_statistics(type)) return nb::none();
  if (!found) return exception_for(found.error());
  const Histogram& bins = found->histogram;
  return nb::make_tuple(measuring::min_of(*found), measuring::max_of(*found), found->mean,
                        found->std, found->zeros, found->nan, found->inf, bins.start, bins.width,
                        bins.counts);
}

nb::list statistics_of(const nb::list& tensors, bool histogram, unsigned threads,
                       nb::handle progress) {
  std::vector<nb::object> documents;
  std::vector<View> views;
  std::vector<Parameter> parameters;
  std::vector<DataType> types;
  for (const nb::handle tensor : tensors) {
    if (nb::isinstance<FoundParameter>(tensor)) {
      const auto& found = nb::cast<const FoundParameter&>(tensor);
      require_unchanged(found.document);
      types.push_back(parameters.emplace_back(*found.parameter).data_type);
      continue;
    }
    const Held<TensorView> held = hold_as<TensorView>(tensor);
    documents.push_back(held.document);
    views.push_back(held.view);
    types.push_back(held.view.data_type());
  }
  if (!views.empty() && !parameters.empty())
    throw nb::type_error("give tensors or parameters, not both");
  const StatisticsOptions options{histogram, threads, progress_to(progress)};
  const auto found = without_gil([&] {
    return parameters.empty() ? statistics(views, options) : statistics(parameters, options);
  });
  nb::list rows;
  for (std::size_t i = 0; i < types.size(); ++i) rows.append(statistics_row(types[i], found[i]));
  return rows;
}

}  // namespace

void bind_statistics(nb::module_& module) {
  using namespace nb::literals;
  module.def("statistics", statistics_of, "tensors"_a, "histogram"_a, "threads"_a,
             "progress"_a.none());
}

}  // namespace onnxmap::python
