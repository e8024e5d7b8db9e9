"""A tensor's values, however and wherever they are stored."""

from __future__ import annotations

import functools
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import Array, bounding_box, bytes_of, filled_array, string_array
from ._dtypes import BITS, PACKED, STRING, dlpack_code, numpy_dtype
from ._errors import make_error
from ._message import Message, Repeated
from ._schema import DATA_TYPE

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._message_types import TensorProto

_DLPACK_CPU = (1, 0)


class FileRange(NamedTuple):
    """Where some bytes lie on disk."""

    path: Path | None
    """Absolute. None for a `ByteSource`."""
    offset: int
    length: int


def tensor_of(attribute: Message) -> TensorProto:
    """For a Constant's value such as `value_floats`. Pickles name it."""
    return _core.tensor_of(attribute)


class ArrayMethods(Message):
    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def shape(self) -> tuple[int, ...]: ...
        def numpy(self, copy: bool | None = None) -> Array: ...

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self.numpy(copy), dtype, copy=False if copy is False else None)


class TensorMethods(ArrayMethods):
    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def name(self) -> str: ...
        @property
        def data_type(self) -> int: ...

    else:
        numpy = _core.tensor_array

    @property
    def shape(self) -> tuple[int, ...]:
        """That of `numpy()`: `dims`, except that one segment of a larger tensor is flat."""
        return _core.shape(self)

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of `numpy()`. Types that NumPy lacks come from `ml_dtypes`."""
        return numpy_dtype(self.data_type)

    @property
    def nbytes(self) -> int:
        """The size of the elements in `raw_data` layout. Opens no data file."""
        return _core.byte_size(self)

    def _copy_array(self, copy: bool | None) -> Array:
        """What `numpy` falls back on."""
        data_type, dtype = self.data_type, self.dtype
        if copy is False:
            reason = f"an array of {DATA_TYPE.Name(data_type)} can only be a copy"
            raise make_error("not_in_place", f"tensor {self.name!r}: {reason}")
        if data_type == STRING:
            return string_array(_core.strings(self), self.shape)
        shape, _ = _core.locate(self)
        array = np.empty(shape, dtype)
        _core.unpack_bytes(self, bytes_of(array))
        return array

    def bytes(self, copy: bool | None = None) -> memoryview:
        """The elements in `raw_data` layout, sub-byte ones packed. `copy` is as for `numpy`."""
        shared = None if copy else _core.in_place(self, copy is False)
        return self._copy_bytes().data if shared is None else shared

    def _copy_bytes(self) -> Array:
        _core.locate(self)  # Holds the shape against the file, before any of it is allocated.
        data = np.empty(self.nbytes, np.uint8)
        _core.copy_bytes(self, data)
        return data

    def file_range(self) -> FileRange:
        """Where `bytes()` lie, unread. Raises if they need decoding, or are in no file."""
        path, offset, length = _core.file_range(self)
        return FileRange(Path(os.fsdecode(path)) if path else None, offset, length)

    def prefetch(self) -> None:
        """Starts reading the data from disk, without waiting."""
        _core.prefetch(self)

    def release(self) -> None:
        """Takes the data's pages out of this process. An array's go with the array."""
        _core.release(self)

    # Or else `__getitem__` would have `bytes(tensor)` take each element for a byte.
    __iter__ = None

    def __getitem__(self, key: Any) -> Any:
        """What `numpy()[key]` gives, but integers and slices read and decode only their part."""
        data_type = self.data_type
        if self.HasField("segment"):
            return self.numpy()[key]
        if data_type == STRING:
            return self._strings_at(key)
        shape, address = _core.locate(self)
        if address is not None and data_type not in PACKED:
            return self.numpy()[key]
        bounds, within = bounding_box(key, shape)
        lengths = [end - begin for begin, end in bounds]
        fill = functools.partial(_core.copy_box, self, bounds)
        return filled_array(data_type, lengths, fill)[within]

    def _strings_at(self, key: Any) -> Any:
        _core.strings_at(
            self, []
        )  # Holds the shape against the list, before any of it is believed.
        bounds, within = bounding_box(key, self.shape)
        flat = np.zeros((), np.int64)
        for length, (begin, end) in zip(self.shape, bounds, strict=True):
            flat = np.add.outer(flat * length, np.arange(begin, end))
        return string_array(_core.strings_at(self, flat.ravel().tolist()), flat.shape)[within]

    def __reduce__(self) -> tuple[Any, ...]:
        attribute = _core.attribute_behind(self)
        return super().__reduce__() if attribute is None else (tensor_of, (attribute,))

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CPU

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Gives a copy-on-write mapping of aligned data in a mapped file, or else a copy.

        Either way, a consumer that writes to it changes nothing else.
        """
        code = dlpack_code(self.data_type)
        if code is None:
            raise BufferError("DLPack has no type for strings")
        if stream is not None or dl_device not in (None, _DLPACK_CPU):
            raise BufferError("the tensor is in the CPU's memory, which has no streams")
        versioned = max_version is not None and max_version[0] >= 1
        shape, address = _core.locate(self)
        shared = None
        if not versioned:
            obstacle = "the consumer cannot be told that it is read-only"
        elif address is None:
            obstacle = "its elements need decoding, or are read by ranges"
        elif address % self.dtype.alignment:
            obstacle = "it is misaligned"
        else:
            obstacle = "its file cannot be mapped again, and a write would change the model"
            if not copy:
                shared = _core.map_privately(self)
        if shared is None and copy is False:
            raise BufferError(f"tensor {self.name!r} can only be copied: {obstacle}")
        data = self._copy_bytes() if shared is None else shared
        bits = BITS[self.data_type]
        return _core.dlpack_capsule(data, shape, code, bits, versioned, shared is None)


class SparseTensorMethods(ArrayMethods):
    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def values(self) -> TensorProto: ...
        @property
        def dims(self) -> Repeated[int]: ...

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the dense form."""
        return tuple(self.dims)

    def numpy(self, copy: bool | None = None) -> Array:
        """The dense form, which is always a copy."""
        if copy is False:
            raise make_error("not_in_place", "the dense form of a sparse tensor can only be a copy")
        data_type = self.values.data_type
        if data_type == STRING:
            return string_array(_core.dense_strings(self), self.dims)
        _core.dense_byte_size(self)  # Applies the limit before anything is allocated.
        return filled_array(data_type, self.dims, functools.partial(_core.densify, self))
