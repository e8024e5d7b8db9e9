#include <fmt/format.h>

#include <embedded/page.css.hpp>
#include <embedded/page.html.hpp>
#include <embedded/page.js.hpp>
#include <embedded/summary.css.hpp>
#include <embedded/table.js.hpp>
#include <embedded/treemap.js.hpp>
#include <string>

#include "base/try.hpp"
#include "html/page_data.hpp"
#include "html/summary_html.hpp"
#include "onnxmap/html.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "platform/path.hpp"
#include "safetensors/either_format.hpp"
#include "views/access.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/publication.hpp"

namespace onnxmap {

Result<void> save_html(const Model& model, const std::filesystem::path& output,
                       const HtmlOptions& options) {
  const platform::CheckedRead reading;
  if (write::is_same_file(output, detail::input_of(model).origin().path())) {
    return Error(ErrorCode::unsupported,
                 "this is the model, so it cannot be overwritten; choose another name",
                 {platform::path_text(output)});
  }
  // A shell makes this mistake for `--html *.onnx`.
  if (safetensors::open_either_format(output, {.verify = Verify::lazy})) {
    return Error(ErrorCode::unsupported, "this file holds a model or weights; choose another name",
                 {platform::path_text(output)});
  }
  ONNXMAP_TRY(write::require_sound(model));
  ONNXMAP_TRY_SET(const std::string data, html::page_data(model, options));
  const overview::Summary summary = overview::summarize(model);
  write::Plan plan;
  plan.add_text(fmt::format(
      fmt::runtime(embedded::page_html), fmt::arg("title", html::html_text(summary.file)),
      fmt::arg("summary_css", embedded::summary_css), fmt::arg("page_css", embedded::page_css),
      fmt::arg("heading", html::summary_heading(summary)),
      fmt::arg("cards", html::summary_cards(summary)), fmt::arg("data", data),
      fmt::arg("treemap_js", embedded::treemap_js), fmt::arg("table_js", embedded::table_js),
      fmt::arg("page_js", embedded::page_js)));
  return write::publish({.main = {output, &plan}}, model);
}

}  // namespace onnxmap
