"""A draft's weights by name, over a proto that may change at any time."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, MutableMapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._arrays import as_array
from ._draft_sites import Site, Sites
from ._dtypes import numpy_dtype
from ._errors import Error, make_error
from ._extras import import_onnx
from ._lazy_weight import LazyWeight, StoredWeight
from ._left_out import LeftOut, OnnxMessage, weight_from_array
from ._messages import TensorProto
from ._parameters import Parameter

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

NewWeight: TypeAlias = "LazyWeight | TensorProto | ArrayLike | Callable[[], ArrayLike]"


_CAREFUL_ADDITIONS = 8
"""Only reading the whole proto proves that a name is new. After this many in a row, that waits."""


class _Place(NamedTuple):
    site: Site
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
        self._sites: Sites | None = None
        self._in_doubt: dict[str, None] = {}  # In order: those that may not fit the graph.
        self._additions = 0
        self._taken_for_new: dict[str, bool] = {}  # And whether each was given as an array.

    def _known_sites(self) -> Sites | None:
        is_current = self._sites is not None and self._sites.proto is self._left_out.proto
        return self._sites if is_current else None

    def _look_again(self) -> Sites:
        self._settle()
        self._sites = Sites(self._left_out.proto)
        return self._sites

    def _settle(self) -> None:
        """Assigns again each name that was taken for new, if the proto had it after all."""
        if not self._taken_for_new:
            return
        names, self._taken_for_new = self._taken_for_new, {}
        sites = self._sites = Sites(self._left_out.proto)
        initializers = sites.proto.graph.initializer
        positions = {tensor.name: at for at, tensor in enumerate(initializers)}
        hidden = {tensor.name for tensor in sites.view.weights._by_path().values()}
        again = {}
        for name in sorted(names.keys() & positions, key=positions.__getitem__, reverse=True):
            if name in hidden or sites.gives_otherwise(name):
                again[name] = self._left_out.weight_of(initializers.pop(positions[name]))
            elif names[name] and sites.view.graph.find_consumers(name):
                self._in_doubt[name] = None
        if self._initializers_are_inputs():
            _drop_repeated_inputs(sites, names)
        if again:
            self._additions = 0
            self.update(again)

    def _require(self, name: str) -> tuple[Sites, Site]:
        if (sites := self._known_sites()) is None or (site := sites.recall(name)) is None:
            sites = self._look_again()
            site = sites.of(sites.view.weights[name])
        return sites, _whole(site)

    def _recall_places(self, name: str) -> list[_Place]:
        if (sites := self._known_sites()) is None:
            return []
        if (site := sites.recall(name)) is not None:
            return [_Place(site)]
        view = sites.view
        if not sites.is_as_read or name in view.weights or name not in view.parameters:
            return []
        copies = (view.parameters[name], *view.parameters[name].copies)
        is_sure = all(sites.recall(each.tensors[0].name) for each in copies)
        return _places_in(sites, name) if is_sure else []

    def _places(self, name: str) -> list[_Place]:
        return self._recall_places(name) or _places_in(self._look_again(), name)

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
        sites = self._known_sites()
        _checked_name(name)
        if self._additions >= _CAREFUL_ADDITIONS and sites is not None and sites.seems_new(name):
            weight = _as_weight(self._unwrapped(value), None)
            self._add(sites, name, weight)
            self._taken_for_new[name] = isinstance(weight, StoredWeight)
            return
        places = self._places(name)
        self._put_all(self._changes(name, places, value))
        self._additions += not places

    def update(self, weights: Any = (), /, **more: Any) -> None:
        """Refuses a name that cannot be assigned to before it changes any weight."""
        sites = self._look_again()
        changes = []
        for name, value in dict(weights, **more).items():
            changes += self._changes(name, _places_in(sites, _checked_name(name)), value)
        self._put_all(changes)

    def _unwrapped(self, value: NewWeight) -> NewWeight:
        is_of_onnx = isinstance(value, import_onnx().TensorProto)
        return self._left_out.weight_of(value) if is_of_onnx else value

    def _changes(
        self, name: str, places: list[_Place], value: NewWeight
    ) -> list[tuple[str, Site | None, NewWeight]]:
        if not places or places[0].parameter is None:
            return [(name, places[0].site if places else None, value)]
        parameter = places[0].parameter
        weight = _as_weight(
            self._unwrapped(value), (places[0].site.tensor.data_type, parameter.shape)
        )
        if weight.shape != parameter.shape:
            raise ValueError(f"{name!r} has the shape {parameter.shape}, not {weight.shape}")
        changes: list[tuple[str, Site | None, NewWeight]] = []
        for place in places:
            stored = place.turned(weight, tuple(place.site.tensor.dims))
            # As an array, it is held to the type that the graph states.
            is_array = stored is not weight and isinstance(weight, StoredWeight)
            retyped = is_array and stored.dtype != numpy_dtype(place.site.tensor.data_type)
            changes.append((name, place.site, stored.numpy() if retyped else stored))
        return changes

    def _put_all(self, changes: list[tuple[str, Site | None, NewWeight]]) -> None:
        """A new name must be one that the latest reading of the proto did not have."""
        sites = self._sites
        assert sites is not None
        for name, site, value in changes:
            if site is None:
                self._add_with_care(sites, name, _as_weight(self._unwrapped(value), None))
                continue
            tensor = _whole(site).tensor
            before = (tensor.data_type, tuple(tensor.dims))
            weight = _as_weight(self._unwrapped(value), before)
            self._left_out.give(tensor, weight)
            site.put_tensor_in_place()
            if before == (tensor.data_type, tuple(tensor.dims)):
                continue
            # An array may have another type by mistake, but a lazy weight was told its type.
            if isinstance(weight, StoredWeight):
                self._in_doubt[site.name] = None
            else:
                for info in sites.statements_of(site):
                    info.type.CopyFrom(_type_of(tensor))

    def _add_with_care(self, sites: Sites, name: str, weight: LazyWeight) -> None:
        if sites.gives_otherwise(name):
            raise make_error(
                "bad_graph", f"a node or a sparse tensor gives {name!r}; take that out of the proto"
            )
        self._add(sites, name, weight)
        if isinstance(weight, StoredWeight) and sites.view.graph.find_consumers(name):
            self._in_doubt[name] = None

    def _add(self, sites: Sites, name: str, weight: LazyWeight) -> None:
        tensor = import_onnx().TensorProto(name=name)
        self._left_out.give(tensor, weight)
        sites.add(tensor)
        if self._initializers_are_inputs():
            sites.add_input(import_onnx().ValueInfoProto(name=name, type=_type_of(tensor)))

    def _initializers_are_inputs(self) -> bool:
        return bool(self._left_out.proto.ir_version < 4)

    def __delitem__(self, name: str) -> None:
        sites, site = self._require(name)
        sites.remove(site)
        self._taken_for_new.pop(name, None)
        if self._initializers_are_inputs():
            sites.remove_input(site)

    def __iter__(self) -> Iterator[str]:
        return iter(self._look_again().view.weights)

    def __len__(self) -> int:
        return len(self._look_again().view.weights)

    def __repr__(self) -> str:
        return f"<DraftWeights: {len(self)} tensors>"


def _drop_repeated_inputs(sites: Sites, names: Container[str]) -> None:
    """Of those names: each that an earlier input has, or that a node gives."""
    inputs = sites.proto.graph.input
    first = {inputs[at].name: at for at in reversed(range(len(inputs)))}
    for at in reversed(range(len(inputs))):
        name = inputs[at].name
        if name in names and (first[name] != at or sites.gives_otherwise(name)):
            del inputs[at]


def _checked_name(name: str) -> str:
    if not isinstance(name, str) or not name:
        raise TypeError(f"a weight's name must be a str that is not empty, not {name!r}")
    return name


def _places_in(sites: Sites, name: str) -> list[_Place]:
    """Where values go that are given under the name. Nowhere, if it is new."""
    view = sites.view
    if (weight := view.weights.get(name)) is not None:
        return [_Place(sites.of(weight))]
    if name in view.parameters._folded:
        raise make_error("unsupported", f"the exporter has folded {name!r} into other values")
    if (parameter := view.parameters.get(name)) is None:
        return []
    copies = (parameter, *parameter.copies)
    if any(each.is_quantized for each in copies):
        raise make_error("unsupported", f"the model has {name!r} quantized")
    return [_Place(sites.of(each.tensors[0]), each) for each in copies]


def _whole(site: Site) -> Site:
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
