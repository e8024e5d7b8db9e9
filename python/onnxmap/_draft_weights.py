"""A draft's weights by name, over a proto that may change at any time."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, MutableMapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from ._dtypes import numpy_dtype
from ._extras import import_onnx
from ._lazy_weight import LazyWeight, StoredWeight
from ._left_out import LeftOut, OnnxMessage, view_of, weight_from_array
from ._messages import TensorProto
from ._opening import follow
from ._weights import Weights

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

NewWeight: TypeAlias = "LazyWeight | TensorProto | ArrayLike | Callable[[], ArrayLike]"


class _Site(NamedTuple):
    """Where a weight stands in the proto."""

    graph: OnnxMessage
    owners: Any
    """The graph's initializers, or for a Constant its nodes."""
    position: int
    tensor: OnnxMessage
    name: str

    @staticmethod
    def at(proto: OnnxMessage, field_path: str) -> _Site:
        in_node = re.fullmatch(r"(.*)\.node\[(\d+)]\.attribute\[(\d+)]\.t", field_path)
        if in_node:
            graph, index = follow(proto, in_node[1]), int(in_node[2])
            node = graph.node[index]
            return _Site(
                graph, graph.node, index, node.attribute[int(in_node[3])].t, node.output[0]
            )
        graph_path, _, number = field_path.rpartition(".initializer[")
        graph, index = follow(proto, graph_path), int(number[:-1])
        tensor = graph.initializer[index]
        return _Site(graph, graph.initializer, index, tensor, tensor.name)


class DraftWeights(MutableMapping[str, LazyWeight]):
    """The initializers and Constants of a draft's proto as it is now, named as `model.weights` is.

    A weight takes an array, a tensor of any model, a `LazyWeight`, or a function without arguments
    that keeps its type and shape. A large array is not copied, so leave it as it is until saving.
    A new name adds an initializer to the main graph.
    """

    def __init__(self, left_out: LeftOut) -> None:
        self._left_out = left_out
        self._last_seen: Weights | None = None

    def _look_again(self) -> Weights:
        self._last_seen = view_of(self._left_out.proto).weights
        return self._last_seen

    def _find(self, name: str) -> _Site | None:
        # Reading the proto again costs far more than seeing that the weight has not moved.
        if self._last_seen is not None and name in self._last_seen:
            with contextlib.suppress(IndexError):
                site = _Site.at(self._left_out.proto, self._last_seen[name].field_path())
                if site.name == name and site.tensor.HasField("data_type"):
                    return site
        found = self._look_again().get(name)
        return None if found is None else _Site.at(self._left_out.proto, found.field_path())

    def _require(self, name: str) -> _Site:
        if (site := self._find(name)) is None:
            raise KeyError(name)
        return site

    def __getitem__(self, name: str) -> LazyWeight:
        return self._left_out.weight_of(self._require(name).tensor)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._find(name) is not None

    def __setitem__(self, name: str, value: NewWeight) -> None:
        self._put(name, value, may_exist=True)

    def update(self, weights: Any = (), /, **more: Any) -> None:
        """Looks through the proto once, where assigning does for each new name."""
        known = set(self)
        for name, value in dict(weights, **more).items():
            self._put(name, value, may_exist=name in known)

    def _put(self, name: str, value: NewWeight, *, may_exist: bool) -> None:
        if not isinstance(name, str) or not name:
            raise TypeError(f"a weight's name must be a str that is not empty, not {name!r}")
        site = self._find(name) if may_exist else None
        if isinstance(value, import_onnx().TensorProto):
            value = self._left_out.weight_of(value)
        weight = _as_weight(value, None if site is None else site.tensor)
        if site is None:
            return self._add(name, weight)
        before = (site.tensor.data_type, tuple(site.tensor.dims))
        self._left_out.give(site.tensor, weight)
        if before != (site.tensor.data_type, tuple(site.tensor.dims)):
            for info in (*site.graph.input, *site.graph.value_info, *site.graph.output):
                if info.name == site.name:
                    info.type.CopyFrom(_type_of(site.tensor))

    def _add(self, name: str, weight: LazyWeight) -> None:
        proto = self._left_out.proto
        tensor = import_onnx().TensorProto(name=name)
        self._left_out.give(tensor, weight)
        proto.graph.initializer.append(tensor)
        # Until IR version 4, every initializer is an input too.
        if proto.ir_version < 4 and all(each.name != name for each in proto.graph.input):
            proto.graph.input.add(name=name, type=_type_of(tensor))

    def __delitem__(self, name: str) -> None:
        site = self._require(name)
        del site.owners[site.position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._look_again())

    def __len__(self) -> int:
        return len(self._look_again())

    def __repr__(self) -> str:
        return f"<DraftWeights: {len(self)} tensors>"


def _type_of(tensor: OnnxMessage) -> OnnxMessage:
    return import_onnx().helper.make_tensor_type_proto(tensor.data_type, tensor.dims)


def _as_weight(value: NewWeight, old: OnnxMessage | None) -> LazyWeight:
    if isinstance(value, LazyWeight):
        return value
    if isinstance(value, TensorProto):
        return StoredWeight(value)
    if not callable(value):
        return weight_from_array(np.asarray(value))
    if old is None:
        raise TypeError(
            "a new weight needs a type and shape: give LazyWeight(function, dtype, shape)"
        )
    return LazyWeight(value, numpy_dtype(old.data_type), old.dims)
