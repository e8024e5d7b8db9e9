"""Statistics as NumPy gives them in float64, and the models to hold them for."""

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

NOT_REAL = (
    TensorProto.UNDEFINED,
    TensorProto.STRING,
    TensorProto.COMPLEX64,
    TensorProto.COMPLEX128,
)
REAL_TYPES = [number for number in TensorProto.DataType.values() if number not in NOT_REAL]


def numpy_statistics(array):
    """What compares equal to the right `stats`, within the rounding of a sum."""
    with np.errstate(invalid="ignore"):  # Widening a signaling NaN.
        wide = np.asarray(array).astype(np.float64).ravel()
    finite = wide[np.isfinite(wide)]
    found = dict.fromkeys(("min", "max", "mean", "std"))
    if finite.size:
        # A power of two changes no digit, and keeps NumPy's squares in range.
        scale = 2.0 ** (np.frexp(np.abs(finite).max())[1] - 1)
        found = {
            "min": finite.min(),
            "max": finite.max(),
            "mean": pytest.approx((finite / scale).mean() * scale, rel=0, abs=1e-13 * scale),
            "std": pytest.approx((finite / scale).std() * scale, rel=1e-10, abs=1e-15 * scale),
        }
        if np.asarray(array).dtype.kind in "iu":
            found |= {"min": int(np.min(array)), "max": int(np.max(array))}
    counts = {"zeros": wide == 0, "nan": np.isnan(wide), "inf": np.isinf(wide)}
    return found | {key: int(marks.sum()) for key, marks in counts.items()}


def every_pattern(data_type, count):
    """Random bits, so that NaN, infinities and subnormal numbers occur where the type has them."""
    dtype = helper.tensor_dtype_to_np_dtype(data_type)
    bits = len(numpy_helper.from_array(np.zeros(8, dtype)).raw_data)
    limit = 2 if data_type == TensorProto.BOOL else 1 << min(bits, 8)
    random = np.random.default_rng(data_type)
    return random.integers(0, limit, count * dtype.itemsize).astype(np.uint8).view(dtype)
