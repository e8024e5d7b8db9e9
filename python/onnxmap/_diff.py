"""What differs between two models."""

from dataclasses import dataclass
from typing import Literal

from . import _core
from ._message import Message
from ._opening import StrPath, opened
from ._repack import Progress


@dataclass(frozen=True, slots=True)
class ValueDifference:
    """How two tensors of one shape differ. NaN equals NaN, and -0 differs from 0."""

    elements: int
    differing: int
    nan_mismatches: int
    """Those of the differing that are NaN on one side alone."""
    max_abs_difference: float
    """Among the others."""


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
    before: Message | StrPath, after: Message | StrPath, *, progress: Progress | None = None
) -> list[Difference]:
    """Empty if both mean the same: storage form, layout, encoding and padding do not count."""
    rows = _core.diff(opened(before), opened(after), progress)
    return [Difference(*row[:5], ValueDifference(*row[5]) if row[5] else None) for row in rows]
