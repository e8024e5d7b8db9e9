// Fingerprints as plain tuples, which pickle.
#include "digest/fingerprint.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "message.hpp"

namespace onnxmap::python {

namespace {

using Mark = std::tuple<nb::bytes, std::string, std::string, std::string, std::string>;
using Marks = std::pair<bool, std::vector<Mark>>;

Marks marks_of(nb::handle message, std::optional<std::uint64_t> read_up_to) {
  const Held<> held = hold(message);
  const detail::Fingerprint found =
      take(without_gil([&] { return detail::fingerprint_of(held.view, read_up_to); }));
  Marks marks{found.whole, {}};
  for (const auto& [location, place, file, stamp, content] : found.files) {
    marks.second.emplace_back(nb::bytes(location.data(), location.size()), place, file, stamp,
                              content);
  }
  return marks;
}

void require_marks(nb::handle message, const Marks& marks) {
  const Held<> held = hold(message);
  detail::Fingerprint expected{marks.first, {}};
  for (const auto& [location, place, file, stamp, content] : marks.second) {
    expected.files.push_back({std::string(text_of(location)), place, file, stamp, content});
  }
  take(without_gil([&] { return detail::require_fingerprint(held.view, expected); }));
}

}  // namespace

void bind_fingerprint(nb::module_& module) {
  using namespace nb::literals;
  module.def("fingerprint", marks_of, "message"_a, "read_up_to"_a = nb::none());
  module.def("require_fingerprint", require_marks);
}

}  // namespace onnxmap::python
