// A model's parameters. The package gives their elements a NumPy type and shape.
#include "parameters.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "buffer.hpp"
#include "document.hpp"
#include "message.hpp"

namespace onnxmap::python {

namespace {

nb::tuple text_tuple(const std::vector<std::string>& texts) {
  nb::list all;
  for (const std::string& text : texts) all.append(text_object(text));
  return nb::tuple(all);
}

nb::tuple stored_tensors(const FoundParameter& self) {
  require_unchanged(self.document);
  nb::list all;
  for (const View& tensor : self.parameter->tensors)
    all.append(message_object(self.document, tensor));
  return nb::tuple(all);
}

std::vector<FoundParameter> copies_of(const FoundParameter& self) {
  std::vector<FoundParameter> all;
  all.reserve(self.parameter->copies.size());
  for (const Parameter& copy : self.parameter->copies)
    all.push_back({self.document, {self.parameter, &copy}});
  return all;
}

std::uint64_t parameter_size(const FoundParameter& self) {
  require_unchanged(self.document);
  return take(without_gil([&] { return self.parameter->byte_size(); }));
}

void read_parameter(const FoundParameter& self,
                    const std::vector<std::pair<std::int64_t, std::int64_t>>& bounds,
                    nb::handle out) {
  require_unchanged(self.document);
  std::vector<AxisRange> ranges;
  ranges.reserve(bounds.size());
  for (const auto& [begin, end] : bounds) ranges.push_back({std::ssize(ranges), begin, end});
  const Pinned target(out, Pinned::Access::write);
  take(without_gil([&] { return self.parameter->read(ranges, target.bytes()); }));
}

class FoundParameters {
 public:
  explicit FoundParameters(nb::handle message) {
    Held<Model> held = hold_model(message);
    all_ = std::make_shared<const std::vector<Parameter>>(
        take(without_gil([&] { return parameters(held.view); })));
    document_ = std::move(held.document);
  }

  nb::object model() const {
    require_unchanged(document_);
    return message_object(document_, opened(document_).document.view());
  }

  std::vector<FoundParameter> all() const {
    std::vector<FoundParameter> each;
    each.reserve(all_->size());
    for (const Parameter& parameter : *all_) each.push_back({document_, {all_, &parameter}});
    return each;
  }

  std::vector<std::optional<std::size_t>> match(const nb::list& names) const {
    std::vector<std::string> texts;
    for (const nb::handle name : names) texts.emplace_back(text_of(name));
    return match_parameters(*all_, texts);
  }

  int traverse(visitproc visit, void* arg) const noexcept {
    Py_VISIT(document_.ptr());
    return 0;
  }

 private:
  nb::object document_;
  std::shared_ptr<const std::vector<Parameter>> all_;
};

}  // namespace

void bind_parameters(nb::module_& module) {
  using Self = const FoundParameter&;
  nb::class_<FoundParameter>(module, "FoundParameter", followed_by_the_collector<FoundParameter>())
      .def_prop_ro("name", [](Self self) { return text_object(self.parameter->name); })
      .def_prop_ro("other_names", [](Self self) { return text_tuple(self.parameter->other_names); })
      .def_prop_ro("shape", [](Self self) { return nb::tuple(nb::cast(self.parameter->dims)); })
      .def_prop_ro("data_type",
                   [](Self self) { return static_cast<int>(self.parameter->data_type); })
      .def_prop_ro("kind", [](Self self) { return name_of(self.parameter->kind); })
      .def_prop_ro("folded_from", [](Self self) { return text_tuple(self.parameter->folded_from); })
      .def_prop_ro("permutation",
                   [](Self self) { return nb::tuple(nb::cast(self.parameter->permutation)); })
      .def_prop_ro("is_quantized", [](Self self) { return self.parameter->is_quantized(); })
      .def_prop_ro("is_embedding", [](Self self) { return self.parameter->is_embedding; })
      .def("tensors", stored_tensors)
      .def("copies", copies_of)
      .def("byte_size", parameter_size)
      .def("read", read_parameter);
  nb::class_<FoundParameters>(module, "FoundParameters",
                              followed_by_the_collector<FoundParameters>())
      .def(nb::init<nb::handle>())
      .def("model", &FoundParameters::model)
      .def("all", &FoundParameters::all)
      .def("match", &FoundParameters::match);
}

}  // namespace onnxmap::python
