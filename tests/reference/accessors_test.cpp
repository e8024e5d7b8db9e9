#include <gtest/gtest.h>

#include <concepts>
#include <random>
#include <string>
#include <type_traits>

#include "onnxmap/onnxmap.hpp"
#include "reference/random_message.hpp"
#include "support/compare.hpp"

// Calls each accessor by the same name on both libraries, as a ported loader would.
namespace onnxmap::test {
namespace {

template <class Theirs, class Ours>
bool same_value(const Theirs& theirs, const Ours& ours) {
  if constexpr (std::derived_from<Ours, View>) {
    return first_difference(theirs, ours).empty();
  } else if constexpr (std::is_enum_v<Ours>) {
    return static_cast<int>(theirs) == static_cast<int>(ours);
  } else {
    return theirs == ours;
  }
}

/// What one message's accessors gave.
struct Tally {
  void add(const char* accessor, bool same) { EXPECT_TRUE(same) << accessor; }
  int fields = 0;
};

/// Compares a message's accessors on random contents, and sees that no field was left out.
void try_accessors(MessageType type, void (*compare)(const std::string& bytes, Tally& tally)) {
  SCOPED_TRACE(name_of(type));
  std::mt19937_64 random(3);
  for (int round = 0; round < 40; ++round) {
    // Any model that opens has a graph.
    const std::string graph = type == MessageType::model ? bytes_field(7, "") : "";
    Tally tally;
    compare(graph + random_message(type, random, 1), tally);
    ASSERT_EQ(tally.fields, reference_descriptor(type)->field_count());
  }
}

Model accessors_of(const Model& model) { return model; }
template <class Root>
const Root& accessors_of(const DocumentOf<Root>& document) {
  return document.view();
}

#define CASE(name) tally.add(#name, same_value(theirs.name(), ours.name()));
#define ONE(name) \
  ++tally.fields; \
  CASE(name) CASE(has_##name)
#define LIST(name)                                                                         \
  ++tally.fields;                                                                          \
  tally.add(#name "_size", theirs.name##_size() == static_cast<int>(ours.name##_size()) && \
                               ours.name().size() == ours.name##_size());                  \
  for (int i = 0; i < theirs.name##_size(); ++i) {                                         \
    tally.add(#name, same_value(theirs.name(i), ours.name(i)) &&                           \
                         same_value(theirs.name(i), ours.name()[i]));                      \
  }
#define ACCESSORS_OF(Theirs, Owner, type, checks)                  \
  ++messages;                                                      \
  try_accessors(type, [](const std::string& bytes, Tally& tally) { \
    onnx::Theirs theirs;                                           \
    tally.add("parse", theirs.ParseFromString(bytes));             \
    const auto document = Owner::open(in_memory(bytes));           \
    const auto& ours = accessors_of(*document);                    \
    checks                                                         \
  });
#define ACCESSORS(Theirs, Ours, checks) \
  ACCESSORS_OF(Theirs, DocumentOf<Ours>, Ours::static_type, checks)

TEST(Accessors, EveryOneGivesWhatLibprotobufDoes) {
  std::size_t messages = 0;
  // clang-format off
  ACCESSORS_OF(ModelProto, Model, MessageType::model,
    ONE(ir_version) ONE(producer_name) ONE(producer_version) ONE(domain)
    ONE(model_version) ONE(doc_string) ONE(graph) LIST(opset_import) LIST(metadata_props)
    LIST(training_info) LIST(functions) LIST(configuration))
  ACCESSORS(GraphProto, GraphView, LIST(node) ONE(name) LIST(initializer) ONE(doc_string)
    LIST(input) LIST(output) LIST(value_info) LIST(quantization_annotation) LIST(sparse_initializer)
    LIST(metadata_props))
  ACCESSORS(NodeProto, NodeView, LIST(input) LIST(output) ONE(name) ONE(op_type) LIST(attribute)
    ONE(doc_string) ONE(domain) ONE(overload) LIST(metadata_props) LIST(device_configurations))
  ACCESSORS(AttributeProto, AttributeView, ONE(name) ONE(f) ONE(i) ONE(s) ONE(t) ONE(g) LIST(floats)
    LIST(ints) LIST(strings) LIST(tensors) LIST(graphs) ONE(doc_string) ONE(tp) LIST(type_protos)
    ONE(type) ONE(ref_attr_name) ONE(sparse_tensor) LIST(sparse_tensors))
  ACCESSORS(TensorProto, TensorView, LIST(dims) ONE(data_type) ONE(segment) LIST(float_data)
    LIST(int32_data) LIST(string_data) LIST(int64_data) ONE(name) ONE(raw_data) LIST(double_data)
    LIST(uint64_data) ONE(doc_string) LIST(external_data) ONE(data_location) LIST(metadata_props))
  ACCESSORS(TensorProto::Segment, SegmentView, ONE(begin) ONE(end))
  ACCESSORS(SparseTensorProto, SparseTensorView, ONE(values) ONE(indices) LIST(dims))
  ACCESSORS(ValueInfoProto, ValueInfoView, ONE(name) ONE(type) ONE(doc_string) LIST(metadata_props))
  ACCESSORS(TypeProto, TypeView, ONE(tensor_type) ONE(sequence_type) ONE(map_type) ONE(denotation)
    ONE(opaque_type) ONE(sparse_tensor_type) ONE(optional_type) CASE(value_case))
  ACCESSORS(TypeProto::Tensor, TensorTypeView, ONE(elem_type) ONE(shape))
  ACCESSORS(TypeProto::Sequence, SequenceTypeView, ONE(elem_type))
  ACCESSORS(TypeProto::Map, MapTypeView, ONE(key_type) ONE(value_type))
  ACCESSORS(TypeProto::Opaque, OpaqueTypeView, ONE(domain) ONE(name))
  ACCESSORS(TypeProto::SparseTensor, SparseTensorTypeView, ONE(elem_type) ONE(shape))
  ACCESSORS(TypeProto::Optional, OptionalTypeView, ONE(elem_type))
  ACCESSORS(TensorShapeProto, TensorShapeView, LIST(dim))
  ACCESSORS(TensorShapeProto::Dimension, DimensionView, ONE(dim_value) ONE(dim_param)
    ONE(denotation) CASE(value_case))
  ACCESSORS(FunctionProto, FunctionView, ONE(name) LIST(input) LIST(output) LIST(attribute)
    LIST(node) ONE(doc_string) LIST(opset_import) ONE(domain) LIST(attribute_proto) LIST(value_info)
    ONE(overload) LIST(metadata_props))
  ACCESSORS(StringStringEntryProto, StringStringEntryView, ONE(key) ONE(value))
  ACCESSORS(OperatorSetIdProto, OperatorSetIdView, ONE(domain) ONE(version))
  ACCESSORS(TensorAnnotation, TensorAnnotationView, ONE(tensor_name)
    LIST(quant_parameter_tensor_names))
  ACCESSORS(TrainingInfoProto, TrainingInfoView, ONE(initialization) ONE(algorithm)
    LIST(initialization_binding) LIST(update_binding))
  ACCESSORS(DeviceConfigurationProto, DeviceConfigurationView, ONE(name) ONE(num_devices)
    LIST(device))
  ACCESSORS(NodeDeviceConfigurationProto, NodeDeviceConfigurationView, ONE(configuration_id)
    LIST(sharding_spec) ONE(pipeline_stage))
  ACCESSORS(ShardingSpecProto, ShardingSpecView, ONE(tensor_name) LIST(device)
    LIST(index_to_device_group_map) LIST(sharded_dim))
  ACCESSORS(IntIntListEntryProto, IntIntListEntryView, ONE(key) LIST(value))
  ACCESSORS(ShardedDimProto, ShardedDimView, ONE(axis) LIST(simple_sharding))
  ACCESSORS(SimpleShardedDimProto, SimpleShardedDimView, ONE(dim_value) ONE(dim_param)
    ONE(num_shards) CASE(dim_case))
  ACCESSORS(SequenceProto, SequenceView, ONE(name) ONE(elem_type) LIST(tensor_values)
    LIST(sparse_tensor_values) LIST(sequence_values) LIST(map_values) LIST(optional_values))
  ACCESSORS(MapProto, MapView, ONE(name) ONE(key_type) LIST(keys) LIST(string_keys) ONE(values))
  ACCESSORS(OptionalProto, OptionalView, ONE(name) ONE(elem_type) ONE(tensor_value)
    ONE(sparse_tensor_value) ONE(sequence_value) ONE(map_value) ONE(optional_value))
  ACCESSORS(OperatorSetProto, OperatorSetView, ONE(magic) ONE(ir_version) ONE(ir_version_prerelease)
    ONE(domain) ONE(opset_version) ONE(doc_string) ONE(ir_build_metadata)
    LIST(operator_) LIST(functions))
  ACCESSORS(OperatorProto, OperatorView, ONE(op_type) ONE(since_version) ONE(status)
    ONE(doc_string))
  // clang-format on
  EXPECT_EQ(messages, message_types().size());
}

#undef ACCESSORS
#undef ACCESSORS_OF
#undef LIST
#undef ONE
#undef CASE

}  // namespace
}  // namespace onnxmap::test
