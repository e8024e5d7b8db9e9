/* The C interface (C99). A program built against it runs with any later release: no call, number
 * or struct layout changes. A struct grows only into its reserved words, or if it carries its size.
 *
 * Views, lists and strings are plain values that borrow from their model until it is closed. Any
 * number of threads may read one model, and any one may then close it. A callback must return: it
 * may not throw or `longjmp`. */
#ifndef ONNXMAP_ONNXMAP_H
#define ONNXMAP_ONNXMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "onnxmap/constants.h"

#if defined(ONNXMAP_BUILDING_DLL)
#define ONNXMAP_C_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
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
/** The cause alone, with the cure where one is known. */
ONNXMAP_C_API const char* onnxmap_error_reason(const onnxmap_error* error);
/** The file as the caller named it, or empty. */
ONNXMAP_C_API const char* onnxmap_error_file(const onnxmap_error* error);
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

/** `size` bytes from `offset` on, which never reach past the end of the file. `into` may be
 * uninitialized. */
typedef struct onnxmap_read_request {
  uint64_t offset;
  void* into;
  size_t size;
} onnxmap_read_request;

/** One file in any storage, read by ranges. Start from all zeros: only `file_size` and `read` are
 * needed. Text that a callback gives is copied at once, on the same thread, and may be null. */
typedef struct onnxmap_byte_source {
  uint64_t file_size;
  const char* name; /**< What errors call it. It is copied. */
  void* context;
  /** Fills every request, in any order, and adds the bytes that it wrote to `*written`, which
   * starts at zero. Fewer than were asked for make the call that needed them fail with
   * ONNXMAP_ERROR_TRUNCATED. */
  onnxmap_status (*read)(void* context, const onnxmap_read_request* requests, size_t count,
                         uint64_t* written);
  /** Fills `file` with the data file that `location` names, unless the options give a resolver or a
   * base folder. The location is the model's own text, unchecked. A success is kept. */
  onnxmap_status (*open_data_file)(void* context, const char* location,
                                   struct onnxmap_byte_source* file);
  /** The cause in words, asked just after either of those fails. */
  const char* (*reason)(void* context);
  /** Any text that differs once the content does. It is asked on opening and after each read, and a
   * difference fails that read with ONNXMAP_ERROR_CHANGED. */
  const char* (*identity)(void* context);
  /** Advice that this range is about to be read. It should not wait. */
  void (*will_read)(void* context, uint64_t offset, uint64_t length);
  /** Called once, and last: on closing, or before a failed opening returns. A model's source and
   * those of its data files are released in any order. */
  void (*release)(void* context);
  /** Whether calls may overlap, and come from the library's own threads. If not, they come one at a
   * time, from the threads that call into the library. */
  int32_t is_thread_safe;
  /** Whether each call waits long, as one to a server does. Reads are then fewer and wider. */
  int32_t is_distant;
  uint64_t reserved[8];
} onnxmap_byte_source;

/** Zero is every member's default. Opening copies the strings; a context must outlive the model. */
typedef struct onnxmap_open_options {
  uint32_t size;           /**< `sizeof(onnxmap_open_options)`, so that the struct can grow. */
  int32_t message_type;    /**< What the input holds, such as ONNXMAP_MESSAGE_TENSOR for a `.pb`. */
  int32_t verify;          /**< ONNXMAP_VERIFY_*. */
  int32_t loading;         /**< ONNXMAP_LOADING_*. */
  int32_t links;           /**< ONNXMAP_LINKS_*. */
  int32_t release_pages;   /**< Gives back the pages that whole passes leave behind them. */
  uint32_t max_nesting;    /**< Levels of messages: by default 100, and at most 1000. */
  uint32_t max_mappings;   /**< Data files mapped at once by the whole process. */
  const char* base_folder; /**< What locations are relative to. */
  const char* const* allowed_roots; /**< More folders that they may lead into, ending in null. */
  onnxmap_resolver resolver;        /**< Replaces the file system. */
  void* resolver_context;
  uint64_t max_structure_bytes; /**< What is held of a model that is read by ranges. */
  uint32_t threads;             /**< That its loads use by default. One starts none. */
  uint32_t reserved;
  uint64_t max_dense_bytes; /**< The size of a sparse tensor's dense form. */
} onnxmap_open_options;

/** As `set_guard_enabled` in onnxmap/guard.hpp: for a host that allows no signal handler. */
ONNXMAP_C_API void onnxmap_set_guard_enabled(bool enabled);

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
ONNXMAP_C_API onnxmap_status onnxmap_open_source(onnxmap_byte_source source,
                                                 const onnxmap_open_options* options,
                                                 onnxmap_model** model, onnxmap_error** error);
/** Accepts null. */
ONNXMAP_C_API void onnxmap_close(onnxmap_model* model);

/** The root message. */
ONNXMAP_C_API onnxmap_view onnxmap_model_view(const onnxmap_model* model);
/** The first damage that any view has met. With ONNXMAP_VERIFY_LAZY, ask after reading. It gives
 * ONNXMAP_ERROR_CHANGED once a file that could not be guarded has been written to. */
ONNXMAP_C_API onnxmap_status onnxmap_model_damage(const onnxmap_model* model,
                                                  onnxmap_error** error);

/** Does now what ONNXMAP_VERIFY_LAZY skipped. */
ONNXMAP_C_API onnxmap_status onnxmap_verify(const onnxmap_model* model, onnxmap_error** error);

/* ONNX's structural rules. Operators are not checked, and no shape is inferred. */

/** Its strings last only for the visitor's call. */
typedef struct onnxmap_finding {
  int32_t severity;       /**< ONNXMAP_SEVERITY_*. */
  int32_t code;           /**< ONNXMAP_FINDING_*: which rule is broken. */
  const char* field_path; /**< Empty for the root message. */
  const char* message;    /**< Text from the model is already escaped. */
  uint64_t reserved[4];
} onnxmap_finding;

/** Returns false to be told of no more. */
typedef bool (*onnxmap_finding_visitor)(void* context, const onnxmap_finding* finding);

/** Zero is every member's default. */
typedef struct onnxmap_check_options {
  uint32_t size;         /**< `sizeof(onnxmap_check_options)`, so that the struct can grow. */
  int32_t no_data_files; /**< Does not look for them. */
} onnxmap_check_options;

/** Succeeds whatever the findings are. `options` may be null. */
ONNXMAP_C_API onnxmap_status onnxmap_check(const onnxmap_model* model,
                                           const onnxmap_check_options* options,
                                           onnxmap_finding_visitor visitor, void* context,
                                           onnxmap_error** error);

/* A serialized model whose large tensors point into the files of another, so that a runtime can map
 * the weights where they lie. It is right only while those files stay as they are. */

typedef struct onnxmap_skeleton onnxmap_skeleton;

/** The model and its data must lie in files with paths. On failure, `*skeleton` is null. It does
 * not need the model afterwards. */
ONNXMAP_C_API onnxmap_status onnxmap_make_skeleton(const onnxmap_model* model,
                                                   onnxmap_skeleton** skeleton,
                                                   onnxmap_error** error);
ONNXMAP_C_API onnxmap_string onnxmap_skeleton_bytes(const onnxmap_skeleton* skeleton);
/** What its locations are relative to: absolute, with no link in it. */
ONNXMAP_C_API const char* onnxmap_skeleton_folder(const onnxmap_skeleton* skeleton);
/** Accepts null. */
ONNXMAP_C_API void onnxmap_skeleton_free(onnxmap_skeleton* skeleton);

/* Any field, by its name in ONNX's schema. A singular field counts as a list of one or none, so its
 * `index` is 0. What is absent or out of range reads as zero or empty. `int` serves every integer
 * and enum (a `uint64` keeps its bits), `real` both floats and doubles, and `string` bytes too.
 *
 * A name that the message does not have, or a call of another type than the field, is a mistake in
 * the program: it is printed, and the process aborts. `onnxmap_field_at` lists what there is. */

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
/** In place, read-only and often misaligned. ONNXMAP_STORAGE_TYPED, and a tensor that is read by
 * ranges, may be ONNXMAP_ERROR_NOT_IN_PLACE. */
ONNXMAP_C_API onnxmap_status onnxmap_tensor_bytes(onnxmap_view tensor, const void** data,
                                                  size_t* size, onnxmap_error** error);

typedef struct onnxmap_file_range {
  const char* path; /**< Absolute, and valid until closing. Empty for a descriptor or a source. */
  uint64_t offset;
  uint64_t length;
  uint64_t reserved[4];
} onnxmap_file_range;

/** Where the bytes lie on disk, without reading them. Fails if they need decoding, or are in the
 * caller's memory. */
ONNXMAP_C_API onnxmap_status onnxmap_tensor_file_range(onnxmap_view tensor,
                                                       onnxmap_file_range* range,
                                                       onnxmap_error** error);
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

/* A sparse tensor of a fixed-width type, as one array with zeros in its gaps. */

ONNXMAP_C_API onnxmap_status onnxmap_sparse_dense_byte_size(onnxmap_view sparse, uint64_t* size,
                                                            onnxmap_error** error);
/** `size` must be that size. */
ONNXMAP_C_API onnxmap_status onnxmap_sparse_densify(onnxmap_view sparse, void* out, size_t size,
                                                    onnxmap_error** error);

/* A box cut from a tensor of any fixed-width type. */

/** Indices [begin, end) along one axis. A negative axis counts from the last. */
typedef struct onnxmap_axis_range {
  int64_t axis, begin, end;
} onnxmap_axis_range;

/** Axes that no range names are taken whole. */
typedef struct onnxmap_slice {
  onnxmap_view tensor;
  const onnxmap_axis_range* ranges;
  size_t range_count;
} onnxmap_slice;

ONNXMAP_C_API onnxmap_status onnxmap_slice_byte_size(onnxmap_slice slice, uint64_t* size,
                                                     onnxmap_error** error);
/** `size` must be the slice's byte size. */
ONNXMAP_C_API onnxmap_status onnxmap_slice_copy_bytes(onnxmap_slice slice, void* out, size_t size,
                                                      onnxmap_error** error);
/** `offset` is from the tensor's first byte. Returns false to stop. */
typedef bool (*onnxmap_run_visitor)(void* context, uint64_t offset, const void* data, size_t size);
/** Visits the stretches of the tensor's bytes that make up the slice, in place and in order. Fails
 * as `onnxmap_tensor_bytes` does, and where a run of sub-byte elements shares a byte with others.
 */
ONNXMAP_C_API onnxmap_status onnxmap_slice_runs(onnxmap_slice slice, onnxmap_run_visitor visitor,
                                                void* context, onnxmap_error** error);
/** As a tensor's, but for the slice's pages alone. */
ONNXMAP_C_API onnxmap_status onnxmap_slice_prefetch(onnxmap_slice slice, onnxmap_error** error);
ONNXMAP_C_API onnxmap_status onnxmap_slice_release(onnxmap_slice slice, onnxmap_error** error);

/* Many tensors into the caller's memory, as fast as the disk or the cache gives them. */

/** Start from all zeros. Set `tensor`, with `ranges` for a slice of it, or else `segments`. */
typedef struct onnxmap_loadable {
  onnxmap_view tensor;
  const onnxmap_axis_range* ranges;
  size_t range_count;
  const onnxmap_view* segments; /**< All the chunks of one tensor, in any order. */
  size_t segment_count;
  uint64_t reserved[4];
} onnxmap_loadable;

/** The chunks of a graph's initializer, in order: itself, unless it has a `segment`. It writes as
 * many as fit, and sets `count` to how many there are. Fails on a gap or an overlap, and with
 * ONNXMAP_ERROR_UNKNOWN_NAME if there is none. */
ONNXMAP_C_API onnxmap_status onnxmap_find_segments(onnxmap_view graph, onnxmap_string name,
                                                   onnxmap_view* segments, size_t capacity,
                                                   size_t* count, onnxmap_error** error);
ONNXMAP_C_API onnxmap_status onnxmap_loadable_byte_size(onnxmap_loadable what, uint64_t* size,
                                                        onnxmap_error** error);

typedef struct onnxmap_load_request {
  onnxmap_loadable what;
  void* destination; /**< At any alignment, and apart from every other. */
  size_t size;       /**< Exactly the byte size of `what`. */
} onnxmap_load_request;

/** Zero is every member's default. Both callbacks run on the calling thread. */
typedef struct onnxmap_load_options {
  uint32_t size;     /**< `sizeof(onnxmap_load_options)`, so that the struct can grow. */
  uint32_t threads;  /**< How many reads may be under way, the calling thread's included. */
  int32_t direct_io; /**< ONNXMAP_DIRECT_IO_*: when to read past the page cache. */
  int32_t reserved;
  /** Told every few megabytes. */
  void (*progress)(void* context, uint64_t done, uint64_t total);
  /** Asked as often. True ends the call with ONNXMAP_ERROR_CANCELLED. */
  bool (*cancelled)(void* context);
  void* context;
} onnxmap_load_options;

/** The requests may come in any order, and from several models. A bad one is refused before
 * anything is written. After any other failure, the destinations hold nothing of use. No thread
 * outlives the call. `options` may be null. */
ONNXMAP_C_API onnxmap_status onnxmap_load(const onnxmap_load_request* requests, size_t count,
                                          const onnxmap_load_options* options,
                                          onnxmap_error** error);

typedef struct onnxmap_buffer {
  void* data;
  size_t size;
} onnxmap_buffer;

/** A stretch of one item: a whole number of elements. */
typedef struct onnxmap_staged_part {
  size_t item;      /**< Its position in the list. */
  uint64_t offset;  /**< Of these bytes in the item. */
  const void* data; /**< A multiple of 64 bytes into the buffer. */
  size_t size;
  uint64_t reserved[4];
} onnxmap_staged_part;

typedef struct onnxmap_hold onnxmap_hold;

/** In the callback, keeps that part's buffer from being filled again. Null if memory ran out. The
 * load does not wait for holds before it ends. */
ONNXMAP_C_API onnxmap_hold* onnxmap_hold_buffer(const onnxmap_staged_part* part);
/** Ends a hold, on any thread. Null is ignored. */
ONNXMAP_C_API void onnxmap_give_back(onnxmap_hold* hold);

/** Unless it is held, the buffer at that position is filled again once this returns. An error code
 * ends the load, which then gives it, or ONNXMAP_ERROR_IO_ERROR for a number that is no code. */
typedef onnxmap_status (*onnxmap_on_staged)(void* context, size_t buffer,
                                            const onnxmap_staged_part* parts, size_t count);

/** Loads through a few buffers of at least 256 bytes, such as a GPU's pinned memory. `on_ready`
 * runs on the calling thread for each that is full, while the others are being filled. Items come
 * in the order of their files, and each one's parts in order. An empty item has no part. */
ONNXMAP_C_API onnxmap_status onnxmap_load_staged(const onnxmap_loadable* items, size_t count,
                                                 const onnxmap_buffer* buffers, size_t buffer_count,
                                                 onnxmap_on_staged on_ready, void* context,
                                                 const onnxmap_load_options* options,
                                                 onnxmap_error** error);

/* One pass over the data of many tensors, which reads ahead and releases pages behind. A stream is
 * for one thread at a time, and must be closed before its models are. */

typedef struct onnxmap_weight_stream onnxmap_weight_stream;

/** Zero is every member's default. */
typedef struct onnxmap_weight_options {
  uint32_t size; /**< `sizeof(onnxmap_weight_options)`, so that the struct can grow. */
  int32_t order; /**< ONNXMAP_WEIGHT_ORDER_*. */
  size_t window; /**< About how many bytes stay resident: by default 32 MiB. */
} onnxmap_weight_options;

/** A stretch of one tensor: a whole number of elements. An empty tensor gives one empty chunk. */
typedef struct onnxmap_weight_chunk {
  onnxmap_view tensor;
  onnxmap_string name;
  size_t position;  /**< Of the tensor in the list, or in `onnxmap_all_tensors`. */
  uint64_t offset;  /**< Of these bytes in the tensor. */
  const void* data; /**< Never null, and valid until the next call on the stream. */
  size_t size;
  int32_t last;
  uint64_t reserved[4];
} onnxmap_weight_chunk;

/** Over every tensor at or below `root`, but strings. A sparse tensor's values and indices come as
 * two tensors, and a Constant's `value_floats` or the like as one. `options` may be null. On
 * failure, `*stream` is null. */
ONNXMAP_C_API onnxmap_status onnxmap_weight_stream_open(onnxmap_view root,
                                                        const onnxmap_weight_options* options,
                                                        onnxmap_weight_stream** stream,
                                                        onnxmap_error** error);
/** Over a list, which is not needed afterwards. */
ONNXMAP_C_API onnxmap_status onnxmap_weight_stream_open_list(const onnxmap_view* tensors,
                                                             size_t count,
                                                             const onnxmap_weight_options* options,
                                                             onnxmap_weight_stream** stream,
                                                             onnxmap_error** error);
/** Test the status first. If a tensor cannot be read it fails, with only `position` set, and
 * another call goes on with the next tensor. At the end it succeeds, and `chunk->tensor.exists` is
 * zero. */
ONNXMAP_C_API onnxmap_status onnxmap_weight_stream_next(onnxmap_weight_stream* stream,
                                                        onnxmap_weight_chunk* chunk,
                                                        onnxmap_error** error);
/** Accepts null. */
ONNXMAP_C_API void onnxmap_weight_stream_close(onnxmap_weight_stream* stream);

/* Text. A name lasts as long as the program, and is empty for an unknown number. */

ONNXMAP_C_API const char* onnxmap_version(void);
ONNXMAP_C_API const char* onnxmap_status_name(onnxmap_status status);
ONNXMAP_C_API const char* onnxmap_message_type_name(int32_t message_type);
ONNXMAP_C_API const char* onnxmap_data_type_name(int32_t data_type);
ONNXMAP_C_API const char* onnxmap_attribute_type_name(int32_t attribute_type);
ONNXMAP_C_API const char* onnxmap_finding_code_name(int32_t code);

/** Makes a model's text safe to print. As `snprintf` does, it writes what fits with a terminator,
 * and gives the whole length, which is at most four times the text's; zero if memory ran out. */
ONNXMAP_C_API size_t onnxmap_escape(onnxmap_string text, char* out, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
