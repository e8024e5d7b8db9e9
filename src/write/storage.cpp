#include "write/storage.hpp"

#include <string>

#include "schema/element_types.hpp"
#include "views/left_out.hpp"
#include "write/padding.hpp"

namespace onnxmap::write {

namespace {

/// Data in any other field was never read, and is not ours to remove.
void clear_storage(Edits& edits, const TensorView& tensor) {
  edits.clear(tensor, "external_data");
  edits.clear(tensor, "data_location");
  // `onnx.save` would write even an empty `raw_data` in place of external data.
  if (tensor.storage() == Storage::raw || detail::raw_data_range(tensor).length == 0) {
    edits.clear(tensor, "raw_data");
  }
  if (tensor.storage() == Storage::typed) {
    edits.clear(tensor, schema::find_element_spec(tensor.data_type())->typed_field);
  }
}

void mark_external(Edits& edits, const TensorView& tensor) {
  clear_storage(edits, tensor);
  edits.add_plain(tensor, "data_location", DataLocation::external);
}

}  // namespace

void store_raw(Edits& edits, const Placement& placement) {
  clear_storage(edits, as_tensor(placement.tensor));
  edits.add(placement.tensor, field_named(MessageType::tensor, "raw_data"), placement.data);
}

void store_external(Edits& edits, const TensorView& tensor, const FileRange& range) {
  mark_external(edits, tensor);
  edits.add_plain(tensor, "external_data", "location", range.path);
  edits.add_plain(tensor, "external_data", "offset", std::to_string(range.offset));
  edits.add_plain(tensor, "external_data", "length", std::to_string(range.length));
}

void point_at_holder(Edits& edits, const Placement& placement, std::string_view location) {
  if (placement.is_supplied()) mark_external(edits, as_tensor(placement.tensor));
  for (const StringStringEntryView entry : as_tensor(placement.data.tensor).external_data()) {
    const std::string_view value = entry.key() == "location" ? location : entry.value();
    if (placement.is_supplied()) {
      edits.add_plain(placement.tensor, "external_data", entry.key(), value);
    } else if (entry.value() != value) {
      edits.add_plain(entry, "value", value);
    }
  }
}

void clear_all_data(Edits& edits, const View& tensor) {
  for (const schema::ElementSpec& spec : schema::element_types)
    edits.clear(tensor, spec.typed_field);
  for (const char* field : {"raw_data", "external_data", "data_location"})
    edits.clear(tensor, field);
}

void remove_padding(Edits& edits, const TensorView& tensor) {
  if (has_padding(tensor)) edits.align(tensor, 0);
}

}  // namespace onnxmap::write
