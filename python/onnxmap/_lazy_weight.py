"""Weights that are read, or worked out, only when they are needed."""

from __future__ import annotations

import functools
import math
import operator
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arrays import Array, as_array, bytes_of
from ._dtypes import PACKED, data_type_of
from ._extras import import_onnx
from ._weights import chunks_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from ._message_types import TensorProto


def raw_bytes(array: Array) -> Array:
    """The elements in `raw_data` layout, without a copy if they lie so."""
    if data_type_of(array.dtype) in PACKED:
        return np.frombuffer(import_onnx().numpy_helper.from_array(array).raw_data, np.uint8)
    return bytes_of(np.ascontiguousarray(array, array.dtype.newbyteorder("<")))


class LazyWeight:
    """A type, a shape, and a function without arguments that gives such an array.

    Saving calls the functions one at a time and keeps no result, so it may call one again.
    """

    def __init__(
        self, function: Callable[[], ArrayLike], dtype: DTypeLike, shape: Iterable[int]
    ) -> None:
        if not callable(function):
            raise TypeError(f"expected a function, not {type(function).__name__}")
        self._function = function
        self._dtype = np.dtype(dtype).newbyteorder("=")
        self._shape = tuple(map(operator.index, shape))
        if any(length < 0 for length in self._shape):
            raise ValueError(f"a weight cannot have the shape {self._shape}")

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    def numpy(self) -> Array:
        """It may be read-only."""
        array = as_array(self._function())
        if (array.dtype.newbyteorder("="), array.shape) != (self.dtype, self.shape):
            raise ValueError(
                f"a weight's function gave {array.dtype}{list(array.shape)} in place of "
                f"{self.dtype}{list(self.shape)}; state a new type or shape with "
                "LazyWeight(function, dtype, shape), or in map"
            )
        return array

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.numpy(), dtype, copy=copy)

    def map(
        self,
        function: Callable[[Array], ArrayLike],
        dtype: DTypeLike | None = None,
        shape: Iterable[int] | None = None,
    ) -> LazyWeight:
        """What the function makes of this one's array: by default, of the same type and shape."""
        return LazyWeight(
            lambda: function(self.numpy()),
            self.dtype if dtype is None else dtype,
            self.shape if shape is None else shape,
        )

    def astype(self, dtype: DTypeLike) -> LazyWeight:
        """As NumPy casts. Saving does it a few megabytes at a time."""
        return _Cast(self, dtype)

    def __repr__(self) -> str:
        return f"<LazyWeight {self.dtype}{list(self.shape)}>"

    def _pieces(self) -> Iterator[Array]:
        """All the elements, in order."""
        yield self.numpy()

    def _raw_pieces(self) -> Iterator[Array]:
        is_packed = data_type_of(self.dtype) in PACKED  # A piece could end inside a byte.
        return map(raw_bytes, [self.numpy()] if is_packed else self._pieces())


@functools.lru_cache(maxsize=8)
def _table_of_casts(source: np.dtype[Any], target: np.dtype[Any]) -> Array:
    with np.errstate(all="ignore"):
        return (
            np.arange(256**source.itemsize, dtype=f"u{source.itemsize}").view(source).astype(target)
        )


def _cast(array: Array, dtype: np.dtype[Any]) -> Array:
    """ml_dtypes casts element by element, which is several times slower than looking each up."""
    involves_ml_dtypes = "ml_dtypes" in (array.dtype.type.__module__, dtype.type.__module__)
    if not involves_ml_dtypes or array.itemsize > 2 or array.size < 2**16 or dtype.itemsize > 2:
        return array.astype(dtype)
    bits = array.reshape(-1).view(f"u{array.itemsize}")
    table, cast = _table_of_casts(array.dtype, dtype), np.empty(array.size, dtype)
    step = 2**16  # `take` widens its indices, which should stay in the processor's cache.
    for at in range(0, array.size, step):
        table.take(bits[at : at + step], out=cast[at : at + step], mode="wrap")
    return cast.reshape(array.shape)


class _Cast(LazyWeight):
    def __init__(self, weight: LazyWeight, dtype: DTypeLike) -> None:
        super().__init__(lambda: weight.numpy().astype(dtype), dtype, weight.shape)
        self._weight = weight

    def _pieces(self) -> Iterator[Array]:
        return (_cast(piece, self.dtype) for piece in self._weight._pieces())


class StoredWeight(LazyWeight):
    """A tensor of some model. The library moves its bytes by itself."""

    def __init__(self, tensor: TensorProto, shape: Iterable[int] | None = None) -> None:
        self.tensor = _core.copy(tensor)  # It outlives a `close`.
        super().__init__(self.tensor.numpy, tensor.dtype, tensor.shape if shape is None else shape)

    def numpy(self) -> Array:
        array = self.tensor.numpy()
        if array.size and array.base is not None and not array.flags.writeable:
            weakref.finalize(array, self.tensor.release).atexit = False
        return array.reshape(self.shape)

    def _pieces(self) -> Iterator[Array]:
        if self.tensor.data_type in PACKED or self.dtype.hasobject or not math.prod(self.shape):
            return super()._pieces()
        chunks = chunks_of(_core.ChunkStream(self.tensor, None, False))
        return (np.frombuffer(chunk.bytes, self.tensor.dtype) for chunk in chunks)
