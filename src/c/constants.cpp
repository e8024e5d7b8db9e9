// The C interface passes numbers through unchanged, so each must equal its C++ namesake.
#include "onnxmap/constants.h"

#include "onnxmap/check.hpp"
#include "onnxmap/onnxmap.hpp"

namespace onnxmap::c {

namespace {

template <class Enum>
consteval bool same(int constant, Enum enumerator) {
  return constant == static_cast<int>(enumerator);
}

static_assert(same(ONNXMAP_ERROR_INVALID_ARGUMENT, ErrorCode::invalid_argument));
static_assert(same(ONNXMAP_ERROR_UNSUPPORTED, ErrorCode::unsupported));
static_assert(same(ONNXMAP_ERROR_LIMIT_EXCEEDED, ErrorCode::limit_exceeded));
static_assert(same(ONNXMAP_ERROR_OUT_OF_MEMORY, ErrorCode::out_of_memory));
static_assert(same(ONNXMAP_ERROR_CANCELLED, ErrorCode::cancelled));
static_assert(same(ONNXMAP_ERROR_NOT_FOUND, ErrorCode::not_found));
static_assert(same(ONNXMAP_ERROR_PERMISSION_DENIED, ErrorCode::permission_denied));
static_assert(same(ONNXMAP_ERROR_NOT_A_REGULAR_FILE, ErrorCode::not_a_regular_file));
static_assert(same(ONNXMAP_ERROR_IO_ERROR, ErrorCode::io_error));
static_assert(same(ONNXMAP_ERROR_CHANGED, ErrorCode::changed));
static_assert(same(ONNXMAP_ERROR_EMPTY_FILE, ErrorCode::empty_file));
static_assert(same(ONNXMAP_ERROR_LFS_POINTER, ErrorCode::lfs_pointer));
static_assert(same(ONNXMAP_ERROR_TRUNCATED, ErrorCode::truncated));
static_assert(same(ONNXMAP_ERROR_ZERO_PADDED, ErrorCode::zero_padded));
static_assert(same(ONNXMAP_ERROR_WRONG_FORMAT, ErrorCode::wrong_format));
static_assert(same(ONNXMAP_ERROR_NO_GRAPH, ErrorCode::no_graph));
static_assert(same(ONNXMAP_ERROR_MALFORMED, ErrorCode::malformed));
static_assert(same(ONNXMAP_ERROR_UNKNOWN_DATA_TYPE, ErrorCode::unknown_data_type));
static_assert(same(ONNXMAP_ERROR_TYPE_MISMATCH, ErrorCode::type_mismatch));
static_assert(same(ONNXMAP_ERROR_BAD_SHAPE, ErrorCode::bad_shape));
static_assert(same(ONNXMAP_ERROR_SIZE_MISMATCH, ErrorCode::size_mismatch));
static_assert(same(ONNXMAP_ERROR_NOT_IN_PLACE, ErrorCode::not_in_place));
static_assert(same(ONNXMAP_ERROR_MISALIGNED, ErrorCode::misaligned));
static_assert(same(ONNXMAP_ERROR_BAD_SEGMENT, ErrorCode::bad_segment));
static_assert(same(ONNXMAP_ERROR_BAD_SPARSE_INDEX, ErrorCode::bad_sparse_index));
static_assert(same(ONNXMAP_ERROR_STREAMED, ErrorCode::streamed));
static_assert(same(ONNXMAP_ERROR_BAD_EXTERNAL_DATA, ErrorCode::bad_external_data));
static_assert(same(ONNXMAP_ERROR_FORBIDDEN_LOCATION, ErrorCode::forbidden_location));
static_assert(same(ONNXMAP_ERROR_UNKNOWN_NAME, ErrorCode::unknown_name));
static_assert(same(ONNXMAP_ERROR_BAD_GRAPH, ErrorCode::bad_graph));

static_assert(same(ONNXMAP_MESSAGE_MODEL, MessageType::model));
static_assert(same(ONNXMAP_MESSAGE_GRAPH, MessageType::graph));
static_assert(same(ONNXMAP_MESSAGE_NODE, MessageType::node));
static_assert(same(ONNXMAP_MESSAGE_ATTRIBUTE, MessageType::attribute));
static_assert(same(ONNXMAP_MESSAGE_TENSOR, MessageType::tensor));
static_assert(same(ONNXMAP_MESSAGE_SEGMENT, MessageType::segment));
static_assert(same(ONNXMAP_MESSAGE_SPARSE_TENSOR, MessageType::sparse_tensor));
static_assert(same(ONNXMAP_MESSAGE_VALUE_INFO, MessageType::value_info));
static_assert(same(ONNXMAP_MESSAGE_TYPE, MessageType::type));
static_assert(same(ONNXMAP_MESSAGE_TENSOR_TYPE, MessageType::tensor_type));
static_assert(same(ONNXMAP_MESSAGE_SEQUENCE_TYPE, MessageType::sequence_type));
static_assert(same(ONNXMAP_MESSAGE_MAP_TYPE, MessageType::map_type));
static_assert(same(ONNXMAP_MESSAGE_OPAQUE_TYPE, MessageType::opaque_type));
static_assert(same(ONNXMAP_MESSAGE_SPARSE_TENSOR_TYPE, MessageType::sparse_tensor_type));
static_assert(same(ONNXMAP_MESSAGE_OPTIONAL_TYPE, MessageType::optional_type));
static_assert(same(ONNXMAP_MESSAGE_TENSOR_SHAPE, MessageType::tensor_shape));
static_assert(same(ONNXMAP_MESSAGE_DIMENSION, MessageType::dimension));
static_assert(same(ONNXMAP_MESSAGE_FUNCTION, MessageType::function));
static_assert(same(ONNXMAP_MESSAGE_STRING_STRING_ENTRY, MessageType::string_string_entry));
static_assert(same(ONNXMAP_MESSAGE_OPERATOR_SET_ID, MessageType::operator_set_id));
static_assert(same(ONNXMAP_MESSAGE_TENSOR_ANNOTATION, MessageType::tensor_annotation));
static_assert(same(ONNXMAP_MESSAGE_TRAINING_INFO, MessageType::training_info));
static_assert(same(ONNXMAP_MESSAGE_DEVICE_CONFIGURATION, MessageType::device_configuration));
static_assert(same(ONNXMAP_MESSAGE_NODE_DEVICE_CONFIGURATION,
                   MessageType::node_device_configuration));
static_assert(same(ONNXMAP_MESSAGE_SHARDING_SPEC, MessageType::sharding_spec));
static_assert(same(ONNXMAP_MESSAGE_INT_INT_LIST_ENTRY, MessageType::int_int_list_entry));
static_assert(same(ONNXMAP_MESSAGE_SHARDED_DIM, MessageType::sharded_dim));
static_assert(same(ONNXMAP_MESSAGE_SIMPLE_SHARDED_DIM, MessageType::simple_sharded_dim));
static_assert(same(ONNXMAP_MESSAGE_SEQUENCE, MessageType::sequence));
static_assert(same(ONNXMAP_MESSAGE_MAP, MessageType::map));
static_assert(same(ONNXMAP_MESSAGE_OPTIONAL, MessageType::optional));
static_assert(same(ONNXMAP_MESSAGE_OPERATOR_SET, MessageType::operator_set));
static_assert(same(ONNXMAP_MESSAGE_OPERATOR_ENTRY, MessageType::operator_entry));

static_assert(same(ONNXMAP_FIELD_INT32, FieldType::int32));
static_assert(same(ONNXMAP_FIELD_INT64, FieldType::int64));
static_assert(same(ONNXMAP_FIELD_UINT64, FieldType::uint64));
static_assert(same(ONNXMAP_FIELD_FLOAT32, FieldType::float32));
static_assert(same(ONNXMAP_FIELD_FLOAT64, FieldType::float64));
static_assert(same(ONNXMAP_FIELD_ENUMERATION, FieldType::enumeration));
static_assert(same(ONNXMAP_FIELD_STRING, FieldType::string));
static_assert(same(ONNXMAP_FIELD_BYTES, FieldType::bytes));
static_assert(same(ONNXMAP_FIELD_MESSAGE, FieldType::message));

static_assert(same(ONNXMAP_DATA_UNDEFINED, DataType::undefined));
static_assert(same(ONNXMAP_DATA_FLOAT32, DataType::float32));
static_assert(same(ONNXMAP_DATA_UINT8, DataType::uint8));
static_assert(same(ONNXMAP_DATA_INT8, DataType::int8));
static_assert(same(ONNXMAP_DATA_UINT16, DataType::uint16));
static_assert(same(ONNXMAP_DATA_INT16, DataType::int16));
static_assert(same(ONNXMAP_DATA_INT32, DataType::int32));
static_assert(same(ONNXMAP_DATA_INT64, DataType::int64));
static_assert(same(ONNXMAP_DATA_STRING, DataType::string));
static_assert(same(ONNXMAP_DATA_BOOLEAN, DataType::boolean));
static_assert(same(ONNXMAP_DATA_FLOAT16, DataType::float16));
static_assert(same(ONNXMAP_DATA_FLOAT64, DataType::float64));
static_assert(same(ONNXMAP_DATA_UINT32, DataType::uint32));
static_assert(same(ONNXMAP_DATA_UINT64, DataType::uint64));
static_assert(same(ONNXMAP_DATA_COMPLEX64, DataType::complex64));
static_assert(same(ONNXMAP_DATA_COMPLEX128, DataType::complex128));
static_assert(same(ONNXMAP_DATA_BFLOAT16, DataType::bfloat16));
static_assert(same(ONNXMAP_DATA_FLOAT8E4M3FN, DataType::float8e4m3fn));
static_assert(same(ONNXMAP_DATA_FLOAT8E4M3FNUZ, DataType::float8e4m3fnuz));
static_assert(same(ONNXMAP_DATA_FLOAT8E5M2, DataType::float8e5m2));
static_assert(same(ONNXMAP_DATA_FLOAT8E5M2FNUZ, DataType::float8e5m2fnuz));
static_assert(same(ONNXMAP_DATA_UINT4, DataType::uint4));
static_assert(same(ONNXMAP_DATA_INT4, DataType::int4));
static_assert(same(ONNXMAP_DATA_FLOAT4E2M1, DataType::float4e2m1));
static_assert(same(ONNXMAP_DATA_FLOAT8E8M0, DataType::float8e8m0));
static_assert(same(ONNXMAP_DATA_UINT2, DataType::uint2));
static_assert(same(ONNXMAP_DATA_INT2, DataType::int2));
static_assert(same(ONNXMAP_DATA_FLOAT6E2M3, DataType::float6e2m3));
static_assert(same(ONNXMAP_DATA_FLOAT6E3M2, DataType::float6e3m2));

static_assert(same(ONNXMAP_ATTRIBUTE_UNDEFINED, AttributeType::undefined));
static_assert(same(ONNXMAP_ATTRIBUTE_FLOAT32, AttributeType::float32));
static_assert(same(ONNXMAP_ATTRIBUTE_INT64, AttributeType::int64));
static_assert(same(ONNXMAP_ATTRIBUTE_STRING, AttributeType::string));
static_assert(same(ONNXMAP_ATTRIBUTE_TENSOR, AttributeType::tensor));
static_assert(same(ONNXMAP_ATTRIBUTE_GRAPH, AttributeType::graph));
static_assert(same(ONNXMAP_ATTRIBUTE_FLOATS, AttributeType::floats));
static_assert(same(ONNXMAP_ATTRIBUTE_INTS, AttributeType::ints));
static_assert(same(ONNXMAP_ATTRIBUTE_STRINGS, AttributeType::strings));
static_assert(same(ONNXMAP_ATTRIBUTE_TENSORS, AttributeType::tensors));
static_assert(same(ONNXMAP_ATTRIBUTE_GRAPHS, AttributeType::graphs));
static_assert(same(ONNXMAP_ATTRIBUTE_SPARSE_TENSOR, AttributeType::sparse_tensor));
static_assert(same(ONNXMAP_ATTRIBUTE_SPARSE_TENSORS, AttributeType::sparse_tensors));
static_assert(same(ONNXMAP_ATTRIBUTE_TYPE_PROTO, AttributeType::type_proto));
static_assert(same(ONNXMAP_ATTRIBUTE_TYPE_PROTOS, AttributeType::type_protos));

static_assert(same(ONNXMAP_STORAGE_RAW, Storage::raw));
static_assert(same(ONNXMAP_STORAGE_TYPED, Storage::typed));
static_assert(same(ONNXMAP_STORAGE_EXTERNAL, Storage::external));

static_assert(same(ONNXMAP_FINDING_DAMAGED, FindingCode::damaged));
static_assert(same(ONNXMAP_FINDING_INVALID_TEXT, FindingCode::invalid_text));
static_assert(same(ONNXMAP_FINDING_MORE_FINDINGS, FindingCode::more_findings));
static_assert(same(ONNXMAP_FINDING_TOO_LARGE, FindingCode::too_large));
static_assert(same(ONNXMAP_FINDING_BAD_IR_VERSION, FindingCode::bad_ir_version));
static_assert(same(ONNXMAP_FINDING_BAD_OPSET_IMPORT, FindingCode::bad_opset_import));
static_assert(same(ONNXMAP_FINDING_DOMAIN_NOT_IMPORTED, FindingCode::domain_not_imported));
static_assert(same(ONNXMAP_FINDING_MISSING_NAME, FindingCode::missing_name));
static_assert(same(ONNXMAP_FINDING_DUPLICATE_NAME, FindingCode::duplicate_name));
static_assert(same(ONNXMAP_FINDING_SHADOWED_NAME, FindingCode::shadowed_name));
static_assert(same(ONNXMAP_FINDING_UNDEFINED_INPUT, FindingCode::undefined_input));
static_assert(same(ONNXMAP_FINDING_REDEFINED_VALUE, FindingCode::redefined_value));
static_assert(same(ONNXMAP_FINDING_UNDEFINED_OUTPUT, FindingCode::undefined_output));
static_assert(same(ONNXMAP_FINDING_INITIALIZER_NOT_INPUT, FindingCode::initializer_not_input));
static_assert(same(ONNXMAP_FINDING_INCOMPLETE_TYPE, FindingCode::incomplete_type));
static_assert(same(ONNXMAP_FINDING_BAD_DATA_TYPE, FindingCode::bad_data_type));
static_assert(same(ONNXMAP_FINDING_DATA_TYPE_TOO_NEW, FindingCode::data_type_too_new));
static_assert(same(ONNXMAP_FINDING_MISSING_OP_TYPE, FindingCode::missing_op_type));
static_assert(same(ONNXMAP_FINDING_UNCONNECTED_NODE, FindingCode::unconnected_node));
static_assert(same(ONNXMAP_FINDING_MISSING_ATTRIBUTE_TYPE, FindingCode::missing_attribute_type));
static_assert(same(ONNXMAP_FINDING_BAD_ATTRIBUTE_VALUE, FindingCode::bad_attribute_value));
static_assert(same(ONNXMAP_FINDING_BAD_ATTRIBUTE_REFERENCE, FindingCode::bad_attribute_reference));
static_assert(same(ONNXMAP_FINDING_BAD_SHAPE, FindingCode::bad_shape));
static_assert(same(ONNXMAP_FINDING_BAD_SEGMENT, FindingCode::bad_segment));
static_assert(same(ONNXMAP_FINDING_WRONG_DATA_FIELD, FindingCode::wrong_data_field));
static_assert(same(ONNXMAP_FINDING_SIZE_MISMATCH, FindingCode::size_mismatch));
static_assert(same(ONNXMAP_FINDING_VALUE_OUT_OF_RANGE, FindingCode::value_out_of_range));
static_assert(same(ONNXMAP_FINDING_BAD_SPARSE_INDEX, FindingCode::bad_sparse_index));
static_assert(same(ONNXMAP_FINDING_NOT_FINITE, FindingCode::not_finite));
static_assert(same(ONNXMAP_FINDING_VALUES_NOT_CHECKED, FindingCode::values_not_checked));
static_assert(same(ONNXMAP_FINDING_BAD_EXTERNAL_DATA, FindingCode::bad_external_data));
static_assert(same(ONNXMAP_FINDING_FORBIDDEN_LOCATION, FindingCode::forbidden_location));
static_assert(same(ONNXMAP_FINDING_UNREADABLE_DATA_FILE, FindingCode::unreadable_data_file));
static_assert(same(ONNXMAP_FINDING_DATA_FILE_TOO_SHORT, FindingCode::data_file_too_short));
static_assert(same(ONNXMAP_FINDING_CHECKSUM_MISMATCH, FindingCode::checksum_mismatch));
static_assert(same(ONNXMAP_FINDING_RECURSIVE_FUNCTION, FindingCode::recursive_function));
static_assert(same(ONNXMAP_FINDING_FUNCTION_LIMIT, FindingCode::function_limit));
static_assert(same(ONNXMAP_FINDING_BAD_CONTAINER, FindingCode::bad_container));

static_assert(same(ONNXMAP_SEVERITY_WARNING, Severity::warning));
static_assert(same(ONNXMAP_SEVERITY_ERROR, Severity::error));
static_assert(same(ONNXMAP_VERIFY_EAGER, Verify::eager));
static_assert(same(ONNXMAP_VERIFY_LAZY, Verify::lazy));
static_assert(same(ONNXMAP_LOADING_MAP, Loading::map));
static_assert(same(ONNXMAP_LOADING_READ, Loading::read));
static_assert(same(ONNXMAP_LOADING_RANGES, Loading::ranges));
static_assert(same(ONNXMAP_LINKS_CONFINED, Links::confined));
static_assert(same(ONNXMAP_LINKS_STRICT, Links::strict));
static_assert(same(ONNXMAP_DIRECT_IO_AUTOMATIC, DirectIo::automatic));
static_assert(same(ONNXMAP_DIRECT_IO_NEVER, DirectIo::never));
static_assert(same(ONNXMAP_DIRECT_IO_ALWAYS, DirectIo::always));
static_assert(same(ONNXMAP_WEIGHT_ORDER_FILE, WeightOrder::file));
static_assert(same(ONNXMAP_WEIGHT_ORDER_LISTED, WeightOrder::listed));

static_assert(ONNXMAP_MESSAGE_OPERATOR_ENTRY + 1 == detail::message_count, "a constant is missing");

}  // namespace

}  // namespace onnxmap::c
