#include "onnxmap/safetensors.hpp"

#include <cstdint>
#include <string>

#include "driver/target.hpp"
#include "support/encode.hpp"
#include "wire/encode.hpp"

// Takes the input as a safetensors file, and as the header of one.
namespace onnxmap::fuzz {
namespace {

void read_all_tensors(std::string_view input) {
  const Memory file = test::in_memory(input);
  const Result<Model> model = open_safetensors(memory_source(file));
  if (!model) return;
  const std::byte* next = nullptr;
  for (const TensorView tensor : model->graph().initializer()) {
    const Result<Bytes> bytes = tensor.bytes();
    require(bytes.has_value(), "every tensor can be read");
    require(next == nullptr || bytes->data() == next, "each starts where the last ended");
    require(model->graph().find_initializer(tensor.name()) == tensor, "names are unique");
    next = bytes->data() + bytes->size();
  }
  require(next == nullptr || next == file.bytes.data() + input.size(), "the last ends the file");
}

void read_safetensors(std::string_view input) {
  read_all_tensors(input);
  // Most mutations of the JSON change its length, so the true one is put in too.
  const std::size_t end = input.rfind('}');
  if (end == std::string_view::npos || end < 8) return;
  read_all_tensors(wire::encode_little_endian(end + 1 - 8, 8).append(input.substr(8)));
}

const Target safetensors_target{"safetensors", read_safetensors};

}  // namespace
}  // namespace onnxmap::fuzz
