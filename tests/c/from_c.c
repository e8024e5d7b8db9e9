/* Compiled as strict C99. */
#include "c/from_c.h"

/* The layouts that programs have been built against. Only one that carries its size may grow. */
#define FROZEN(type, member, at, bytes) \
  typedef char type##_is_frozen[offsetof(type, member) == (at) && sizeof(type) == (bytes) ? 1 : -1]
#if UINTPTR_MAX == UINT64_MAX
FROZEN(onnxmap_string, size, 8, 16);
FROZEN(onnxmap_view, offset, 8, 64);
FROZEN(onnxmap_list, size, 0, 128);
FROZEN(onnxmap_memory, context, 24, 32);
FROZEN(onnxmap_open_options, resolver_context, 56, 88);
FROZEN(onnxmap_finding, message, 16, 56);
FROZEN(onnxmap_check_options, no_data_files, 4, 8);
FROZEN(onnxmap_field, is_repeated, 28, 64);
FROZEN(onnxmap_node, attribute, 320, 512);
FROZEN(onnxmap_attribute, list, 128, 320);
FROZEN(onnxmap_tensor, dims, 24, 216);
FROZEN(onnxmap_read_request, size, 16, 24);
FROZEN(onnxmap_byte_source, is_thread_safe, 72, 144);
FROZEN(onnxmap_file_range, length, 16, 56);
FROZEN(onnxmap_axis_range, end, 16, 24);
FROZEN(onnxmap_slice, range_count, 72, 80);
FROZEN(onnxmap_loadable, segment_count, 88, 128);
FROZEN(onnxmap_load_request, size, 136, 144);
FROZEN(onnxmap_load_options, context, 32, 40);
FROZEN(onnxmap_buffer, size, 8, 16);
FROZEN(onnxmap_staged_part, size, 24, 64);
FROZEN(onnxmap_weight_options, window, 8, 16);
FROZEN(onnxmap_weight_chunk, last, 112, 152);
#endif

int64_t sum_from_c(onnxmap_view graph) {
  int64_t sum = 0;
  onnxmap_view view;
  onnxmap_list nodes = onnxmap_get_list(graph, "node");
  while (onnxmap_next_view(&nodes, &view)) {
    onnxmap_node node = onnxmap_as_node(view);
    while (onnxmap_next_view(&node.attribute, &view)) {
      onnxmap_attribute attribute = onnxmap_as_attribute(view);
      for (int64_t value; onnxmap_next_int(&attribute.list, &value);) sum += value;
    }
  }
  onnxmap_list tensors = onnxmap_get_list(graph, "initializer");
  while (onnxmap_next_view(&tensors, &view)) {
    unsigned char copy = 0;
    const void* data = &copy;
    size_t size = 1;
    const onnxmap_status status = onnxmap_as_tensor(view).storage == ONNXMAP_STORAGE_TYPED
                                      ? onnxmap_tensor_copy_bytes(view, &copy, size, NULL)
                                      : onnxmap_tensor_bytes(view, &data, &size, NULL);
    if (status != ONNXMAP_OK) return -status;
    sum += *(const unsigned char*)data;
  }
  return sum;
}
