#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"

// A model for ONNX Runtime, whose large weights it is given apart, as buffers in memory.
namespace onnxmap::write {

struct SessionWeight {
  View tensor;  ///< Of the source.
  /// The location of a data file that is this tensor's bytes alone, or the name of an input.
  std::string name;
  bool is_input;
};

struct SessionModel {
  std::vector<std::byte> structure;
  std::vector<SessionWeight> weights;
};

struct SessionModelOptions {
  /// Goes into each name that is made up.
  std::string_view tag;
  /// ONNX Runtime takes buffers for the main graph alone. This moves the weights of subgraphs
  /// there, which is otherwise done only if they are too many to stay in the structure.
  bool empties_subgraphs = false;
  /// Large weights of floats become inputs. ONNX Runtime copies a constant that is misaligned or
  /// that an optimizer transforms, but reads an input where it lies.
  bool makes_inputs = false;
};

/// It opens the data files, and reads only the tensors that go into the structure.
ONNXMAP_API Result<SessionModel> make_session_model(const Model& source,
                                                    const SessionModelOptions& options);

}  // namespace onnxmap::write
