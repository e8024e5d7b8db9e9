#include <nanobind/stl/string_view.h>

#include "onnxmap/guard.hpp"
#include "onnxmap/version.hpp"
#include "support.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature.
NB_MODULE(_core, module) {
  using namespace onnxmap::python;
  // The message classes are held for the life of the process, and they refer to this module.
  nb::set_leak_warnings(false);
  module.attr("version") = onnxmap::version();
  module.attr("newest_ir_version") = onnxmap::newest_ir_version;
  module.def("set_guard_enabled", onnxmap::set_guard_enabled,
             "Turn it off before opening anything, if the process allows no signal handler.\n\n"
             "The guard keeps a mapped file's old bytes when someone writes over the file. Without "
             "it, calls raise an `Error` with the code 'changed'.");
  for (const auto bind :
       {bind_buffer,     bind_document, bind_schema, bind_message,     bind_list,
        bind_lookups,    bind_tensor,   bind_array,  bind_dlpack,      bind_weights,
        bind_parameters, bind_load,     bind_remote, bind_check,       bind_repack,
        bind_draft,      bind_extract,  bind_diff,   bind_fingerprint, bind_statistics,
        bind_inspect,    bind_parsed,   bind_session}) {
    bind(module);
  }
}
