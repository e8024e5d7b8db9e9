#include "onnxmap/load.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <deque>
#include <utility>
#include <vector>

#include "buffer.hpp"
#include "message.hpp"
#include "progress.hpp"

namespace onnxmap::python {

namespace {

/// Takes a tensor, alone or with a range for each axis. `documents` keeps its model alive.
Loadable loadable_of(nb::handle what, std::vector<nb::object>& documents) {
  const bool is_slice = nb::isinstance<nb::tuple>(what);
  const auto tensor = hold_as<TensorView>(is_slice ? nb::object(what[0]) : nb::borrow(what));
  documents.push_back(tensor.document);
  if (!is_slice) return tensor.view;
  std::vector<AxisRange> ranges;
  for (const auto& [begin, end] :
       nb::cast<std::vector<std::pair<std::int64_t, std::int64_t>>>(what[1])) {
    ranges.push_back({std::ssize(ranges), begin, end});
  }
  return take(Slice::of(tensor.view, ranges));
}

/// Takes pairs of what to load and a writable buffer.
void load_tensors(const nb::list& pairs, unsigned threads, DirectIo direct_io,
                  nb::handle progress) {
  std::vector<nb::object> documents;
  std::deque<Pinned> destinations;
  std::vector<LoadRequest> requests;
  for (const nb::handle pair : pairs) {
    const Pinned& out = destinations.emplace_back(nb::object(pair[1]), Pinned::Access::write);
    requests.push_back({loadable_of(nb::object(pair[0]), documents), out.bytes()});
  }
  const LoadOptions options{
      .threads = threads, .direct_io = direct_io, .progress = progress_to(progress)};
  take(without_gil([&] { return load(requests, options); }));
}

/// Each part is its item, its offset there, and where it begins and ends in the buffer.
nb::list parts_of(const StagedBuffer& ready, const std::byte* buffer) {
  nb::list parts;
  for (const auto& [item, offset, bytes] : ready.parts) {
    const std::ptrdiff_t begin = bytes.data() - buffer;
    parts.append(nb::make_tuple(item, offset, begin, begin + std::ssize(bytes)));
  }
  return parts;
}

/// `on_ready` takes a buffer's number, its parts, and an object that holds it while it lives.
void load_through(const nb::list& wanted, const nb::list& ring, nb::handle on_ready) {
  std::vector<nb::object> documents;
  std::vector<Loadable> items;
  for (const nb::handle what : wanted) items.push_back(loadable_of(what, documents));
  std::deque<Pinned> pinned;
  std::vector<std::span<std::byte>> buffers;
  for (const nb::handle each : ring) {
    buffers.push_back(pinned.emplace_back(each, Pinned::Access::write).bytes());
  }
  const auto tell = [&](const StagedBuffer& ready) -> Result<void> {
    const nb::gil_scoped_acquire acquired;
    const nb::capsule hold(new Owner(ready.hold()),
                           [](void* owner) noexcept { delete static_cast<Owner*>(owner); });
    on_ready(ready.buffer, parts_of(ready, buffers[ready.buffer].data()), hold);
    return {};
  };
  const LoadOptions options{.progress = progress_to(nb::none())};
  take(without_gil([&] { return load_staged(items, buffers, tell, options); }));
}

}  // namespace

void bind_load(nb::module_& module) {
  using namespace nb::literals;
  nb::enum_<DirectIo>(module, "DirectIo")
      .value("automatic", DirectIo::automatic)
      .value("never", DirectIo::never)
      .value("always", DirectIo::always);
  module.def("load", load_tensors, "requests"_a, "threads"_a, "direct_io"_a, "progress"_a.none());
  module.def("load_staged", load_through);
}

}  // namespace onnxmap::python
