"""What the numbers in tensors are like."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from . import _core
from ._errors import Error
from ._message import Message
from ._messages import ModelProto
from ._opening import OpenOptions, Whole, refuse_options
from ._parameters import Parameter
from ._safetensors import opened_weights

if TYPE_CHECKING:
    from ._message_types import TensorProto


@dataclass(frozen=True, slots=True)
class Histogram:
    """Bin `i` counts the finite elements from `start + i * width` up to the next bin's start."""

    start: float
    width: float
    """A power of two: the least that needs at most 64 bins, and 1 or more for integers."""
    counts: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Statistics:
    """The first four are over the finite elements, and None if there are none."""

    min: float | None
    max: float | None
    """For a tensor of integers or bool, these two are exact, as `int`."""
    mean: float | None
    std: float | None
    """The population's standard deviation."""
    zeros: int
    nan: int
    inf: int
    histogram: Histogram | None
    """If it was asked for, and some element is finite."""


def _from_row(row: tuple[Any, ...]) -> Statistics:
    low, high, mean, std, zeros, nan, inf, start, width, counts = row
    histogram = Histogram(start, width, tuple(counts)) if counts else None
    return Statistics(low, high, mean, std, zeros, nan, inf, histogram)


def statistics(
    tensors: Mapping[str, TensorProto] | Mapping[str, Parameter] | ModelProto | Whole,
    *,
    histogram: bool = False,
    threads: int | None = None,
    on_skip: Callable[[Error], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
    **options: Any,
) -> dict[str, Statistics | None]:
    """Reads `model.weights`, `model.parameters` or the like once, in bounded memory.

    A model or a safetensors file stands for its `weights`. Strings, complex numbers and unknown
    types give None.

    Args:
        histogram: Adds one for each tensor, which makes the pass several times slower.
        threads: By default, one for each core, up to 8. The results do not depend on it.
        on_skip: Told of each tensor that cannot be read, which is then left out. Without it, such a
            tensor raises.
        progress: Called now and then with the bytes done and their total. It may raise to stop.
        options: Those of `open`.
    """
    if threads is not None and threads < 0:
        raise ValueError(f"there cannot be {threads} threads")
    opening = cast(OpenOptions, options)
    if isinstance(tensors, Mapping):
        refuse_options(opening)
        named = tensors
    elif isinstance(tensors, ModelProto) or not isinstance(tensors, Message | list | tuple):
        named = opened_weights(tensors, opening).weights
    else:
        raise TypeError("statistics takes a model, or a mapping from name to tensor")
    given = [each._found if isinstance(each, Parameter) else each for each in named.values()]
    rows = _core.statistics(given, histogram, threads or 0, progress)
    found: dict[str, Statistics | None] = {}
    for name, row in zip(named, rows, strict=True):
        if not isinstance(row, Error):
            found[name] = None if row is None else _from_row(row)
        elif on_skip is None:
            raise row
        else:
            on_skip(row)
    return found
