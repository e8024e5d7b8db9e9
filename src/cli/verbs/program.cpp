#include "cli/verb.hpp"
#include "onnxmap/version.hpp"

namespace onnxmap::cli {

// Each is defined in the file of its name.
Verb info_verb();
Verb nodes_verb();
Verb tensors_verb();
Verb dump_verb();
Verb check_verb();
Verb extract_verb();
Verb repack_verb();
Verb cut_verb();
Verb diff_verb();

Program describe_program() {
  return {.name = "onnxmap",
          .summary = "Reads ONNX models of any size, without loading them.",
          .version = version(),
          .verbs = {
              info_verb(),
              nodes_verb(),
              tensors_verb(),
              dump_verb(),
              check_verb(),
              extract_verb(),
              repack_verb(),
              cut_verb(),
              diff_verb(),
          }};
}

}  // namespace onnxmap::cli
