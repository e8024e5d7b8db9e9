"""Tensors in other formats."""

from collections.abc import Callable, Iterable

from . import _core
from ._errors import Error
from ._message import Message
from ._opening import StrPath, opened
from ._repack import Progress


def _stored(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _matcher(globs: str | Iterable[str]) -> Callable[[str], bool]:
    patterns = [_stored(glob) for glob in ([globs] if isinstance(globs, str) else globs)]
    return lambda name: any(_core.matches_glob(_stored(name), glob) for glob in patterns)


def extract(
    model: Message | StrPath,
    output: StrPath,
    *,
    match: str | Iterable[str] | Callable[[str], object] | None = None,
    on_skip: Callable[[Error], object] | None = None,
    progress: Progress | None = None,
) -> None:
    """Writes tensors as `.safetensors`, or one as `.npy` or `.bin`, as the name of `output` says.

    Args:
        match: A glob, several, or a predicate, for the names to take. By default, all.
        on_skip: Told of each tensor that the format cannot hold. Without it, such a tensor raises.
        progress: Called now and then with the bytes done and their total. It may raise to stop.
    """
    select = match if match is None or callable(match) else _matcher(match)
    _core.extract(opened(model), output, select, on_skip, progress)
