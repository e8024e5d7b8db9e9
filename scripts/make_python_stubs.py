#!/usr/bin/env python3
"""Print the type stub of the message classes, from the tables that the classes are made from.

PYTHONPATH=build/release/python scripts/make_python_stubs.py >python/onnxmap/_message_types.pyi
"""

import textwrap
from collections.abc import Iterator

from onnxmap._classes import BASES
from onnxmap._message import Message
from onnxmap._schema import DESCRIPTORS, ENUMS, FieldDescriptor

HEAD = """\
# Written by scripts/make_python_stubs.py. Do not edit.

from typing import Final

from ._lookups import FunctionMethods, GraphMethods, NodeMethods
from ._message import Message, Repeated
from ._model import ModelMethods
from ._schema import EnumType
from ._tensor import SparseTensorMethods, TensorMethods
"""

SCALARS = {
    FieldDescriptor.TYPE_FLOAT: "float",
    FieldDescriptor.TYPE_DOUBLE: "float",
    FieldDescriptor.TYPE_STRING: "str",
    FieldDescriptor.TYPE_BYTES: "bytes",
}


def annotation(field: FieldDescriptor) -> str:
    if field.name == "raw_data":
        return "memoryview"
    child = field.message_type
    value = child.full_name.removeprefix("onnx.") if child else SCALARS.get(field.type, "int")
    return f"Repeated[{value}]" if field.is_repeated else value


def members(owner: str) -> Iterator[str]:
    """The enums, classes and fields that a message, or the package, declares."""
    for enum in ENUMS.get(owner, ()):
        yield f"{enum._name}: Final[EnumType]\n"
        yield from (f"{name}: Final = {number}\n" for name, number in enum.items())
    for path, descriptor in DESCRIPTORS.items():
        if path.rpartition(".")[0] == owner:
            yield f"\nclass {descriptor.name}({BASES.get(path, Message).__name__}):\n"
            yield textwrap.indent("".join(members(path)).lstrip("\n"), "    ")
    if owner:
        yield "\n"
        for field in DESCRIPTORS[owner].fields:
            yield f"@property\ndef {field.name}(self) -> {annotation(field)}: ...\n"


if __name__ == "__main__":
    print(HEAD, "".join(members("")), sep="\n", end="")
