"""What a model can do beyond any other message."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import _core
from ._arrays import Array
from ._errors import Error
from ._loading import DirectIo, load_arrays
from ._message import Message
from ._parameters import Parameters
from ._weights import WeightChunk, Weights, chunks_of

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._message_types import GraphProto, OperatorSetIdProto


class ModelMethods(Message):
    __slots__ = ("__weakref__", "_parameters", "_weights")

    _parameters: Parameters | None
    _weights: Weights | None

    if TYPE_CHECKING:

        @property
        def graph(self) -> GraphProto: ...
        @property
        def ir_version(self) -> int: ...

    @property
    def path(self) -> Path | None:
        """Absolute. None for a model in memory, or from a URL or any other source."""
        return _core.origin(self).path

    @property
    def weights(self) -> Weights:
        """A lazy mapping from name to tensor."""
        weights = getattr(self, "_weights", None)
        if weights is None:
            weights = self._weights = Weights(self.graph)
        return weights

    @property
    def parameters(self) -> Parameters:
        """A mapping of the weights by the names, shapes and values that their checkpoint has."""
        parameters = getattr(self, "_parameters", None)
        if parameters is None:
            parameters = self._parameters = Parameters(self)
        return parameters

    def load_weights(
        self,
        names: str | Iterable[str] | None = None,
        *,
        threads: int | None = None,
        direct_io: DirectIo = "automatic",
        progress: Callable[[int, int], object] | None = None,
    ) -> dict[str, Array]:
        """What `weights[name].numpy(copy=True)` gives for each name, as fast as the disk allows.

        The arrays are writable, start on 64-byte boundaries, and need nothing of the model.

        Args:
            names: One or several. By default, all of `weights`. An unknown one raises `KeyError`
                before any read.
            threads: How many reads may be under way. By default, 8 to 16.
            direct_io: When to read past the page cache. "automatic" does for what is not cached.
            progress: Called now and then with the bytes done and their total. It may raise to stop.
        """
        if isinstance(names, str | bytes):
            names = [names]
        weights = self.weights
        tensors = {name: weights[name] for name in (weights if names is None else names)}
        return load_arrays(tensors, threads, direct_io, progress)

    def stream_weights(
        self, *, window: int | None = None, order: Literal["file", "listed"] = "file"
    ) -> Iterator[WeightChunk]:
        """The data of `all_tensors()` but strings, in chunks, with about `window` bytes resident.

        It reads ahead and releases pages behind. The window is 32 MiB by default. The order is that
        of the data on disk, or with "listed" that of `all_tensors()`. Constants with a value such
        as `value_floats` are streamed too, and are listed last.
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
        self._parameters = self._weights = None

    def __enter__(self) -> Self:
        _core.origin(self)  # Raises if closed.
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _repr_html_(self) -> str | None:
        """What a notebook shows. It opens no data file."""
        return None if self.closed else _core.summary_html(self)

    def __repr__(self) -> str:
        if self.closed:
            return "<ModelProto, closed>"
        source = _core.origin(self).describe()
        graph = self.graph
        sizes = f"{len(graph.node)} nodes, {len(graph.initializer)} initializers"
        return f"<ModelProto {source}: IR {self.ir_version}, {sizes}>"
