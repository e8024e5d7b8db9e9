"""What a model can do beyond any other message."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import _core
from ._errors import Error
from ._message import Message
from ._weights import WeightChunk, Weights, chunks_of

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._messages import GraphProto, OperatorSetIdProto


class ModelMethods(Message):
    __slots__ = ("__weakref__", "_weights")

    _weights: Weights | None

    if TYPE_CHECKING:

        @property
        def graph(self) -> GraphProto: ...
        @property
        def ir_version(self) -> int: ...

    @property
    def path(self) -> Path | None:
        """Absolute. None for a model in memory."""
        return _core.origin(self).path

    @property
    def weights(self) -> Weights:
        """A lazy mapping from name to tensor."""
        weights = getattr(self, "_weights", None)
        if weights is None:
            weights = self._weights = Weights(self.graph)
        return weights

    def stream_weights(
        self, *, window: int | None = None, order: Literal["file", "listed"] = "file"
    ) -> Iterator[WeightChunk]:
        """The data of `all_tensors()` but strings, in chunks, with about `window` bytes resident.

        It reads ahead and releases pages behind. The window is 32 MiB by default. The order is that
        of the data on disk, or with "listed" that of `all_tensors()`.
        """
        if order not in ("file", "listed"):
            raise ValueError(f"order must be 'file' or 'listed', not {order!r}")
        return chunks_of(_core.ChunkStream(self, window, order == "file"))

    def find_opset(self, domain: str | bytes) -> OperatorSetIdProto | None:
        """The last import of that domain. "" and "ai.onnx" find each other."""
        return _core.find_model_opset(self, domain)

    def verify(self) -> None:
        """Does now what `verify=False` skipped, and raises if the encoding is damaged."""
        _core.verify(self)

    def damage(self) -> Error | None:
        """The first damage that any read has met so far, and taken for absence."""
        return _core.damage(self)

    @property
    def closed(self) -> bool:
        return _core.is_closed(self)

    def close(self) -> None:
        """Makes further use of this object raise `ValueError`.

        Messages and arrays taken from it stay valid, and the files are unmapped with the last.
        """
        _core.close(self)
        self._weights = None

    def __enter__(self) -> Self:
        _core.origin(self)  # Raises if closed.
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if self.closed:
            return "<ModelProto, closed>"
        source = "in memory" if self.path is None else repr(str(self.path))
        graph = self.graph
        sizes = f"{len(graph.node)} nodes, {len(graph.initializer)} initializers"
        return f"<ModelProto {source}: IR {self.ir_version}, {sizes}>"
