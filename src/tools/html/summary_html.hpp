#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "overview/summary.hpp"

// A model's summary as HTML without scripts. It belongs inside an element of the class `onnxmap`,
// and summary.css styles it.
namespace onnxmap::html {

/// A model's text, cut after `longest` bytes, as it may stand in an element or a quoted attribute.
std::string html_text(std::string_view text, std::size_t longest = 200);

/// The name, the versions and the totals.
std::string summary_heading(const overview::Summary& summary);
/// Inputs and outputs, element types, operators, and the rest.
std::string summary_cards(const overview::Summary& summary);

/// Both, with their style.
ONNXMAP_API std::string notebook_summary(const Model& model);

}  // namespace onnxmap::html
