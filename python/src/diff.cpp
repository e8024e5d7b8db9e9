#include "onnxmap/diff.hpp"

#include <nanobind/stl/string_view.h>

#include <optional>

#include "document.hpp"
#include "progress.hpp"

namespace onnxmap::python {

namespace {

nb::object values_row(const std::optional<ValueDifference>& values) {
  if (!values) return nb::none();
  return nb::make_tuple(values->elements, values->differing, values->nan_mismatches,
                        values->max_abs_difference);
}

nb::list diff_documents(nb::handle before, nb::handle after, nb::handle progress) {
  const Held<Document> first = hold_root(before);
  const Held<Document> second = hold_root(after);
  const DiffOptions options{.progress = progress_to(progress)};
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
  module.def("diff", diff_documents, "before"_a, "after"_a, "progress"_a.none());
}

}  // namespace onnxmap::python
