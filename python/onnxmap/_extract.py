"""Tensors in other formats."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from . import _core
from ._errors import Error
from ._inspect import globs_from
from ._message import Message
from ._opening import OpenOptions, StrPath, Whole, opened
from ._writing import Progress

if TYPE_CHECKING:
    from typing_extensions import Unpack


def extract(
    model: Message | Whole,
    output: StrPath,
    *,
    match: str | Iterable[str] | Callable[[str], object] | None = None,
    parameters: bool = False,
    on_skip: Callable[[Error], object] | None = None,
    progress: Progress | None = None,
    **options: Unpack[OpenOptions],
) -> None:
    """Writes tensors as `.safetensors`, or one as `.npy` or `.bin`, as the name of `output` says.

    Args:
        match: A glob, several, or a predicate, for the names to take. By default, all. A tensor
            whose name means another goes by its field path, and any is found by its exact one.
        parameters: Writes `model.parameters` in place of what is stored: each under all its names,
            and no constant. The file then loads into the module that was exported.
        on_skip: Told of each tensor that the format cannot hold. Without it, such a tensor raises.
        progress: Called now and then with the bytes done and their total. It may raise to stop.
        options: Those of `open`.
    """
    select: Callable[[str], object] | None = match if callable(match) else None
    globs: list[bytes] = []
    if match is not None and not callable(match):
        globs = globs_from(match)
        if not globs:
            select = frozenset().__contains__  # An empty list of globs takes nothing.
    _core.extract(opened(model, options), output, globs, select, on_skip, progress, parameters)
