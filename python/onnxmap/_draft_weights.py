"""A draft's weights by name, over a proto that may change at any time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, MutableMapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _core
from ._arrays import as_array
from ._dtypes import numpy_dtype
from ._errors import Error, make_error
from ._extras import import_onnx
from ._lazy_weight import LazyWeight, StoredWeight
from ._left_out import LeftOut, OnnxMessage, Steps, follow, view_of, weight_from_array
from ._messages import AttributeProto, ModelProto, TensorProto
from ._opening import open_as
from ._parameters import Parameter
from ._tensor import tensor_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

NewWeight: TypeAlias = "LazyWeight | TensorProto | ArrayLike | Callable[[], ArrayLike]"


class _Site(NamedTuple):
    """Where a weight stands in the proto."""

    graph_path: Steps
    graph: OnnxMessage
    owners: Any
    """The graph's initializers, or for a Constant its nodes."""
    position: int
    tensor: OnnxMessage
    name: str
    plain: OnnxMessage | None = None
    """An attribute such as `value_floats`. `tensor` is then a copy of its value."""

    def put_tensor_in_place(self) -> None:
        if self.plain is not None:
            self.plain.CopyFrom(import_onnx().helper.make_attribute("value", self.tensor))

    @staticmethod
    def at(proto: OnnxMessage, weight: TensorProto) -> _Site:
        steps = _core.field_steps(weight)
        if steps[-1] == "t":
            steps = steps[:-1]
        in_node = steps[-2] == "attribute"
        end = -4 if in_node else -2
        graph_path, index = steps[:end], int(steps[end + 1])
        graph, holder = follow(proto, graph_path), follow(proto, steps)
        if not in_node:
            return _Site(graph_path, graph, graph.initializer, index, holder, holder.name)
        plain = None if holder.HasField("t") else holder
        tensor = holder.t if plain is None else _copy_as_tensor(plain)
        name = graph.node[index].output[0]
        return _Site(graph_path, graph, graph.node, index, tensor, name, plain)


class _Place(NamedTuple):
    site: _Site
    parameter: Parameter | None = None
    """If the name is that of a parameter which is stored there."""

    def turned(self, weight: LazyWeight, shape: tuple[int, ...]) -> LazyWeight:
        """From the stored form to the parameter's, or back."""
        axes = self.parameter.permutation if self.parameter else ()
        if axes:
            return weight.map(lambda array: array.transpose(axes), shape=shape)
        if weight.shape == shape:
            return weight
        return weight.map(lambda array: array.reshape(shape), shape=shape)


class DraftWeights(MutableMapping[str, LazyWeight]):
    """The initializers and Constants of a draft's proto as it is now, named as `model.weights` is.

    A weight takes an array, a tensor of PyTorch or of any model, a `LazyWeight`, or a function
    without arguments that keeps its type and shape. An array is copied. A parameter's name leads to
    what is stored for it, transposed if need be. A new name adds an initializer to the main graph.
    """

    def __init__(self, left_out: LeftOut) -> None:
        self._left_out = left_out
        self._last_view: ModelProto | None = None
        self._in_doubt: dict[str, None] = {}  # In order: those that may not fit the graph.

    def _look_again(self) -> ModelProto:
        self._last_view = view_of(self._left_out.proto)
        return self._last_view

    def _recall(self, name: str) -> _Site | None:
        """Reading the proto again costs far more than seeing that the weight has not moved."""
        if self._last_view is None or name not in self._last_view.weights:
            return None
        proto, then = self._left_out.proto, self._last_view.graph
        try:
            site = _Site.at(proto, self._last_view.weights[name])
        except IndexError:
            return None
        # What has been added to the main graph may have taken a subgraph's name.
        sizes = [(len(each.initializer), len(each.node)) for each in (proto.graph, then)]
        is_sure = site.graph_path == ("graph",) or sizes[0] == sizes[1]
        return site if is_sure and site.name == name and site.tensor.HasField("data_type") else None

    def _site_in(self, view: ModelProto, name: str) -> _Site | None:
        found = view.weights.get(name)
        return None if found is None else _Site.at(self._left_out.proto, found)

    def _find(self, name: str) -> _Site | None:
        return self._recall(name) or self._site_in(self._look_again(), name)

    def _require(self, name: str) -> _Site:
        if (site := self._find(name)) is None:
            raise KeyError(name)
        return _whole(site)

    def _places_in(self, view: ModelProto, name: str) -> list[_Place]:
        """Where values go that are given under the name. Nowhere, if it is new."""
        if (site := self._site_in(view, name)) is not None:
            return [_Place(site)]
        if name in view.parameters._folded:
            raise make_error("unsupported", f"the exporter has folded {name!r} into other values")
        if (parameter := view.parameters.get(name)) is None:
            return []
        copies = (parameter, *parameter.copies)
        if any(each.is_quantized for each in copies):
            raise make_error("unsupported", f"the model has {name!r} quantized")
        return [_Place(_Site.at(self._left_out.proto, each.tensors[0]), each) for each in copies]

    def _recall_places(self, name: str) -> list[_Place]:
        if (site := self._recall(name)) is not None:
            return [_Place(site)]
        view = self._last_view
        if view is None or name in view.weights or name not in view.parameters:
            return []
        graphs = (self._left_out.proto.graph, view.graph)
        parameter = view.parameters[name]
        copies = (parameter, *parameter.copies)
        if len({(len(each.initializer), len(each.node)) for each in graphs}) == 1 and all(
            self._recall(each.tensors[0].name) for each in copies
        ):
            return self._places_in(view, name)
        return []

    def _places(self, name: str) -> list[_Place]:
        return self._recall_places(name) or self._places_in(self._look_again(), name)

    def _readable_place(self, name: object) -> _Place | None:
        try:
            return next(iter(self._places(name)), None) if isinstance(name, str) else None
        except Error as error:
            if error.code != "unsupported":
                raise
            return None

    def __getitem__(self, name: str) -> LazyWeight:
        if (place := self._readable_place(name)) is None:
            raise KeyError(name)
        weight = self._left_out.weight_of(_whole(place.site).tensor)
        return place.turned(
            weight, weight.shape if place.parameter is None else place.parameter.shape
        )

    def __contains__(self, name: object) -> bool:
        return self._readable_place(name) is not None

    def __setitem__(self, name: str, value: NewWeight) -> None:
        self._put_all(self._changes(name, self._places(_checked_name(name)), value))

    def update(self, weights: Any = (), /, **more: Any) -> None:
        """Looks through the proto once, where assigning does for each new name or type."""
        view = self._look_again()
        changes = []
        for name, value in dict(weights, **more).items():
            changes += self._changes(name, self._places_in(view, _checked_name(name)), value)
        self._put_all(changes)

    def _changes(
        self, name: str, places: list[_Place], value: NewWeight
    ) -> list[tuple[str, _Site | None, NewWeight]]:
        if not places or places[0].parameter is None:
            return [(name, places[0].site if places else None, value)]
        parameter = places[0].parameter
        if isinstance(value, import_onnx().TensorProto):
            value = self._left_out.weight_of(value)
        weight = _as_weight(value, (places[0].site.tensor.data_type, parameter.shape))
        if weight.shape != parameter.shape:
            raise ValueError(f"{name!r} has the shape {parameter.shape}, not {weight.shape}")
        changes: list[tuple[str, _Site | None, NewWeight]] = []
        for place in places:
            stored = place.turned(weight, tuple(place.site.tensor.dims))
            # As an array, it is held to the type that the graph states.
            is_array = stored is not weight and isinstance(weight, StoredWeight)
            retyped = is_array and stored.dtype != numpy_dtype(place.site.tensor.data_type)
            changes.append((name, place.site, stored.numpy() if retyped else stored))
        return changes

    def _put_all(self, changes: list[tuple[str, _Site | None, NewWeight]]) -> None:
        restated: dict[Steps, dict[str, OnnxMessage]] = {}
        try:
            for name, site, value in changes:
                if isinstance(value, import_onnx().TensorProto):
                    value = self._left_out.weight_of(value)
                if site is None:
                    self._add(name, _as_weight(value, None))
                    continue
                tensor = _whole(site).tensor
                before = (tensor.data_type, tuple(tensor.dims))
                weight = _as_weight(value, before)
                self._left_out.give(tensor, weight)
                site.put_tensor_in_place()
                if before == (tensor.data_type, tuple(tensor.dims)):
                    continue
                # An array may have another type by mistake, but a lazy weight was told its type.
                if isinstance(weight, StoredWeight):
                    self._in_doubt[site.name] = None
                else:
                    restated.setdefault(site.graph_path, {})[site.name] = _type_of(tensor)
        finally:
            for graph_path, types in restated.items():
                graph = follow(self._left_out.proto, graph_path)
                for info in (*graph.input, *graph.value_info, *graph.output):
                    if info.name in types:
                        info.type.CopyFrom(types[info.name])

    def _add(self, name: str, weight: LazyWeight) -> None:
        """The last view must be that in which the name was not found."""
        assert self._last_view is not None
        seen = self._last_view.graph
        if seen.find_producer(name) is not None or seen.find_sparse_initializer(name) is not None:
            raise make_error(
                "bad_graph", f"a node or a sparse tensor gives {name!r}; take that out of the proto"
            )
        proto = self._left_out.proto
        tensor = import_onnx().TensorProto(name=name)
        self._left_out.give(tensor, weight)
        proto.graph.initializer.append(tensor)
        if isinstance(weight, StoredWeight) and seen.find_consumers(name):
            self._in_doubt[name] = None
        if self._initializers_are_inputs() and all(each.name != name for each in proto.graph.input):
            proto.graph.input.add(name=name, type=_type_of(tensor))

    def _initializers_are_inputs(self) -> bool:
        return bool(self._left_out.proto.ir_version < 4)

    def __delitem__(self, name: str) -> None:
        site = self._require(name)
        del site.owners[site.position]
        inputs = [each.name for each in site.graph.input]
        if self._initializers_are_inputs() and site.name in inputs:
            del site.graph.input[inputs.index(site.name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._look_again().weights)

    def __len__(self) -> int:
        return len(self._look_again().weights)

    def __repr__(self) -> str:
        return f"<DraftWeights: {len(self)} tensors>"


def _checked_name(name: str) -> str:
    if not isinstance(name, str) or not name:
        raise TypeError(f"a weight's name must be a str that is not empty, not {name!r}")
    return name


def _copy_as_tensor(attribute: OnnxMessage) -> OnnxMessage:
    return tensor_of(open_as(AttributeProto, attribute.SerializeToString())).to_proto()


def _whole(site: _Site) -> _Site:
    if site.tensor.HasField("segment"):
        raise make_error("unsupported", f"{site.name!r} is in segments; change those in the proto")
    return site


def _type_of(tensor: OnnxMessage) -> OnnxMessage:
    return import_onnx().helper.make_tensor_type_proto(tensor.data_type, tensor.dims)


def _as_weight(value: NewWeight, old: tuple[int, tuple[int, ...]] | None) -> LazyWeight:
    if isinstance(value, LazyWeight):
        return value
    if isinstance(value, TensorProto):
        return StoredWeight(value)
    if not callable(value):
        return weight_from_array(as_array(value))
    if old is None:
        raise TypeError(
            "a new weight needs a type and shape: give LazyWeight(function, dtype, shape)"
        )
    return LazyWeight(value, numpy_dtype(old[0]), old[1])
