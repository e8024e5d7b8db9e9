#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/list.hpp"

namespace onnxmap {

/// A named set of devices that a model can be spread over.
class DeviceConfigurationView : public detail::TypedView<MessageType::device_configuration> {
 public:
  using TypedView::TypedView;

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  std::int32_t num_devices() const noexcept { return get<std::int32_t>("num_devices"); }
  bool has_num_devices() const noexcept { return has("num_devices"); }

  /// Their names, if given.
  List<std::string_view> device() const noexcept { return list<std::string_view>("device"); }
  std::string_view device(std::size_t i) const noexcept { return device()[i]; }
  std::size_t device_size() const noexcept { return device().size(); }
};

/// An axis's size, and the number of equal parts that it is cut into.
class SimpleShardedDimView : public detail::TypedView<MessageType::simple_sharded_dim> {
 public:
  using TypedView::TypedView;

  enum class DimCase : std::uint8_t { not_set = 0, dim_value = 1, dim_param = 2 };
  DimCase dim_case() const noexcept { return chosen<DimCase>(); }

  std::int64_t dim_value() const noexcept { return get<std::int64_t>("dim_value"); }
  bool has_dim_value() const noexcept { return has("dim_value"); }

  std::string_view dim_param() const noexcept { return text("dim_param"); }
  bool has_dim_param() const noexcept { return has("dim_param"); }

  std::int64_t num_shards() const noexcept { return get<std::int64_t>("num_shards"); }
  bool has_num_shards() const noexcept { return has("num_shards"); }
};

/// How one axis is cut.
class ShardedDimView : public detail::TypedView<MessageType::sharded_dim> {
 public:
  using TypedView::TypedView;

  /// Negative counts from the last.
  std::int64_t axis() const noexcept { return get<std::int64_t>("axis"); }
  bool has_axis() const noexcept { return has("axis"); }

  /// More than one where the axis is several axes fused by a reshape.
  List<SimpleShardedDimView> simple_sharding() const noexcept {
    return list<SimpleShardedDimView>("simple_sharding");
  }
  SimpleShardedDimView simple_sharding(std::size_t i) const noexcept {
    return simple_sharding()[i];
  }
  std::size_t simple_sharding_size() const noexcept { return simple_sharding().size(); }
};

/// A device number that stands for a group of devices.
class IntIntListEntryView : public detail::TypedView<MessageType::int_int_list_entry> {
 public:
  using TypedView::TypedView;

  std::int64_t key() const noexcept { return get<std::int64_t>("key"); }
  bool has_key() const noexcept { return has("key"); }

  List<std::int64_t> value() const noexcept { return list<std::int64_t>("value"); }
  std::int64_t value(std::size_t i) const noexcept { return value()[i]; }
  std::size_t value_size() const noexcept { return value().size(); }
};

/// How one of a node's tensors is spread over devices.
class ShardingSpecView : public detail::TypedView<MessageType::sharding_spec> {
 public:
  using TypedView::TypedView;

  std::string_view tensor_name() const noexcept { return text("tensor_name"); }
  bool has_tensor_name() const noexcept { return has("tensor_name"); }

  /// Who gets each shard, in row-major order over the sharded axes.
  List<std::int64_t> device() const noexcept { return list<std::int64_t>("device"); }
  std::int64_t device(std::size_t i) const noexcept { return device()[i]; }
  std::size_t device_size() const noexcept { return device().size(); }

  /// Every member of a group gets the same shard.
  List<IntIntListEntryView> index_to_device_group_map() const noexcept {
    return list<IntIntListEntryView>("index_to_device_group_map");
  }
  IntIntListEntryView index_to_device_group_map(std::size_t i) const noexcept {
    return index_to_device_group_map()[i];
  }
  std::size_t index_to_device_group_map_size() const noexcept {
    return index_to_device_group_map().size();
  }

  List<ShardedDimView> sharded_dim() const noexcept { return list<ShardedDimView>("sharded_dim"); }
  ShardedDimView sharded_dim(std::size_t i) const noexcept { return sharded_dim()[i]; }
  std::size_t sharded_dim_size() const noexcept { return sharded_dim().size(); }
};

/// A node's placement under one of the model's device configurations.
class NodeDeviceConfigurationView
    : public detail::TypedView<MessageType::node_device_configuration> {
 public:
  using TypedView::TypedView;

  /// The configuration's name.
  std::string_view configuration_id() const noexcept { return text("configuration_id"); }
  bool has_configuration_id() const noexcept { return has("configuration_id"); }

  List<ShardingSpecView> sharding_spec() const noexcept {
    return list<ShardingSpecView>("sharding_spec");
  }
  ShardingSpecView sharding_spec(std::size_t i) const noexcept { return sharding_spec()[i]; }
  std::size_t sharding_spec_size() const noexcept { return sharding_spec().size(); }

  std::int32_t pipeline_stage() const noexcept { return get<std::int32_t>("pipeline_stage"); }
  bool has_pipeline_stage() const noexcept { return has("pipeline_stage"); }
};

}  // namespace onnxmap
