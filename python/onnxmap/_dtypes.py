"""Each element type as NumPy and DLPack know it."""

import functools
import importlib
from typing import Any

import numpy as np

from . import _core
from ._errors import make_error
from ._schema import DATA_TYPE

# ONNX's name: NumPy's descr or the name in ml_dtypes, and DLPack's type code.
_TABLE = {
    "FLOAT": ("<f4", 2),
    "DOUBLE": ("<f8", 2),
    "FLOAT16": ("<f2", 2),
    "INT8": ("|i1", 0),
    "INT16": ("<i2", 0),
    "INT32": ("<i4", 0),
    "INT64": ("<i8", 0),
    "UINT8": ("|u1", 1),
    "UINT16": ("<u2", 1),
    "UINT32": ("<u4", 1),
    "UINT64": ("<u8", 1),
    "BOOL": ("|b1", 6),
    "COMPLEX64": ("<c8", 5),
    "COMPLEX128": ("<c16", 5),
    "STRING": ("|O", None),
    "BFLOAT16": ("bfloat16", 4),
    "FLOAT8E4M3FN": ("float8_e4m3fn", 10),
    "FLOAT8E4M3FNUZ": ("float8_e4m3fnuz", 11),
    "FLOAT8E5M2": ("float8_e5m2", 12),
    "FLOAT8E5M2FNUZ": ("float8_e5m2fnuz", 13),
    "FLOAT8E8M0": ("float8_e8m0fnu", 14),
    "FLOAT6E2M3": ("float6_e2m3fn", 15),
    "FLOAT6E3M2": ("float6_e3m2fn", 16),
    "FLOAT4E2M1": ("float4_e2m1fn", 17),
    "INT4": ("int4", 0),
    "UINT4": ("uint4", 1),
    "INT2": ("int2", 0),
    "UINT2": ("uint2", 1),
}
_ROWS = {DATA_TYPE.Value(name): row for name, row in _TABLE.items()}

STRING = DATA_TYPE.Value("STRING")
BITS = {number: bits for number, (_, bits) in enumerate(_core.data_types())}
PACKED = frozenset(number for number, bits in BITS.items() if 0 < bits < 8)
"""Several of these share a byte in a file, but each has its own in an array."""


def _row(data_type: int) -> tuple[str, int | None]:
    if data_type not in _ROWS:
        raise make_error("unknown_data_type", f"data_type {data_type} is not an element type")
    return _ROWS[data_type]


@functools.cache
def numpy_dtype(data_type: int) -> np.dtype[Any]:
    name = _row(data_type)[0]
    return np.dtype(
        getattr(importlib.import_module("ml_dtypes"), name) if name[0].isalpha() else name
    )


# Those of ml_dtypes follow on first use, which spares most programs its import.
for _number, (_descr, _) in _ROWS.items():
    if not _descr[0].isalpha() and _number != STRING:
        _core.adopt_dtype(_number, numpy_dtype(_number))


def dlpack_code(data_type: int) -> int | None:
    return _row(data_type)[1]
