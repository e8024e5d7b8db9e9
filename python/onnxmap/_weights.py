"""A model's tensors by name, and their data as a stream."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, ValuesView
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from ._message_types import GraphProto, TensorProto


class Weights(Mapping[str, "TensorProto"]):
    """The dense initializers and the Constants' values of a graph and its subgraphs.

    A Constant's value goes by the node's output, and is a tensor even if the node has it as
    `value_floats` or the like. Where a name repeats, the outermost graph has it, and within that
    the last tensor. The others are not listed, but are found by their field paths.
    No data is read, and no data file opened, until a tensor is asked for it.
    """

    __slots__ = ("_graph", "_hidden", "_positions", "_tensors")

    def __init__(self, graph: GraphProto) -> None:
        self._graph = graph
        self._tensors = _core.NamedTensors(graph)
        self._positions = self._tensors.positions()
        self._hidden: dict[str, TensorProto] | None = None

    def __getitem__(self, name: str) -> TensorProto:
        position = self._positions.get(name)
        return self._by_path()[name] if position is None else self._tensors.at(position)

    def __contains__(self, name: object) -> bool:
        return name in self._positions or name in self._by_path()

    def _by_path(self) -> dict[str, TensorProto]:
        if self._hidden is None:
            self._hidden = self._tensors.hidden()
        return self._hidden

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)

    def values(self) -> ValuesView[TensorProto]:
        return _Tensors(self)

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        return f"<Weights: {len(self)} tensors>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self._graph,)


class _Tensors(ValuesView["TensorProto"]):
    """Goes by position, which spares a call and a look-up for each tensor."""

    __slots__ = ()

    _mapping: Weights

    def __iter__(self) -> Iterator[TensorProto]:
        return map(self._mapping._tensors.at, range(len(self)))


@dataclass(frozen=True, slots=True)
class WeightChunk:
    """A stretch of one tensor in `raw_data` layout: a whole number of elements."""

    name: str
    tensor: TensorProto
    offset: int
    """Of these bytes in the tensor."""
    bytes: memoryview
    """It stays valid, and its pages stay in the process until it is gone."""
    last: bool


def chunks_of(stream: _core.ChunkStream) -> Iterator[WeightChunk]:
    # Being a generator also keeps a second thread out while the first reads without the GIL.
    while (chunk := stream.next()) is not None:
        yield WeightChunk(*chunk)
