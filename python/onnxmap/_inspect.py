"""Finding a model's nodes, and showing it as text, as a graph or as a page."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal

from . import _core
from ._errors import Error
from ._message import Message
from ._messages import ModelProto, NodeProto
from ._opening import OpenOptions, StrPath, Whole, opened
from ._sizes import Size, size_in_bytes
from ._writing import Progress

if TYPE_CHECKING:
    from typing_extensions import Unpack


def globs_from(given: str | Iterable[str]) -> list[bytes]:
    texts = [given] if isinstance(given, str) else given
    return [text.encode(errors="surrogateescape") for text in texts]


def find_nodes(
    model: ModelProto | Whole,
    *,
    op: str | Iterable[str] = (),
    match: str | Iterable[str] = (),
    **options: Unpack[OpenOptions],
) -> list[NodeProto]:
    """The nodes that fit, in file order, from subgraphs, functions and training graphs too.

    Args:
        op: A glob, or several, for the operator, as "Gelu" or "com.microsoft::Gelu".
        match: The same for the node's name, or for its first output if it has no name.
        options: Those of `open`.
    """
    return _core.find_nodes(opened(model, options), globs_from(op), globs_from(match))


def dump(
    message: Message | Whole,
    *,
    format: Literal["text", "json"] = "text",
    data: bool = False,
    max_attribute_bytes: Size | None = None,
    **options: Unpack[OpenOptions],
) -> str:
    """Every field of a model, or of any message in one, in protobuf's text or JSON form.

    Args:
        data: Includes the tensor data that lies in the model. External data stays a reference.
        max_attribute_bytes: Leaves out the text or list of a larger attribute.
        options: Those of `open`.
    """
    if format not in ("text", "json"):
        raise ValueError(f"format must be 'text' or 'json', not {format!r}")
    most = size_in_bytes("max_attribute_bytes", max_attribute_bytes)
    return _core.dump(opened(message, options), format == "json", data, most)


def to_dot(
    model: ModelProto | Whole,
    *,
    op: str | Iterable[str] = (),
    match: str | Iterable[str] = (),
    **options: Unpack[OpenOptions],
) -> str:
    """The graph in Graphviz's language. The arguments are those of `find_nodes`."""
    return _core.dot(opened(model, options), globs_from(op), globs_from(match))


def save_html(
    model: ModelProto | Whole,
    output: StrPath,
    *,
    statistics: bool = False,
    on_skip: Callable[[Error], object] | None = None,
    progress: Progress | None = None,
    **options: Unpack[OpenOptions],
) -> None:
    """Writes one page that shows what is in the model, and that fetches nothing.

    Args:
        statistics: Reads all weights, and adds each tensor's statistics and histogram.
        on_skip: Told of each tensor that cannot be read for that. The page names it too.
        progress: Called now and then with the bytes done and their total. It may raise to stop.
        options: Those of `open`.
    """
    _core.save_html(opened(model, options), output, statistics, on_skip, progress)
