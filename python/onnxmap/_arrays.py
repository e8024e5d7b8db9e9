"""Arrays for the tensors, and parts of tensors, whose elements do not lie in place."""

from __future__ import annotations

import importlib
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._dtypes import BITS, PACKED, numpy_dtype

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


def bytes_of(array: Array) -> Array:
    """The same memory, in a type that the buffer protocol knows."""
    return array.reshape(-1).view(np.uint8)


def as_array(value: Any) -> Array:
    """As `np.asarray`, which refuses a PyTorch tensor that has gradients or a type of its own."""
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(value, torch.Tensor):
        return np.asarray(value)
    tensor = value.detach().cpu().resolve_conj().resolve_neg()
    name = str(tensor.dtype).removeprefix("torch.")
    if not name.startswith(("bfloat", "float8")):
        return np.asarray(tensor.numpy())
    bits = tensor.view(torch.int16 if tensor.element_size() == 2 else torch.int8)
    scalar: type[np.generic] = getattr(importlib.import_module("ml_dtypes"), name)
    return np.asarray(bits.numpy()).view(scalar)


def string_array(strings: Sequence[str | bytes], shape: Sequence[int]) -> Array:
    return np.array(strings, dtype=object).reshape(shape)


def filled_array(data_type: int, shape: Sequence[int], fill: Callable[[Array], None]) -> Array:
    """A new array of the elements that `fill` writes in `raw_data` layout."""
    array = np.empty(shape, numpy_dtype(data_type))
    if data_type in PACKED:
        packed = np.empty((math.prod(shape) * BITS[data_type] + 7) // 8, np.uint8)
        fill(packed)
        _core.spread(packed, BITS[data_type], bytes_of(array))
    else:
        fill(bytes_of(array))
    return array


def _is_basic(index: object) -> bool:
    if isinstance(index, int | np.integer):
        return not isinstance(index, bool)
    return index is None or index is ... or isinstance(index, slice)


def bounding_box(key: Any, shape: Sequence[int]) -> tuple[list[tuple[int, int]], Any]:
    """The range along each axis that a NumPy index reads, and the index to apply within them."""
    bounds = [(0, length) for length in shape]
    indexes = key if isinstance(key, tuple) else (key,)
    if not all(map(_is_basic, indexes)):
        return bounds, key
    np.broadcast_to(False, shape)[key]  # Raises what NumPy would.

    named_axes = sum(index is not None and index is not ... for index in indexes)
    within: list[Any] = []
    axis = 0
    for index in indexes:
        if index is None or index is ...:
            within.append(index)
            axis += 0 if index is None else len(shape) - named_axes
            continue
        chosen = range(shape[axis])[index]
        if isinstance(chosen, int):
            bounds[axis] = (chosen, chosen + 1)
            within.append(0)
        else:
            rising = chosen if chosen.step > 0 else chosen[::-1]
            bounds[axis] = (rising[0], rising[-1] + 1) if rising else (0, 0)
            within.append(slice(None, None, chosen.step))
        axis += 1
    return bounds, tuple(within)
