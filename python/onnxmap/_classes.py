"""Makes one class for each message of the schema, so that a new field needs no code here."""

from typing import Any

from . import _core
from ._lookups import FunctionMethods, GraphMethods, NodeMethods
from ._message import Message
from ._model import ModelMethods
from ._schema import DESCRIPTORS, ENUMS
from ._tensor import SparseTensorMethods, TensorMethods

BASES: dict[str, type[Message]] = {
    "ModelProto": ModelMethods,
    "GraphProto": GraphMethods,
    "NodeProto": NodeMethods,
    "FunctionProto": FunctionMethods,
    "TensorProto": TensorMethods,
    "SparseTensorProto": SparseTensorMethods,
}


def _enum_members(owner: str) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for enum in ENUMS.get(owner, ()):
        members |= {enum._name: enum, **dict(enum.items())}
    return members


def make_namespace() -> dict[str, Any]:
    """What the schema declares at its top level, by name."""
    namespace = _enum_members("")
    for path, descriptor in DESCRIPTORS.items():
        members = {
            "__slots__": (),
            "__module__": "onnxmap",
            "__qualname__": path,
            "__doc__": f"A read-only `{descriptor.full_name}`.",
            "DESCRIPTOR": descriptor,
        }
        made = type(descriptor.name, (BASES.get(path, Message),), members | _enum_members(path))
        _core.adopt_message_class(made, path)
        if outer := path.rpartition(".")[0]:
            setattr(namespace[outer], descriptor.name, made)
        else:
            namespace[path] = made
    return namespace
