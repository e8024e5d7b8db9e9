"""What differs between two models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from . import _core
from ._errors import Error
from ._message import Message
from ._opening import Whole
from ._safetensors import opened_weights
from ._writing import Progress


@dataclass(frozen=True, slots=True)
class ValueDifference:
    """How two tensors of one shape differ. NaN equals NaN, and -0 differs from 0."""

    elements: int
    differing: int
    nan_mismatches: int
    """Those of the differing that are NaN on one side alone."""
    max_abs_difference: float
    """Among the others."""
    relative_error: float
    """`norm(after - before) / norm(before)`. Infinite if one side alone has a NaN or infinity."""
    cosine_similarity: float | None
    """None in that case too, and if either side is all zeros."""


@dataclass(frozen=True, slots=True)
class Difference:
    """Its strings hold the models' own text, unescaped, and are `bytes` if that is not UTF-8."""

    change: Literal["added", "removed", "changed", "reordered"]
    path: str
    """A field path with names for indices, such as "graph.node['fc1'].attribute['alpha'].f"."""
    name: str
    """The last name in the path, or nothing."""
    before: str
    """In a few words. Empty for a side that lacks it."""
    after: str
    values: ValueDifference | None


def diff(
    before: Message | Whole,
    after: Message | Whole,
    *,
    progress: Progress | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    weights_only: bool = False,
    on_skip: Callable[[Error], object] | None = None,
) -> list[Difference]:
    """Empty if both mean the same: storage form, layout, encoding and padding do not count.

    Args:
        atol, rtol: With either, elements are equal as in `numpy.isclose(before, after)` with
            `equal_nan`. The other is then zero.
        weights_only: Compares only the shapes and values of parameters, and lists the largest
            relative errors first. It is implied if a side is a safetensors file.
        on_skip: Told of each pair of tensors whose external data cannot be read, which is then left
            out. Without it, such a pair raises.
    """
    sides = opened_weights(before, {}), opened_weights(after, {})
    rows = _core.diff(*sides, progress, atol, rtol, weights_only, on_skip)
    return [Difference(*row[:5], ValueDifference(*row[5]) if row[5] else None) for row in rows]
