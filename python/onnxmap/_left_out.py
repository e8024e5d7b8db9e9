"""The weights that are left out of an `onnx` proto, and the tensors that stand for them there."""

from __future__ import annotations

import math
import uuid
import weakref
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, TypeAlias

import numpy as np

from . import _core
from ._arrays import Array
from ._dtypes import STRING, data_type_of
from ._errors import make_error
from ._extras import import_onnx
from ._lazy_weight import LazyWeight, StoredWeight, raw_bytes
from ._messages import ModelProto, TensorProto
from ._opening import open, open_as

OnnxMessage: TypeAlias = Any
"""A message of the `onnx` package, which is optional."""

Steps: TypeAlias = tuple[str | int, ...]
"""A field path, as the names of fields and the indexes into lists."""

_DATA = ("raw_data", "float_data", "int32_data", "int64_data", "double_data", "uint64_data")
_PLACE = ("external_data", "data_location")


def view_of(proto: OnnxMessage) -> ModelProto:
    """The library's reading of a model as it is now."""
    return open(proto.SerializeToString(), max_nesting=1000)


def follow(proto: OnnxMessage, steps: Steps) -> Any:
    for step in steps:
        proto = proto[step] if isinstance(step, int) else getattr(proto, step)
    return proto


def _view_of_tensor(tensor: OnnxMessage, **options: Any) -> TensorProto:
    return open_as(TensorProto, tensor.SerializeToString(), **options)


def _was_given_data(tensor: OnnxMessage | TensorProto) -> bool:
    """Code that was written for loaded models fills a field, and leaves the marks of a stand-in."""
    is_marked = tensor.data_location == tensor.EXTERNAL or (
        tensor.HasField("raw_data") and not len(tensor.raw_data)
    )
    return is_marked and any(len(getattr(tensor, each)) for each in _DATA)


def _forget_place(tensor: OnnxMessage) -> None:
    for field in _PLACE:
        tensor.ClearField(field)
    if not tensor.raw_data:
        tensor.ClearField("raw_data")


def _tensors_in(holder: OnnxMessage) -> Iterator[OnnxMessage]:
    """Those of a graph or a function that `onnx.save` may look at."""
    yield from getattr(holder, "initializer", ())
    for node in holder.node:
        for attribute in node.attribute:
            if attribute.HasField("t"):
                yield attribute.t
            yield from attribute.tensors
            if attribute.HasField("g"):
                yield from _tensors_in(attribute.g)
            for graph in attribute.graphs:
                yield from _tensors_in(graph)


def _stop_onnx_from_saving(tensor: OnnxMessage) -> None:
    """`onnx.save` first writes any `raw_data` to the tensor's location, where that must fail.

    It would otherwise put a model without weights in place of the file that has them.
    """
    if tensor.HasField("raw_data") or tensor.data_location != tensor.EXTERNAL:
        return
    if _core.is_left_out(_core.location(_view_of_tensor(tensor))):
        tensor.raw_data = b""


def _stand_in(weight: LazyWeight | Array) -> OnnxMessage:
    tensor = import_onnx().TensorProto(data_type=data_type_of(weight.dtype), dims=weight.shape)
    tensor.data_location = tensor.EXTERNAL
    tensor.external_data.add(key="location", value=_core.location_for_new_weight(uuid.uuid4().hex))
    tensor.raw_data = b""  # See `_stop_onnx_from_saving`.
    return tensor


def weight_from_array(array: Array) -> StoredWeight:
    """A copy, so that it keeps the values that the array has now."""
    if data_type_of(array.dtype) == STRING:
        return StoredWeight(_view_of_tensor(import_onnx().numpy_helper.from_array(array)))
    stand_in = _stand_in(array)
    stand_in.external_data[0].value = "array"
    content = raw_bytes(np.array(array, array.dtype.newbyteorder("<"), order="C"))
    return StoredWeight(_view_of_tensor(stand_in, resolver=lambda _: content))


class LeftOut:
    """One draft's proto and weights. It also finds the weights of any other draft that is alive."""

    _alive: ClassVar[weakref.WeakSet[LeftOut]] = weakref.WeakSet()

    def __init__(self, structure: bytes, weights: Mapping[str, TensorProto | LazyWeight]) -> None:
        self.proto = import_onnx().ModelProto.FromString(structure)
        self._by_location = dict(weights)
        self._alive.add(self)

    @classmethod
    def of(cls, source: ModelProto) -> LeftOut:
        import_onnx()  # Before anything is read.
        return cls(*_core.draft(source, uuid.uuid4().hex))

    def copy(self) -> LeftOut:
        return LeftOut(self.proto.SerializeToString(), self._by_location)

    @property
    def proto(self) -> OnnxMessage:
        return self._proto

    @proto.setter
    def proto(self, proto: OnnxMessage) -> None:
        for holder in (proto.graph, *proto.functions):
            for tensor in _tensors_in(holder):
                _stop_onnx_from_saving(tensor)
        self._proto = proto

    def find(self, location: str) -> TensorProto | LazyWeight | None:
        if location not in self._by_location:
            for other in list(self._alive):
                if location in other._by_location:
                    self._by_location[location] = other._by_location[location]
        return self._by_location.get(location)

    def weight_of(self, tensor: OnnxMessage) -> LazyWeight:
        if _was_given_data(tensor):
            _forget_place(tensor)
        own = _view_of_tensor(tensor)
        found = self.find(_core.location(own))
        if isinstance(found, LazyWeight):
            return found
        if found is None:
            return StoredWeight(own)
        return StoredWeight(found, own.shape)

    def give(self, tensor: OnnxMessage, weight: LazyWeight) -> None:
        """Replaces the tensor's type, shape and data. A failure changes nothing."""
        if isinstance(weight, StoredWeight) and _core.belongs_to_the_structure(weight.tensor):
            content = import_onnx().numpy_helper.from_array(weight.numpy())
        elif weight.dtype.hasobject:
            raise TypeError("strings cannot be worked out while saving; give an array")
        else:
            content = _stand_in(weight)
            held = weight.tensor if isinstance(weight, StoredWeight) else weight
            self._by_location[content.external_data[0].value] = held
        for field in ("dims", "segment", "string_data", *_DATA, *_PLACE):
            tensor.ClearField(field)
        tensor.MergeFrom(content)

    def structure(self) -> ModelProto:
        """The proto as it is to be saved."""
        view = view_of(self.proto)
        given = [tensor for _, tensor in view.all_tensors() if _was_given_data(tensor)]
        for tensor in given:
            _forget_place(follow(self.proto, _core.field_steps(tensor)))
        return view_of(self.proto) if given else view

    def supplies_for(self, structure: ModelProto) -> dict[str, object]:
        """As the library takes them: by location, a tensor or a function that yields bytes."""
        supplies: dict[str, object] = {}
        for name, tensor in structure.all_tensors():
            location = _core.location(tensor)
            found = self.find(location) if location else None
            if isinstance(found, LazyWeight):
                supplies[location] = _producer(name, found, tensor)
            elif found is not None:
                supplies[location] = found
        return supplies


def require_fit(name: str, weight: LazyWeight, tensor: TensorProto) -> None:
    if (tensor.dtype, math.prod(tensor.shape)) != (weight.dtype, math.prod(weight.shape)):
        now = f"{tensor.dtype}{list(tensor.shape)}"
        raise make_error("type_mismatch", f"tensor {name!r} is now {now}, but was given {weight}")


def _producer(name: str, weight: LazyWeight, tensor: TensorProto) -> object:
    require_fit(name, weight, tensor)

    def pieces() -> Iterator[Array]:
        try:
            yield from weight._raw_pieces()
        except ValueError as failure:
            if type(failure) is not ValueError:
                raise
            raise ValueError(f"tensor {name!r}: {failure}") from failure

    return pieces
