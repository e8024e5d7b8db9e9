#include "c/arguments.hpp"

#include "base/try.hpp"

namespace onnxmap::c {

Result<std::vector<TensorView>> tensors_from(const onnxmap_view* views, std::size_t count) {
  ONNXMAP_TRY_SET(const auto given, array_from(views, count));
  std::vector<TensorView> tensors;
  tensors.reserve(count);
  for (const onnxmap_view& view : given) {
    ONNXMAP_TRY_SET(tensors.emplace_back(), tensor_from(view));
  }
  return tensors;
}

Result<Slice> slice_from(const onnxmap_view& tensor, const onnxmap_axis_range* ranges,
                         std::size_t count) {
  ONNXMAP_TRY_SET(const TensorView whole, tensor_from(tensor));
  ONNXMAP_TRY_SET(const auto given, array_from(ranges, count));
  std::vector<AxisRange> box;
  box.reserve(count);
  for (const auto& [axis, begin, end] : given) box.push_back({axis, begin, end});
  return Slice::of(whole, box);
}

}  // namespace onnxmap::c
