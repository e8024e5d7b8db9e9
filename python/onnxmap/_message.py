"""What every message and every repeated field can do."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, overload

from . import _core
from ._extras import import_onnx
from ._reprs import describe_list, describe_message
from ._schema import Descriptor, FieldDescriptor

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._message_types import TensorProto

Value = TypeVar("Value", covariant=True)
Other = TypeVar("Other")


class Repeated(_core.List, Sequence[Value]):
    """A repeated field, decoded as it is read. A slice or a sum of them is a list."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        @overload
        def __getitem__(self, index: int) -> Value: ...
        @overload
        def __getitem__(self, index: slice) -> list[Value]: ...
        def __getitem__(self, index: int | slice) -> Value | list[Value]: ...

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or isinstance(other, str | bytes):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __add__(self, other: Sequence[Other]) -> list[Value | Other]:
        return [*self, *other] if isinstance(other, Repeated | list) else NotImplemented

    def __radd__(self, other: list[Other]) -> list[Value | Other]:
        return [*other, *self] if isinstance(other, list) else NotImplemented

    def __repr__(self) -> str:
        return describe_list(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)


_core.adopt_list_class(Repeated)


class Message(_core.Message):
    """A read-only message, with the attribute names of the `onnx` class of the same name."""

    __slots__ = ()

    DESCRIPTOR: ClassVar[Descriptor]

    def HasField(self, name: str) -> bool:
        """Whether a singular field, or any member of a oneof, is present."""
        field = self.DESCRIPTOR.fields_by_name.get(name)
        if field is not None and not field.is_repeated:
            return _core.has(self, field.number)
        if name in self.DESCRIPTOR._oneofs:
            return self.WhichOneof(name) is not None
        raise ValueError(f"{self.DESCRIPTOR.name} has no singular field {name!r}")

    def WhichOneof(self, name: str) -> str | None:
        """The name of the oneof's member that is present, if any is."""
        if name not in self.DESCRIPTOR._oneofs:
            raise ValueError(f"{self.DESCRIPTOR.name} has no oneof {name!r}")
        for field in self.DESCRIPTOR._oneofs[name]:
            if _core.has(self, field.number):
                return field.name
        return None

    def ListFields(self) -> list[tuple[FieldDescriptor, Any]]:
        """Each field that is present or has elements, and its value."""
        present = (field for field in self.DESCRIPTOR.fields if _core.has(self, field.number))
        return [(field, getattr(self, field.name)) for field in present]

    def SerializeToString(self) -> bytes:
        """A copy of the message's own bytes, as they were written."""
        return _core.read_serialized(self, b"".join)

    def ByteSize(self) -> int:
        return _core.serialized_size(self)

    def to_proto(self) -> Any:
        """A copy as the real `onnx` message, which needs that package. External data stays out."""
        proto = operator.attrgetter(type(self).__qualname__)(import_onnx())()
        _core.read_serialized(self, lambda pieces: [proto.MergeFromString(p) for p in pieces])
        return proto

    def field_path(self) -> str:
        """The way here from the root, such as "graph.node[3].attribute[0].t"."""
        return _core.field_path(self)

    def all_tensors(self) -> Iterator[tuple[str, TensorProto]]:
        """Every tensor at or below this message, in file order, with its name.

        That takes in attributes, the parts of sparse tensors, subgraphs, functions and training
        graphs. A Constant's tensor goes by the node's output.
        """
        return iter(_core.TensorWalk(self).next, None)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Message):
            return self is other or _core.same_content(self, other)
        their_name = getattr(getattr(other, "DESCRIPTOR", None), "full_name", None)
        if their_name == self.DESCRIPTOR.full_name:
            return bool(self.to_proto() == other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._names()))

    def _names(self) -> Iterable[object]:
        """Enough of the content to tell most messages apart, without reading any payload."""
        for field in self.DESCRIPTOR.fields:
            if field.type == field.TYPE_STRING:
                value = getattr(self, field.name)
                yield tuple(value) if field.is_repeated else value

    def __repr__(self) -> str:
        return describe_message(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _core.origin(self).reduce(self)

    def __copy__(self) -> Self:
        return _core.copy(self)

    def __deepcopy__(self, memo: object) -> Self:
        """Shares the files, which are read-only. A buffer may not be, so that is copied."""
        return _core.origin(self).deep_copy(self)
