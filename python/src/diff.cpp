#include "onnxmap/diff.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <optional>

#include "document.hpp"
#include "progress.hpp"

namespace onnxmap::python {

namespace {

nb::object values_row(const std::optional<ValueDifference>& values) {
  if (!values) return nb::none();
  return nb::make_tuple(values->elements, values->differing, values->nan_mismatches,
                        values->max_abs_difference, values->relative_error,
                        values->cosine_similarity);
}

nb::list diff_documents(nb::handle before, nb::handle after, nb::handle progress,
                        std::optional<double> atol, std::optional<double> rtol, bool weights_only,
                        nb::handle on_skip) {
  const Held<Document> first = hold_root(before);
  const Held<Document> second = hold_root(after);
  DiffOptions options{.progress = progress_to(progress),
                      .weights_only = weights_only,
                      .on_skip = skips_to(on_skip)};
  if (atol || rtol) options.tolerance = Tolerance{atol.value_or(0), rtol.value_or(0)};
  nb::list rows;
  for (const Difference& found :
       take(without_gil([&] { return diff(first.view, second.view, options); }))) {
    rows.append(nb::make_tuple(name_of(found.change), text_object(found.path),
                               text_object(found.name), text_object(found.before),
                               text_object(found.after), values_row(found.values)));
  }
  return rows;
}

}  // namespace

void bind_diff(nb::module_& module) {
  using namespace nb::literals;
  module.def("diff", diff_documents, "before"_a, "after"_a, "progress"_a.none(), "atol"_a.none(),
             "rtol"_a.none(), "weights_only"_a, "on_skip"_a.none());
}

}  // namespace onnxmap::python
