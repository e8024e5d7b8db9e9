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
#include "document.hpp"
#include "onnxmap/cut.hpp"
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

void cut_model(nb::handle message, const std::filesystem::path& output,
               std::vector<std::string> inputs, std::vector<std::string> outputs,
               std::map<std::string, std::string> types, const WritingOptions& writing) {
  const Held<Model> model = hold_model(message);
  const CutOptions part{std::move(inputs), std::move(outputs), std::move(types)};
  take(without_gil([&] { return cut(model.view, output, part, writing.options); }));
}

nb::tuple skeleton_of(nb::handle message) {
  const Held<Model> model = hold_model(message);
  const Skeleton skeleton = take(without_gil([&] { return make_skeleton(model.view); }));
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
  module.def("cut", cut_model);
  module.def("skeleton", skeleton_of);
}

}  // namespace onnxmap::python
