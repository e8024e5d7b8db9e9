#include "onnxmap/check.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <vector>

#include "document.hpp"
#include "onnxmap/checksums.hpp"
#include "onnxmap/statistics.hpp"
#include "progress.hpp"

namespace onnxmap::python {

namespace {

void append_findings(nb::list& rows, const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    rows.append(nb::make_tuple(name_of(finding.severity), name_of(finding.code), finding.field_path,
                               finding.message));
  }
}

nb::list check_document(nb::handle message, bool data_files, bool checksums,
                        std::size_t max_findings) {
  const CheckOptions options{.data_files = data_files, .max_findings = max_findings};
  const Held<Document> root = hold_root(message);
  nb::list rows;
  append_findings(rows, without_gil([&] { return check(root.view, options); }));
  if (checksums) append_findings(rows, without_gil([&] { return check_checksums(root.view); }));
  return rows;
}

nb::list check_values(nb::handle message, nb::handle progress) {
  const Held<Document> root = hold_root(message);
  const Progress told = progress_to(progress);
  nb::list rows;
  append_findings(rows, without_gil([&] { return check_finite(root.view, told); }));
  return rows;
}

}  // namespace

void bind_check(nb::module_& module) {
  using namespace nb::literals;
  module.def("check", check_document);
  module.def("check_finite", check_values, "root"_a, "progress"_a.none());
}

}  // namespace onnxmap::python
