/* The C interface (C99). A program built against it runs with any later release: no call, number
 * or struct layout changes. A struct grows only into its reserved words, or if it carries its size.
 *
 * Views, lists and strings are plain values that borrow from their model until it is closed. Any
 * number of threads may read one model. A callback must return: it may not throw or `longjmp`. */
#ifndef ONNXMAP_ONNXMAP_H
#define ONNXMAP_ONNXMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "onnxmap/constants.h"

#if defined(__GNUC__)
#define ONNXMAP_C_API __attribute__((visibility("default")))
#else
#define ONNXMAP_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Values */

/** Any bytes, with no terminator. `data` is never null in one that the library gives. */
typedef struct onnxmap_string {
  const char* data;
  size_t size;
} onnxmap_string;

/** Any message. All zeros is an absent one, whose every field reads as absent. */
typedef struct onnxmap_view {
  int32_t message_type; /**< ONNXMAP_MESSAGE_*. */
  int32_t exists;
  uint64_t offset; /**< From the model's first byte. With the type, it identifies the message. */
  uint64_t reserved[6];
} onnxmap_view;

/** What is left of a repeated field. A copy goes on by itself. All zeros is an empty list. */
typedef struct onnxmap_list {
  uint64_t size;
  uint64_t reserved[15];
} onnxmap_list;

/* Errors. A call that can fail gives ONNXMAP_OK or an ONNXMAP_ERROR_* code. Its last argument may
 * be null; if not, it receives null or the details, which the caller frees. */

typedef int32_t onnxmap_status;
typedef struct onnxmap_error onnxmap_error;

/** The file, the cause and the place in one printable line, valid until the error is freed. */
ONNXMAP_C_API const char* onnxmap_error_message(const onnxmap_error* error);
/** Such as `graph.node[3].attribute[0].t`, or empty. */
ONNXMAP_C_API const char* onnxmap_error_field_path(const onnxmap_error* error);
/** From the model's first byte, or -1. */
ONNXMAP_C_API int64_t onnxmap_error_offset(const onnxmap_error* error);
/** Accepts null. */
ONNXMAP_C_API void onnxmap_error_free(onnxmap_error* error);

/* Opening */

typedef struct onnxmap_model onnxmap_model;

/** The caller's bytes. `release`, unless null, is called once when they are no longer needed: on
 * closing, or before a failed opening returns. */
typedef struct onnxmap_memory {
  const void* data;
  size_t size;
  void (*release)(void* context);
  void* context;
} onnxmap_memory;

/** Fills `file` with the whole data file that `location` names, or gives an error code. The
 * location is the model's own text, unchecked. A success is kept, and one model's calls never
 * overlap. */
typedef onnxmap_status (*onnxmap_resolver)(void* context, const char* location,
                                           onnxmap_memory* file);

/** Zero is every member's default. Opening copies the strings; a context must outlive the model. */
typedef struct onnxmap_open_options {
  uint32_t size;           /**< `sizeof(onnxmap_open_options)`, so that the struct can grow. */
  int32_t message_type;    /**< What the input holds, such as ONNXMAP_MESSAGE_TENSOR for a `.pb`. */
  int32_t verify;          /**< ONNXMAP_VERIFY_*. */
  int32_t loading;         /**< ONNXMAP_LOADING_*. */
  int32_t links;           /**< ONNXMAP_LINKS_*. */
  int32_t release_pages;   /**< Gives back the pages that walks touch between large payloads. */
  uint32_t max_nesting;    /**< Levels of messages: by default 100, and at most 1000. */
  uint32_t max_mappings;   /**< Data files mapped at once by the whole process. */
  const char* base_folder; /**< What locations are relative to. */
  const char* const* allowed_roots; /**< More folders that they may lead into, ending in null. */
  onnxmap_resolver resolver;        /**< Replaces the file system. */
  void* resolver_context;
} onnxmap_open_options;

#define ONNXMAP_TO_THE_END UINT64_MAX

/** `options` may be null. On failure, `*model` is null. */
ONNXMAP_C_API onnxmap_status onnxmap_open(const char* path, const onnxmap_open_options* options,
                                          onnxmap_model** model, onnxmap_error** error);
/** Part of a regular file. The caller may close `fd` at once. */
ONNXMAP_C_API onnxmap_status onnxmap_open_descriptor(int fd, uint64_t offset, uint64_t length,
                                                     const onnxmap_open_options* options,
                                                     onnxmap_model** model, onnxmap_error** error);
ONNXMAP_C_API onnxmap_status onnxmap_open_memory(onnxmap_memory memory,
                                                 const onnxmap_open_options* options,
                                                 onnxmap_model** model, onnxmap_error** error);
/** Accepts null. */
ONNXMAP_C_API void onnxmap_close(onnxmap_model* model);

/** The root message. */
ONNXMAP_C_API onnxmap_view onnxmap_model_view(const onnxmap_model* model);
/** The first damage that any view has met. With ONNXMAP_VERIFY_LAZY, ask after reading. */
ONNXMAP_C_API onnxmap_status onnxmap_model_damage(const onnxmap_model* model,
                                                  onnxmap_error** error);

/* Any field, by its name in ONNX's schema. A singular field counts as a list of one or none, so its
 * `index` is 0. What is absent, out of range, unknown or of another type reads as zero or empty.
 * `int` serves every integer and enum (a `uint64` keeps its bits), `real` both floats and doubles,
 * and `string` bytes too. */

ONNXMAP_C_API uint64_t onnxmap_get_size(onnxmap_view view, const char* field);
ONNXMAP_C_API int64_t onnxmap_get_int(onnxmap_view view, const char* field, uint64_t index);
ONNXMAP_C_API double onnxmap_get_real(onnxmap_view view, const char* field, uint64_t index);
ONNXMAP_C_API onnxmap_string onnxmap_get_string(onnxmap_view view, const char* field,
                                                uint64_t index);
ONNXMAP_C_API onnxmap_view onnxmap_get_view(onnxmap_view view, const char* field, uint64_t index);
/** Of a repeated field. Faster than indexing, and builds no index. */
ONNXMAP_C_API onnxmap_list onnxmap_get_list(onnxmap_view view, const char* field);

/** Each takes a list's first element. False if it is empty, or of another type. */
ONNXMAP_C_API bool onnxmap_next_int(onnxmap_list* list, int64_t* value);
ONNXMAP_C_API bool onnxmap_next_real(onnxmap_list* list, double* value);
ONNXMAP_C_API bool onnxmap_next_string(onnxmap_list* list, onnxmap_string* value);
ONNXMAP_C_API bool onnxmap_next_view(onnxmap_list* list, onnxmap_view* value);

/** A row of the schema. Its strings last as long as the program. */
typedef struct onnxmap_field {
  const char* name;
  const char* oneof; /**< Empty if it belongs to none. */
  uint32_t number;
  int32_t type;         /**< ONNXMAP_FIELD_*. */
  int32_t message_type; /**< What it holds, or -1. */
  int32_t is_repeated;
  uint64_t reserved[4];
} onnxmap_field;

/** Gives a message's fields by rising number, and false past the last. */
ONNXMAP_C_API bool onnxmap_field_at(int32_t message_type, size_t index, onnxmap_field* field);

/* The busiest messages, in one pass each. A view of another type reads as an empty one. */

typedef struct onnxmap_node {
  onnxmap_string name, op_type, domain, overload;
  onnxmap_list input, output; /**< Of strings. */
  onnxmap_list attribute;     /**< Of views. */
  uint64_t reserved[8];
} onnxmap_node;

typedef struct onnxmap_attribute {
  onnxmap_string name;
  onnxmap_string ref_attr_name; /**< If set, the value is that of the function's attribute. */
  int32_t type; /**< ONNXMAP_ATTRIBUTE_*, inferred if missing. It says which member is the value. */
  float f;
  int64_t i;
  onnxmap_string s;
  onnxmap_view view; /**< A tensor, graph, sparse tensor or type. */
  onnxmap_list list; /**< Any of the lists. */
  uint64_t reserved[8];
} onnxmap_attribute;

typedef struct onnxmap_tensor {
  onnxmap_string name;
  int32_t data_type; /**< ONNXMAP_DATA_*. */
  int32_t storage;   /**< ONNXMAP_STORAGE_*. */
  onnxmap_list dims;
  uint64_t reserved[8];
} onnxmap_tensor;

ONNXMAP_C_API onnxmap_node onnxmap_as_node(onnxmap_view view);
ONNXMAP_C_API onnxmap_attribute onnxmap_as_attribute(onnxmap_view view);
ONNXMAP_C_API onnxmap_tensor onnxmap_as_tensor(onnxmap_view view);

/** Each gives the last of that name, or an absent view. An attribute's name is usually a literal,
 * and an initializer's comes from the model. */
ONNXMAP_C_API onnxmap_view onnxmap_find_attribute(onnxmap_view node, const char* name);
ONNXMAP_C_API onnxmap_view onnxmap_find_initializer(onnxmap_view graph, onnxmap_string name);

/** Returns false to stop. A Constant's value is named after the node's output. */
typedef bool (*onnxmap_tensor_visitor)(void* context, onnxmap_view tensor, onnxmap_string name);
/** Visits every tensor at or below `root`: in attributes, subgraphs and functions too. */
ONNXMAP_C_API onnxmap_status onnxmap_all_tensors(onnxmap_view root, onnxmap_tensor_visitor visitor,
                                                 void* context, onnxmap_error** error);

/* A tensor's values, however and wherever they are stored. Bytes are in `raw_data` layout:
 * row-major, little-endian, sub-byte kinds packed. Strings are in the field `string_data`. */

ONNXMAP_C_API onnxmap_status onnxmap_tensor_element_count(onnxmap_view tensor, uint64_t* count,
                                                          onnxmap_error** error);
ONNXMAP_C_API onnxmap_status onnxmap_tensor_byte_size(onnxmap_view tensor, uint64_t* size,
                                                      onnxmap_error** error);
/** In place, read-only and often misaligned. ONNXMAP_STORAGE_TYPED may be
 * ONNXMAP_ERROR_NOT_IN_PLACE. */
ONNXMAP_C_API onnxmap_status onnxmap_tensor_bytes(onnxmap_view tensor, const void** data,
                                                  size_t* size, onnxmap_error** error);
/** `size` must be the tensor's byte size. */
ONNXMAP_C_API onnxmap_status onnxmap_tensor_copy_bytes(onnxmap_view tensor, void* out, size_t size,
                                                       onnxmap_error** error);
/** Converts any real type to floats or doubles, and an integer type to one that holds all its
 * values. `out` is an aligned array of `count` elements of `data_type`, as many as the tensor has.
 */
ONNXMAP_C_API onnxmap_status onnxmap_tensor_convert(onnxmap_view tensor, int32_t data_type,
                                                    void* out, size_t count, onnxmap_error** error);
/** Starts reading the data from disk, without waiting. */
ONNXMAP_C_API onnxmap_status onnxmap_tensor_prefetch(onnxmap_view tensor, onnxmap_error** error);
/** Takes the data's pages out of this process. They come back when next touched. */
ONNXMAP_C_API onnxmap_status onnxmap_tensor_release(onnxmap_view tensor, onnxmap_error** error);

/* Text. A name lasts as long as the program, and is empty for an unknown number. */

ONNXMAP_C_API const char* onnxmap_version(void);
ONNXMAP_C_API const char* onnxmap_status_name(onnxmap_status status);
ONNXMAP_C_API const char* onnxmap_message_type_name(int32_t message_type);
ONNXMAP_C_API const char* onnxmap_data_type_name(int32_t data_type);

/** Makes a model's text safe to print. As `snprintf` does, it writes what fits with a terminator,
 * and gives the whole length, which is at most four times the text's; zero if memory ran out. */
ONNXMAP_C_API size_t onnxmap_escape(onnxmap_string text, char* out, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
