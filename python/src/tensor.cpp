// A tensor's values as bytes. The package gives them their NumPy type and shape.
#include "tensor.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "buffer.hpp"
#include "lending.hpp"
#include "message.hpp"
#include "onnxmap/slice.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "views/fetching.hpp"

namespace onnxmap::python {

namespace {

/// A chunk of a larger tensor has the whole one's `dims`, but only a flat run of its elements.
nb::object array_shape(const TensorView& tensor) {
  if (tensor.has_segment()) return nb::make_tuple(take(tensor.element_count()));
  const List<std::int64_t> dims = tensor.dims();
  nb::object shape = checked(PyTuple_New(std::ssize(dims)));
  Py_ssize_t axis = 0;
  for (const std::int64_t dim : dims) {
    PyTuple_SetItem(shape.ptr(), axis++, nb::int_(dim).release().ptr());
  }
  return shape;
}

nb::object checked_shape(nb::handle message) {
  const auto tensor = hold_as<TensorView>(message);
  take(tensor.view.element_count());
  return array_shape(tensor.view);
}

/// The shape, and the elements' address if they lie in place.
nb::tuple locate_elements(nb::handle message) {
  const auto tensor = hold_as<TensorView>(message);
  const std::optional<Bytes> bytes = bytes_in_place(tensor.view, false);
  return nb::make_tuple(
      array_shape(tensor.view),
      bytes ? nb::cast(reinterpret_cast<std::uintptr_t>(address_of(*bytes))) : nb::none());
}

nb::object memoryview_in_place(nb::handle message, bool required) {
  const auto tensor = hold_as<TensorView>(message);
  const std::optional<Bytes> bytes = bytes_in_place(tensor.view, required);
  return bytes ? lend_memoryview(tensor, *bytes, !required) : nb::none();
}

template <class Typed, Result<void> (Typed::*Fill)(std::span<std::byte>) const>
void fill_from(nb::handle message, nb::handle out) {
  const auto held = hold_as<Typed>(message);
  const Pinned target(out, Pinned::Access::write);
  take(without_gil([&] { return (held.view.*Fill)(target.bytes()); }));
}

std::uint64_t byte_size(nb::handle message) {
  return take(hold_as<TensorView>(message).view.byte_size());
}

template <auto Advise>
void advise(nb::handle message) {
  const auto tensor = hold_as<TensorView>(message);
  take(without_gil([&] { return (tensor.view.*Advise)(); }));
}

std::uint64_t dense_byte_size(nb::handle message) {
  const auto sparse = hold_as<SparseTensorView>(message);
  return take(without_gil([&] { return sparse.view.dense_byte_size(); }));
}

nb::tuple file_range(nb::handle message) {
  const auto tensor = hold_as<TensorView>(message);
  const auto [path, offset, length] = take(without_gil([&] { return tensor.view.file_range(); }));
  return nb::make_tuple(nb::bytes(path.data(), path.size()), offset, length);
}

void copy_box(nb::handle message, const std::vector<std::pair<std::int64_t, std::int64_t>>& bounds,
              nb::handle out) {
  const auto tensor = hold_as<TensorView>(message);
  std::vector<AxisRange> ranges;
  ranges.reserve(bounds.size());
  for (const auto& [begin, end] : bounds) ranges.push_back({std::ssize(ranges), begin, end});
  const Slice slice = take(without_gil([&] { return Slice::of(tensor.view, ranges); }));
  const Pinned target(out, Pinned::Access::write);
  take(without_gil([&] { return slice.copy_bytes(target.bytes()); }));
}

template <SubByteElement T>
void spread_as(Bytes packed, std::span<std::byte> out) noexcept {
  std::ranges::transform(Elements<T>(packed, out.size()), out.begin(),
                         [](T element) { return std::byte{element.bits}; });
}

/// Gives each packed element of that width a byte of its own.
void spread(nb::handle packed, unsigned width, nb::handle out) {
  const Pinned source(packed, Pinned::Access::read);
  const Pinned target(out, Pinned::Access::write);
  const nb::gil_scoped_release released;
  switch (width) {
    case UInt2::width: return spread_as<UInt2>(source.bytes(), target.bytes());
    case UInt4::width: return spread_as<UInt4>(source.bytes(), target.bytes());
    case Float6E2M3::width: return spread_as<Float6E2M3>(source.bytes(), target.bytes());
    default: throw nb::value_error("no element type is packed at that width");
  }
}

template <class Strings>
nb::list text_list(const Strings& strings) {
  nb::list all;
  for (const std::string_view text : strings) all.append(text_object(text));
  return all;
}

nb::list tensor_strings(nb::handle message) {
  const auto tensor = hold_as<TensorView>(message);
  return take(detail::unless_changed(
      tensor.view, [&] { return Result<nb::list>(text_list(take(tensor.view.strings()))); }));
}

nb::list strings_at(nb::handle message, const std::vector<std::size_t>& indexes) {
  const auto tensor = hold_as<TensorView>(message);
  const List<std::string_view> strings = take(tensor.view.strings());
  nb::list found;
  for (const std::size_t index : indexes) found.append(text_object(strings[index]));
  return found;
}

nb::list dense_strings(nb::handle message) {
  const auto sparse = hold_as<SparseTensorView>(message);
  std::vector<std::string_view> strings(
      take(without_gil([&] { return sparse.view.dense_element_count(); })));
  take(without_gil([&] { return sparse.view.densify(strings); }));
  return text_list(strings);
}

}  // namespace

std::optional<Bytes> bytes_in_place(const TensorView& tensor, bool required) {
  // Only a data file or a source can make this wait, and giving up the GIL costs more than the
  // rest.
  const auto find = [&] { return tensor.bytes(); };
  const bool may_wait = tensor.storage() == Storage::external || detail::is_read_by_ranges(tensor);
  const Result<Bytes> bytes = may_wait ? without_gil(find) : find();
  if (bytes) return *bytes;
  if (required || bytes.error().code() != ErrorCode::not_in_place) raise(bytes.error());
  return std::nullopt;
}

void bind_tensor(nb::module_& module) {
  module.def("shape", checked_shape);
  module.def("locate", locate_elements);
  module.def("in_place", memoryview_in_place);
  module.def("byte_size", byte_size);
  module.def("file_range", file_range);
  module.def("copy_bytes", fill_from<TensorView, &TensorView::copy_bytes>);
  module.def("unpack_bytes", fill_from<TensorView, &TensorView::unpack_bytes>);
  module.def("copy_box", copy_box);
  module.def("spread", spread);
  module.def("strings", tensor_strings);
  module.def("strings_at", strings_at);
  module.def("prefetch", advise<&TensorView::prefetch>);
  module.def("release", advise<&TensorView::release>);
  module.def("dense_byte_size", dense_byte_size);
  module.def("densify", fill_from<SparseTensorView, &SparseTensorView::densify>);
  module.def("dense_strings", dense_strings);
}

}  // namespace onnxmap::python
