"""Tensors in other formats."""

from collections.abc import Callable, Iterable

from . import _core
from ._errors import Error
from ._inspect import globs_from
from ._message import Message
from ._opening import StrPath, Whole, opened
from ._writing import Progress


def extract(
    model: Message | Whole,
    output: StrPath,
    *,
    match: str | Iterable[str] | Callable[[str], object] | None = None,
    parameters: bool = False,
    on_skip: Callable[[Error], object] | None = None,
    progress: Progress | None = None,
) -> None:
    """Writes tensors as `.safetensors`, or one as `.npy` or `.bin`, as the name of `output` says.

    Args:
        match: A glob, several, or a predicate, for the names to take. By default, all. A tensor
            whose name means another goes by its field path, and any is found by its exact one.
        parameters: Writes `model.parameters` in place of what is stored: each under all its names,
            and no constant. The file then loads into the module that was exported.
        on_skip: Told of each tensor that the format cannot hold. Without it, such a tensor raises.
        progress: Called now and then with the bytes done and their total. It may raise to stop.
    """
    select: Callable[[str], object] | None = match if callable(match) else None
    globs: list[bytes] = []
    if match is not None and not callable(match):
        globs = globs_from(match)
        if not globs:
            select = frozenset().__contains__  # An empty list of globs takes nothing.
    _core.extract(opened(model), output, globs, select, on_skip, progress, parameters)
