#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "document.hpp"
#include "html/summary_html.hpp"
#include "onnxmap/dump.hpp"
#include "onnxmap/html.hpp"
#include "onnxmap/nodes.hpp"
#include "progress.hpp"

namespace onnxmap::python {

namespace {

NodeFilter node_filter(const nb::list& op, const nb::list& match) {
  NodeFilter filter;
  for (const nb::handle glob : op) filter.op.emplace_back(text_of(glob));
  for (const nb::handle glob : match) filter.match.emplace_back(text_of(glob));
  return filter;
}

nb::list found_nodes(nb::handle message, const nb::list& op, const nb::list& match) {
  const Held<Model> model = hold_model(message);
  const NodeFilter filter = node_filter(op, match);
  nb::list nodes;
  for (const NodeView& node : without_gil([&] { return find_nodes(model.view, filter); })) {
    nodes.append(message_object(model.document, node));
  }
  return nodes;
}

std::string dot_text(nb::handle message, const nb::list& op, const nb::list& match) {
  const Held<Model> model = hold_model(message);
  const NodeFilter filter = node_filter(op, match);
  std::ostringstream text;
  take(without_gil([&] { return write_dot(model.view, text, filter); }));
  return text.str();
}

std::string dumped(nb::handle message, bool as_json, bool data,
                   std::optional<std::uint64_t> max_attribute_bytes) {
  const Held<> held = hold(message);
  const Document& document = opened(held.document).document;
  const DumpOptions options{as_json ? DumpFormat::json : DumpFormat::text, data, held.view,
                            max_attribute_bytes};
  std::ostringstream text;
  take(without_gil([&] { return dump(document, text, options); }));
  return text.str();
}

void html_file(nb::handle message, const std::filesystem::path& output, bool statistics,
               nb::handle on_skip, nb::handle progress) {
  const Held<Model> model = hold_model(message);
  const HtmlOptions options{statistics, skips_to(on_skip), progress_to(progress), warn_the_caller};
  take(without_gil([&] { return save_html(model.view, output, options); }));
}

std::string html_summary(nb::handle message) {
  const Held<Model> model = hold_model(message);
  return without_gil([&] { return html::notebook_summary(model.view); });
}

}  // namespace

void bind_inspect(nb::module_& module) {
  using namespace nb::literals;
  module.def("find_nodes", found_nodes);
  module.def("dot", dot_text);
  module.def("dump", dumped, "message"_a, "as_json"_a, "data"_a, "max_attribute_bytes"_a.none());
  module.def("save_html", html_file, "model"_a, "output"_a, "statistics"_a, "on_skip"_a.none(),
             "progress"_a.none());
  module.def("summary_html", html_summary);
}

}  // namespace onnxmap::python
