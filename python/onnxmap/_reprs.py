"""Short reprs. Text from a model always goes through `repr`, which escapes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _core
from ._schema import DATA_TYPE, FieldDescriptor

_MOST_ELEMENTS = 8
_MOST_CHARACTERS = 60
_MOST_LEVELS = 4
# These say what a value is. Other messages below the first are only counted or named.
_SPELLED_OUT = ("onnx.TypeProto", "onnx.TensorShapeProto")
_TYPE_FIELDS = {
    ("onnx.TensorProto", "data_type"),
    ("onnx.TypeProto.Tensor", "elem_type"),
    ("onnx.TypeProto.SparseTensor", "elem_type"),
    ("onnx.TypeProto.Map", "key_type"),
    ("onnx.MapProto", "key_type"),
}


def _shorten(value: object) -> str:
    if isinstance(value, memoryview):
        return f"<{len(value)} bytes>"
    if isinstance(value, str | bytes) and len(value) > _MOST_CHARACTERS:
        return f"{value[:_MOST_CHARACTERS]!r}..."
    return repr(value)


def _join(shown: list[str], length: int) -> str:
    rest = [f"... {length - len(shown)} more"] if length > len(shown) else []
    return f"[{', '.join(shown + rest)}]"


def describe_list(values: Sequence[object]) -> str:
    return _join([_shorten(value) for value in values[:_MOST_ELEMENTS]], len(values))


def _describe_field(owner: str, field: FieldDescriptor, value: Any, level: int) -> str:
    child = field.message_type
    if child is None:
        if field._enum:
            return field._enum[int(value)]
        if (owner, field.name) in _TYPE_FIELDS and value in DATA_TYPE._names:
            return DATA_TYPE.Name(value)
        return describe_list(value) if field.is_repeated else _shorten(value)
    if child.name == "Dimension":
        sizes = (
            getattr(dim, dim.WhichOneof("value") or "", None) for dim in value[:_MOST_ELEMENTS]
        )
        return _join([_shorten(size) for size in sizes], len(value))
    if field.is_repeated:
        return f"<{len(value)}>"
    if child.full_name.startswith(_SPELLED_OUT) and level < _MOST_LEVELS:
        return describe_message(value, level + 1)
    return f"{child.name}(...)"


def _describe_member(message: Any, field: FieldDescriptor, level: int) -> str:
    if unread := _core.left_out_size(message, field.number):
        return f"<{unread} bytes>"
    value = getattr(message, field.name)
    return _describe_field(message.DESCRIPTOR.full_name, field, value, level)


def describe_message(message: Any, level: int = 0) -> str:
    parts = (
        f"{field.name}={_describe_member(message, field, level)}"
        for field in message.DESCRIPTOR.fields
        if field.name != "doc_string" and _core.has(message, field.number)
    )
    return f"{message.DESCRIPTOR.name}({', '.join(parts)})"
