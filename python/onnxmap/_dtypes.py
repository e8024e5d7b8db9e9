"""Each element type as NumPy and DLPack know it."""

import functools
import importlib
from typing import Any

import numpy as np

from . import _core
from ._errors import make_error
from ._schema import DATA_TYPE

_ROWS: dict[int, tuple[str, str, int | None]] = _core.foreign_names()

STRING = DATA_TYPE.Value("STRING")
BITS = {number: bits for number, (_, bits) in enumerate(_core.data_types())}
PACKED = frozenset(number for number, bits in BITS.items() if 0 < bits < 8)
"""Several of these share a byte in a file, but each has its own in an array."""


def _row(data_type: int) -> tuple[str, str, int | None]:
    if data_type not in _ROWS:
        raise make_error("unknown_data_type", f"data_type {data_type} is not an element type")
    return _ROWS[data_type]


@functools.cache
def numpy_dtype(data_type: int) -> np.dtype[Any]:
    descr, name, _ = _row(data_type)
    if name:
        scalar: type[np.generic] = getattr(importlib.import_module("ml_dtypes"), name)
        return np.dtype(scalar)
    return np.dtype(descr or object)


# Those of ml_dtypes follow on first use, which spares most programs its import.
for _number in _ROWS:
    if _row(_number)[0]:
        _core.adopt_dtype(_number, numpy_dtype(_number))


@functools.cache
def data_type_of(dtype: np.dtype[Any]) -> int:
    if dtype.kind in "OSU":
        return STRING
    for number in _ROWS:
        if numpy_dtype(number).newbyteorder("=") == dtype.newbyteorder("="):
            return number
    raise TypeError(f"ONNX has no element type for {dtype}")


def dlpack_code(data_type: int) -> int | None:
    return _row(data_type)[2]
