// Many tensors at once: by name, one after another, and as a bounded stream of their data.
#include "onnxmap/weight_stream.hpp"

#include <nanobind/stl/optional.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "buffer.hpp"
#include "document.hpp"
#include "lending.hpp"
#include "message.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/graph.hpp"
#include "views/plain_values.hpp"
#include "weights/weights.hpp"

namespace onnxmap::python {

namespace {

nb::object tensor_object(nb::handle document, const View& holder) {
  require_unchanged(document);
  if (holder.message_type() == MessageType::tensor) return message_object(document, holder);
  return message_object(document, take(detail::tensor_of(holder)));
}

nb::object tensor_of_attribute(nb::handle attribute) {
  const Held<AttributeView> held = hold_as<AttributeView>(attribute);
  return tensor_object(held.document, held.view);
}

nb::object attribute_behind(nb::handle tensor) {
  const Held<> held = hold(tensor);
  const View attribute = detail::attribute_behind(held.view);
  return attribute.exists() ? message_object(held.document, attribute) : nb::none();
}

/// The weights that inference reads by name, outer graphs first.
class NamedTensors {
 public:
  explicit NamedTensors(nb::handle message) {
    auto [document, main] = hold_as<GraphView>(message);
    document_ = std::move(document);
    weights_ = take(detail::unless_changed(main, [&, &graph = main] {
      return Result<detail::Weights>(detail::find_weights(graph, {.with_sites = false}));
    }));
    for (const detail::Weight& weight : weights_) {
      if (weight.is_for_inference && weight.keeps_its_name) named_.push_back(&weight);
    }
    const auto rank = [](const detail::Weight* weight) { return weight->rank; };
    if (!std::ranges::is_sorted(named_, {}, rank)) std::ranges::stable_sort(named_, {}, rank);
  }

  nb::dict positions() const {
    require_unchanged(document_);
    nb::dict positions;
    std::size_t position = 0;
    for (const detail::Weight* weight : named_) {
      positions[text_object(weight->known_as)] = position++;
    }
    return positions;
  }

  nb::object at(std::size_t position) const {
    return tensor_object(document_, named_.at(position)->parts.back());
  }

  nb::dict hidden() const {
    require_unchanged(document_);
    nb::dict by_path;
    for (const detail::Weight& weight : weights_) {
      if (!weight.is_for_inference) continue;
      // A name gives the last chunk of a segmented tensor.
      for (const View& holder :
           std::span(weight.parts).first(weight.parts.size() - weight.keeps_its_name)) {
        by_path[text_object(holder.field_path())] = tensor_object(document_, holder);
      }
    }
    return by_path;
  }

  int traverse(visitproc visit, void* arg) const noexcept {
    Py_VISIT(document_.ptr());
    return 0;
  }

 private:
  nb::object document_;
  detail::Weights weights_;
  std::vector<const detail::Weight*> named_;
};

/// Gives (name, tensor), and None at the end.
class TensorWalk {
 public:
  explicit TensorWalk(nb::handle message) : root_(hold(message)), tensors_(root_.view) {}

  nb::object next() {
    require_unchanged(root_.document);
    auto at = tensors_.begin();
    if (at == AllTensors::end()) return nb::none();
    const FoundTensor found = *at;
    ++at;
    return nb::make_tuple(text_object(found.name), message_object(root_.document, found.tensor));
  }

  int traverse(visitproc visit, void* arg) const noexcept {
    Py_VISIT(root_.document.ptr());
    return 0;
  }

 private:
  Held<> root_;
  AllTensors tensors_;
};

/// Gives (name, tensor, offset, data, last), and None at the end. For one thread at a time.
class ChunkStream {
 public:
  ChunkStream(nb::handle message, std::optional<std::size_t> window, bool file_order)
      : root_(hold(message)), weights_(without_gil([&] {
          return WeightStream(root_.view,
                              {.window = window.value_or(WeightOptions().window),
                               .order = file_order ? WeightOrder::file : WeightOrder::listed});
        })) {}

  nb::object next() {
    const std::optional<WeightChunk> found = take(without_gil([&] { return advance(); }));
    if (!found) return nb::none();
    const WeightChunk& chunk = *found;
    return nb::make_tuple(text_object(chunk.name), message_object(root_.document, chunk.tensor),
                          chunk.offset, lasting_data(chunk), chunk.last);
  }

  int traverse(visitproc visit, void* arg) const noexcept {
    Py_VISIT(root_.document.ptr());
    return 0;
  }

 private:
  Result<std::optional<WeightChunk>> advance() {
    WeightStream::iterator at = weights_.begin();
    if (std::exchange(started_, true) && at != WeightStream::end()) ++at;
    if (at == WeightStream::end()) return std::optional<WeightChunk>();
    ONNXMAP_TRY_SET(const WeightChunk chunk, *at);
    if (chunk.offset == 0) whole_ = chunk.tensor.bytes().value_or({});
    return std::optional(chunk);
  }

  /// Bytes that were decoded or read lie in a buffer that the range reuses, so those are copied.
  nb::object lasting_data(const WeightChunk& chunk) {
    if (chunk.offset < whole_.size() && chunk.bytes.data() == whole_.data() + chunk.offset) {
      return lend_memoryview({root_.document, chunk.tensor}, chunk.bytes);
    }
    return checked(
        PyMemoryView_FromObject(nb::bytes(chunk.bytes.data(), chunk.bytes.size()).ptr()));
  }

  Held<> root_;
  WeightStream weights_;
  bool started_ = false;
  Bytes whole_;  ///< Of the current tensor, if it lies in place.
};

}  // namespace

void bind_weights(nb::module_& module) {
  using namespace nb::literals;
  module.def("tensor_of", tensor_of_attribute);
  module.def("attribute_behind", attribute_behind);
  nb::class_<NamedTensors>(module, "NamedTensors", followed_by_the_collector<NamedTensors>())
      .def(nb::init<nb::handle>())
      .def("positions", &NamedTensors::positions)
      .def("hidden", &NamedTensors::hidden)
      .def("at", &NamedTensors::at);
  nb::class_<TensorWalk>(module, "TensorWalk", followed_by_the_collector<TensorWalk>())
      .def(nb::init<nb::handle>())
      .def("next", &TensorWalk::next);
  nb::class_<ChunkStream>(module, "ChunkStream", followed_by_the_collector<ChunkStream>())
      .def(nb::init<nb::handle, std::optional<std::size_t>, bool>(), "message"_a, "window"_a.none(),
           "file_order"_a)
      .def("next", &ChunkStream::next);
}

}  // namespace onnxmap::python
