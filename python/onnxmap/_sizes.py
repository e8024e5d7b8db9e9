"""Options that are numbers of bytes."""

import operator
from typing import TypeAlias

from . import _core

Size: TypeAlias = int | str
"""A number of bytes, or text with a unit as the command takes it, such as "2GB"."""


def whole_number(option: str, given: int) -> int:
    try:
        return operator.index(given)
    except TypeError:
        raise TypeError(f"{option} takes a whole number, not {given!r}") from None


def size_in_bytes(option: str, given: Size | None) -> int | None:
    if given is None:
        return None
    size = _core.parse_size(given if isinstance(given, str) else str(whole_number(option, given)))
    if size is None:
        raise ValueError(f"{option}: {given!r} is not a number of bytes, or a size such as '2GB'")
    return size
