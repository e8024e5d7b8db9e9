#pragma once

#include <string_view>

#include "onnxmap/tensor.hpp"
#include "onnxmap/view.hpp"
#include "write/edits.hpp"
#include "write/placement.hpp"

// The edits that move one tensor's data.
namespace onnxmap::write {

inline TensorView as_tensor(const View& view) noexcept {
  return view.as<TensorView>().value_or(TensorView());
}

/// Whether its data is anywhere but in its own message.
inline bool is_elsewhere(const Placement& placement) noexcept {
  return placement.is_supplied() || as_tensor(placement.tensor).storage() == Storage::external;
}

void store_raw(Edits& edits, const Placement& placement);
/// The range's path is the location.
void store_external(Edits& edits, const TensorView& tensor, const FileRange& range);
/// Has the tensor point where its holder does, but under this location. The data stays where it is,
/// so its checksum and other entries still hold.
void point_at_holder(Edits& edits, const Placement& placement, std::string_view location);
/// Clears every field that can hold elements or say where they are, whether or not it was read.
void clear_all_data(Edits& edits, const View& tensor);
void remove_padding(Edits& edits, const TensorView& tensor);

}  // namespace onnxmap::write
