#include "repack.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/sizes.hpp"
#include "base/try.hpp"
#include "buffer.hpp"
#include "cut/inferring.hpp"
#include "document.hpp"
#include "progress.hpp"

namespace onnxmap::python {

namespace {

WritingOptions make_writing_options(DataLayout layout, const std::filesystem::path& data_file,
                                    std::optional<std::uint64_t> align,
                                    std::vector<std::pair<std::string, std::string>> metadata,
                                    bool force, bool overwrite, nb::handle progress,
                                    std::optional<std::uint64_t> max_data_size, bool deduplicate,
                                    nb::handle weights, std::map<std::string, std::int64_t> dims,
                                    std::map<std::string, std::string> relocate,
                                    bool skip_unmatched) {
  WritingOptions made{{.layout = layout,
                       .data_file = data_file,
                       .align = align,
                       .metadata = std::move(metadata),
                       .force = force,
                       .progress = progress_to(progress),
                       .overwrite = overwrite,
                       .max_data_size = max_data_size,
                       .deduplicate = deduplicate,
                       .dims = std::move(dims),
                       .relocate = std::move(relocate),
                       .on_warning = warn_the_caller,
                       .skip_unmatched = skip_unmatched},
                      nb::borrow(progress),
                      {}};
  if (!weights.is_none()) {
    const Held<Model> held = hold_model(weights);
    made.options.weights = held.view;
    made.weights_document = held.document;
  }
  return made;
}

void repack_model(nb::handle message, const std::filesystem::path& output,
                  const WritingOptions& writing) {
  const Held<Model> model = hold_model(message);
  take(without_gil([&] { return repack(model.view, output, writing.options); }));
}

/// `function` is None, or goes from a serialized model to another.
cutting::Infer inference_by(nb::handle function) {
  if (function.is_none()) return {};
  return [function](const Model& structure) {
    const Bytes given = structure.bytes();
    const nb::gil_scoped_acquire acquired;
    const Pinned typed(function(nb::bytes(given.data(), given.size())), Pinned::Access::read);
    return std::vector<std::byte>(typed.bytes().begin(), typed.bytes().end());
  };
}

// These two take a model, or what `edited_draft` takes.

void cut_model(nb::handle whole, const std::filesystem::path& output,
               std::vector<std::string> inputs, std::vector<std::string> outputs,
               std::map<std::string, std::string> types, const WritingOptions& writing,
               nb::handle infer_types) {
  const CutOptions part{std::move(inputs), std::move(outputs), std::move(types)};
  const cutting::Infer infer = inference_by(infer_types);
  if (nb::isinstance<nb::tuple>(whole)) {
    const write::EditedDraft draft = edited_draft(nb::borrow<nb::tuple>(whole));
    take(without_gil(
        [&] { return cutting::cut_draft(draft, output, part, writing.options, infer); }));
    return;
  }
  const Held<Model> model = hold_model(whole);
  take(without_gil(
      [&] { return cutting::cut_model(model.view, output, part, writing.options, infer); }));
}

nb::tuple skeleton_of(nb::handle whole) {
  const Skeleton skeleton = [&] {
    if (nb::isinstance<nb::tuple>(whole)) {
      const write::EditedDraft draft = edited_draft(nb::borrow<nb::tuple>(whole));
      return take(without_gil([&] { return write::skeleton_of(draft); }));
    }
    const Held<Model> model = hold_model(whole);
    return take(without_gil([&] { return make_skeleton(model.view); }));
  }();
  return nb::make_tuple(nb::bytes(skeleton.bytes.data(), skeleton.bytes.size()), skeleton.folder);
}

}  // namespace

write::Producer producer_from(nb::handle pieces) {
  return [pieces](const write::Sink& sink) -> Result<void> {
    const nb::gil_scoped_acquire acquired;
    for (const nb::handle piece : pieces()) {
      const Pinned pinned(piece, Pinned::Access::read);
      const nb::gil_scoped_release released;
      ONNXMAP_TRY(sink(pinned.bytes()));
    }
    return {};
  };
}

write::EditedDraft edited_draft(const nb::tuple& draft) {
  write::EditedDraft edited{
      hold_model(nb::object(draft[0])).view, {}, hold_model(nb::object(draft[2])).view};
  for (const auto [location, weight] : nb::cast<nb::dict>(draft[1])) {
    edited.weights.emplace(text_of(location),
                           PyCallable_Check(weight.ptr()) != 0
                               ? write::Supply(producer_from(weight))
                               : write::Supply(hold_as<TensorView>(weight).view));
  }
  return edited;
}

void bind_repack(nb::module_& module) {
  using namespace nb::literals;
  nb::enum_<DataLayout>(module, "DataLayout")
      .value("keep", DataLayout::keep)
      .value("external", DataLayout::external)
      .value("inline", DataLayout::in_model)
      .value("skeleton", DataLayout::skeleton)
      .value("without_weights", DataLayout::without_weights);
  nb::class_<WritingOptions>(module, "WritingOptions").doc() = "How to write a model.";
  module.def("writing_options", make_writing_options, "layout"_a, "data_file"_a, "align"_a.none(),
             "metadata"_a, "force"_a, "overwrite"_a, "progress"_a.none(), "max_data_size"_a.none(),
             "deduplicate"_a, "weights"_a.none(), "dims"_a, "relocate"_a, "skip_unmatched"_a);
  module.def("parse_size", detail::parse_size);
  module.def("repack", repack_model);
  module.def("cut", cut_model, "model"_a, "output"_a, "inputs"_a, "outputs"_a, "types"_a,
             "options"_a, "infer"_a.none());
  module.def("skeleton", skeleton_of);
}

}  // namespace onnxmap::python
