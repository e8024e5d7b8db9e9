"""ONNX's schema, from the library's tables, in the shape of protobuf's descriptors."""

from collections.abc import Iterable
from typing import Final

from . import _core


class EnumType:
    """The names and numbers of an enum, such as `TensorProto.DataType`."""

    def __init__(self, name: str, value_names: Iterable[str]) -> None:
        self._name = name
        self._names = dict(enumerate(value_names))
        self._numbers = {name: number for number, name in self._names.items()}

    def Name(self, number: int) -> str:
        if number not in self._names:
            raise ValueError(f"{self._name} has no value {number!r}")
        return self._names[number]

    def Value(self, name: str) -> int:
        if name not in self._numbers:
            raise ValueError(f"{self._name} has no value {name!r}")
        return self._numbers[name]

    def keys(self) -> list[str]:
        return list(self._numbers)

    def values(self) -> list[int]:
        return list(self._names)

    def items(self) -> list[tuple[str, int]]:
        return list(self._numbers.items())

    def __getattr__(self, name: str) -> int:
        if name.startswith("_") or name not in self._numbers:
            raise AttributeError(name)
        return self._numbers[name]

    def __repr__(self) -> str:
        return f"<enum {self._name}>"


class FieldDescriptor:
    """One field of a message. The constants have protobuf's numbers."""

    TYPE_DOUBLE: Final = 1
    TYPE_FLOAT: Final = 2
    TYPE_INT64: Final = 3
    TYPE_UINT64: Final = 4
    TYPE_INT32: Final = 5
    TYPE_STRING: Final = 9
    TYPE_MESSAGE: Final = 11
    TYPE_BYTES: Final = 12
    TYPE_ENUM: Final = 14
    LABEL_OPTIONAL: Final = 1
    LABEL_REPEATED: Final = 3

    def __init__(self, row: "_core.FieldRow") -> None:
        self.name, self.number, kind, self.is_repeated, self._child, self._oneof, self._enum = row
        self.type: int = getattr(self, f"TYPE_{kind.upper()}")
        self.label: int = self.LABEL_REPEATED if self.is_repeated else self.LABEL_OPTIONAL

    @property
    def message_type(self) -> "Descriptor | None":
        return DESCRIPTORS.get(self._child)

    def __repr__(self) -> str:
        return f"<field {self.name} = {self.number}>"


class Descriptor:
    """One message. Its fields go by rising number."""

    def __init__(self, path: str, rows: "Iterable[_core.FieldRow]") -> None:
        self.name = path.rpartition(".")[2]
        self.full_name = f"onnx.{path}"
        self.fields = tuple(map(FieldDescriptor, rows))
        self.fields_by_name = {field.name: field for field in self.fields}
        self._oneofs: dict[str, list[FieldDescriptor]] = {}
        for field in self.fields:
            if field._oneof:
                self._oneofs.setdefault(field._oneof, []).append(field)

    def __repr__(self) -> str:
        return f"<message {self.full_name}>"


DESCRIPTORS = {path: Descriptor(path, rows) for path, rows in _core.messages().items()}
"""By name within the `onnx` package, such as "TypeProto.Tensor". Outer messages come first."""

DATA_TYPE = EnumType("DataType", (name for name, _ in _core.data_types()))
_VALUE_KIND = EnumType(
    "DataType", ("UNDEFINED", "TENSOR", "SPARSE_TENSOR", "SEQUENCE", "MAP", "OPTIONAL")
)


def _enum_of(name: str, message: str, field: str) -> EnumType:
    return EnumType(name, DESCRIPTORS[message].fields_by_name[field]._enum)


ENUMS = {
    "": [_enum_of("OperatorStatus", "OperatorProto", "status")],
    "AttributeProto": [_enum_of("AttributeType", "AttributeProto", "type")],
    "TensorProto": [DATA_TYPE, _enum_of("DataLocation", "TensorProto", "data_location")],
    "SequenceProto": [_VALUE_KIND],
    "OptionalProto": [_VALUE_KIND],
}
"""By the message that declares them. The package itself has the empty name."""
