/* Lists every tensor of a model through the C interface: name, type, shape and size.
 *
 *   list_tensors MODEL
 */
#include <inttypes.h>
#include <onnxmap/onnxmap.h>
#include <stdio.h>

static bool print_tensor(void* context, onnxmap_view view, onnxmap_string name) {
  char printable[256];
  const size_t length = onnxmap_escape(name, printable, sizeof printable);
  onnxmap_tensor tensor = onnxmap_as_tensor(view);
  printf("%s%s %s [", printable, length < sizeof printable ? "" : "...",
         onnxmap_data_type_name(tensor.data_type));
  for (int64_t dim; onnxmap_next_int(&tensor.dims, &dim);) {
    printf("%" PRId64 "%s", dim, tensor.dims.size != 0 ? ", " : "");
  }

  uint64_t size = 0;
  if (onnxmap_tensor_byte_size(view, &size, NULL) == ONNXMAP_OK) {
    printf("] %" PRIu64 " bytes\n", size);
    *(uint64_t*)context += size;
  } else {
    printf("]\n"); /* Strings, say, have no fixed size. */
  }
  return true;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: list_tensors MODEL\n", stderr);
    return 2;
  }
  onnxmap_model* model = NULL;
  onnxmap_error* error = NULL;
  uint64_t total = 0;
  onnxmap_status status = onnxmap_open(argv[1], NULL, &model, &error);
  if (status == ONNXMAP_OK) {
    status = onnxmap_all_tensors(onnxmap_model_view(model), print_tensor, &total, &error);
  }
  if (status == ONNXMAP_OK) {
    printf("%" PRIu64 " bytes in all\n", total);
  } else {
    fputs(onnxmap_error_message(error), stderr);
    fputs("\n", stderr);
  }
  onnxmap_error_free(error);
  onnxmap_close(model);
  return status == ONNXMAP_OK ? 0 : 1;
}
