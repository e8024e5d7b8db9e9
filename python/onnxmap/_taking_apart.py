"""An `onnx` model's bytes without its large tensors' data, and with no change to the model.

Protobuf can only serialize a message whole. So the messages on the way to such a tensor are put
together here, from their fields.
"""

from __future__ import annotations

import struct
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeAlias

from ._extras import import_extra
from ._left_out import OnnxMessage, Steps

_WAYS_TO_TENSORS = {
    "ModelProto": ("graph", "training_info", "functions"),
    "GraphProto": ("node", "initializer", "sparse_initializer"),
    "TrainingInfoProto": ("initialization", "algorithm"),
    "FunctionProto": ("node", "attribute_proto"),
    "NodeProto": ("attribute",),
    "AttributeProto": ("t", "g", "tensors", "graphs", "sparse_tensor", "sparse_tensors"),
    "SparseTensorProto": ("values", "indices"),
}
_PLAIN_ATTRIBUTES = frozenset({1, 2, 3, 6, 7, 8})
"""FLOAT, INT, STRING and their lists."""

_VARINT, _FIXED64, _DELIMITED, _GROUP_START, _GROUP_END, _FIXED32 = range(6)

_Changes: TypeAlias = "dict[str | int, _Changes] | Collection[str]"
"""By the next step, down to the fields that a tensor is to lack."""


def _is_list(value: object) -> bool:
    return hasattr(value, "extend")


def tensors_below(message: OnnxMessage, steps: Steps = ()) -> Iterator[tuple[Steps, OnnxMessage]]:
    kind = type(message).__name__
    if kind == "TensorProto":
        yield steps, message
        return
    for name in _WAYS_TO_TENSORS[kind]:
        value = getattr(message, name)
        if not _is_list(value):
            if message.HasField(name):
                yield from tensors_below(value, (*steps, name))
            continue
        for index, each in enumerate(value):
            if name != "node" or any(a.type not in _PLAIN_ATTRIBUTES for a in each.attribute):
                yield from tensors_below(each, (*steps, name, index))


def serialize_without(model: OnnxMessage, fields: Iterable[tuple[Steps, Collection[str]]]) -> bytes:
    """`fields` has the way to each tensor, and the fields to leave out of it."""
    changes: dict[Any, Any] = {}
    for steps, left_out in fields:
        below = changes
        for step in steps[:-1]:
            below = below.setdefault(step, {})
        below[steps[-1]] = left_out
    return _serialize(model, changes or None)


def _serialize(message: OnnxMessage, changes: _Changes | None) -> bytes:
    if changes is None:
        return bytes(message.SerializeToString())
    content = bytearray()
    for field in sorted(message.DESCRIPTOR.fields, key=lambda field: field.number):
        if not isinstance(changes, dict) and field.name in changes:
            continue
        value = getattr(message, field.name)
        if not (len(value) if _is_list(value) else message.HasField(field.name)):
            continue
        below: Any = changes.get(field.name) if isinstance(changes, dict) else None
        if field.type == field.TYPE_STRING:  # One that is not UTF-8 can be read, but not assigned.
            for text in value if _is_list(value) else [value]:
                content += _delimited(
                    field.number, text.encode() if isinstance(text, str) else text
                )
        elif field.message_type is None:
            content += type(message)(**{field.name: value}).SerializeToString()
        elif _is_list(value):
            for index, each in enumerate(value):
                content += _delimited(field.number, _serialize(each, (below or {}).get(index)))
        else:
            content += _delimited(field.number, _serialize(value, below))
    unknown = import_extra("google.protobuf.unknown_fields", "onnx").UnknownFieldSet(message)
    content += _unknown_records(unknown)
    return bytes(content)


def _varint(number: int) -> bytes:
    groups = bytearray()
    while number > 0x7F:
        groups.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*groups, number])


def _tag(number: int, wire_type: int) -> bytes:
    return _varint(number << 3 | wire_type)


def _delimited(number: int, content: bytes) -> bytes:
    return _tag(number, _DELIMITED) + _varint(len(content)) + content


def _unknown_records(fields: Iterable[Any]) -> bytes:
    records = []
    for field in fields:
        number, wire_type, data = field.field_number, field.wire_type, field.data
        records.append(_tag(number, wire_type))
        if wire_type == _VARINT:
            records.append(_varint(data))
        elif wire_type == _DELIMITED:
            records += _varint(len(data)), data
        elif wire_type == _GROUP_START:
            records += _unknown_records(data), _tag(number, _GROUP_END)
        else:
            records.append(struct.pack("<I" if wire_type == _FIXED32 else "<Q", data))
    return b"".join(records)
