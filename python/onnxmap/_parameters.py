"""A model's weights by the names, shapes and values that their checkpoint has."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core
from ._arrays import Array, bounding_box, filled_array
from ._dtypes import STRING, numpy_dtype
from ._errors import make_error
from ._message import Message
from ._schema import DATA_TYPE

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._message_types import TensorProto


class Parameter:
    """One weight, as it was before it was exported and quantized."""

    __slots__ = ("_found", "_list", "_place")

    def __init__(
        self,
        found: _core.FoundParameter,
        among: _core.FoundParameters,
        place: tuple[str, int | None],
    ) -> None:
        self._found, self._list, self._place = found, among, place

    @property
    def name(self) -> str:
        """The checkpoint's, where the file says it. Otherwise the stored one."""
        return self._found.name

    @property
    def other_names(self) -> tuple[str, ...]:
        """The checkpoint's other names for the same values, as of tied weights."""
        return self._found.other_names

    @property
    def shape(self) -> tuple[int, ...]:
        return self._found.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def data_type(self) -> int:
        """ONNX's number for `dtype`."""
        return self._found.data_type

    @property
    def dtype(self) -> np.dtype[Any]:
        """If it is quantized, the type that it dequantizes to."""
        return numpy_dtype(self.data_type)

    @property
    def kind(self) -> Literal["learned", "folded", "constant"]:
        """No checkpoint has a "folded" one, which the exporter computed, or a "constant"."""
        return self._found.kind

    @property
    def folded_from(self) -> tuple[str, ...]:
        """The checkpoint's tensors that went into a folded one, as far as the file says."""
        return self._found.folded_from

    @property
    def is_quantized(self) -> bool:
        return self._found.is_quantized

    @property
    def tensors(self) -> tuple[TensorProto, ...]:
        """What is stored: the values, then any scales and zero points.

        A sparse weight has its `SparseTensorProto`, and a segmented one its chunks.
        """
        return self._found.tensors()

    @property
    def permutation(self) -> tuple[int, ...]:
        """What `transpose` takes to put the stored values in its order. Empty if they are in it."""
        return self._found.permutation

    @property
    def copies(self) -> tuple[Parameter, ...]:
        """Where the file stores the same parameter again, as a tied matrix may be."""
        found = enumerate(self._found.copies())
        return tuple(Parameter(each, self._list, (self.name, at)) for at, each in found)

    def _plain_tensor(self) -> TensorProto | None:
        """The one that has its elements, if they need no arithmetic and no assembling."""
        first = self.tensors[0]
        is_dense = first.DESCRIPTOR.name == "TensorProto" and not first.HasField("segment")
        is_read_alone = is_dense or self.data_type == STRING
        return first if is_read_alone and not self.is_quantized else None

    def numpy(self, copy: bool | None = None) -> Array:
        """A view of the mapping if it is at most transposed, and else a dequantized copy.

        With `copy=True` it is always a contiguous copy. With `copy=False` it is a view or an error.
        """
        tensor = self._plain_tensor()
        if tensor is not None and not self.permutation:
            return tensor.numpy(copy).reshape(self.shape)
        if tensor is not None and not copy:
            return tensor.numpy(copy).transpose(self.permutation)
        if copy is False:
            raise make_error("not_in_place", f"parameter {self.name!r} can only be a copy")
        return self._read([(0, length) for length in self.shape])

    def _read(self, bounds: list[tuple[int, int]]) -> Array:
        self._found.byte_size()  # Holds the shape against the file, before any is allocated.
        lengths = [end - begin for begin, end in bounds]
        return filled_array(self.data_type, lengths, functools.partial(self._found.read, bounds))

    def __getitem__(self, key: Any) -> Any:
        """What `numpy()[key]` gives, but integers and slices dequantize only their part."""
        tensor = self._plain_tensor()
        if tensor is not None and not self.permutation and tensor.shape == self.shape:
            return tensor[key]
        if tensor is not None and _core.locate(tensor)[1] is not None:
            return self.numpy()[key]
        bounds, within = bounding_box(key, self.shape)
        return self._read(bounds)[within]

    __iter__ = None

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self.numpy(copy), dtype, copy=False if copy is False else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return parameter_at, (self._list.model(), *self._place)

    def __repr__(self) -> str:
        known = self.data_type in DATA_TYPE.values()
        notes = [f"{DATA_TYPE.Name(self.data_type) if known else self.data_type}{list(self.shape)}"]
        notes += ["quantized"] * self.is_quantized + [self.kind] * (self.kind != "learned")
        return f"<Parameter {self.name!r}: {', '.join(notes)}>"


def parameter_at(model: Message, name: str, copy: int | None) -> Parameter:
    """Pickles name it."""
    parameter = Parameters(model)[name]
    return parameter if copy is None else parameter.copies[copy]


class Parameters(Mapping[str, Parameter]):
    """Every weight belongs to one. Each is listed once, and is found by its other names too.

    No data is read, and no data file opened, until a parameter is asked for it.
    """

    __slots__ = ("_all", "_by_name", "_folded", "_list")

    def __init__(self, model: Message) -> None:
        self._list = found = _core.FoundParameters(model)
        self._all = [Parameter(each, found, (each.name, None)) for each in found.all()]
        self._by_name = {
            name: each for each in self._all for name in (each.name, *each.other_names)
        }
        self._folded = {name for each in self._all for name in each.folded_from}

    def __getitem__(self, name: str) -> Parameter:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return (each.name for each in self._all)

    def __len__(self) -> int:
        return len(self._all)

    def match(self, names: Iterable[str]) -> dict[str, Parameter]:
        """The parameter for each of a checkpoint's names that has one. Tied names give the same.

        Either side's names may have a common prefix, such as `model.`, that the other's lack.
        """
        names = list(names)
        found = zip(names, self._list.match(names), strict=True)
        return {name: self._all[at] for name, at in found if at is not None}

    def _ipython_key_completions_(self) -> list[str]:
        return list(self._by_name)

    def __repr__(self) -> str:
        return f"<Parameters: {len(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Parameters, (self._list.model(),)
