"""The library's look-ups, under their C++ names. A name is `str`, or `bytes` if it is not UTF-8."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from . import _core
from ._arrays import Array, filled_array, string_array
from ._dtypes import STRING
from ._message import Message

if TYPE_CHECKING:
    from ._message_types import (
        AttributeProto,
        GraphProto,
        NodeProto,
        OperatorSetIdProto,
        SparseTensorProto,
        TensorProto,
        TypeProto,
        ValueInfoProto,
    )


class GraphMethods(Message):
    """Each `find_` call searches this graph alone, in constant time. The last of a name wins."""

    __slots__ = ()

    def find_initializer(self, name: str | bytes) -> TensorProto | None:
        return _core.find_initializer(self, name)

    def find_sparse_initializer(self, name: str | bytes) -> SparseTensorProto | None:
        return _core.find_sparse_initializer(self, name)

    def find_producer(self, value: str | bytes) -> NodeProto | None:
        """The node that has `value` among its outputs."""
        return _core.find_producer(self, value)

    def find_consumers(self, value: str | bytes) -> list[NodeProto]:
        """The nodes that read `value`, as an input or from inside a subgraph."""
        return _core.find_consumers(self, value)

    def required_inputs(self) -> list[ValueInfoProto]:
        """The inputs that no initializer provides."""
        return _core.required_inputs(self)

    def find_type(self, value: str | bytes) -> TypeProto | None:
        """What an input, an output or `value_info` states, or else the initializer's type."""
        return _core.find_type(self, value)

    def topological_order(self) -> list[NodeProto]:
        """Each node after those that it reads from. It is the file's order, if that is one."""
        return _core.topological_order(self)

    def assemble(self, name: str | bytes) -> Array:
        """A copy of the whole initializer, from all the segments that have its name."""
        segments = _core.find_segments(self, name)
        data_type, shape = segments[0].data_type, segments[0].dims
        if data_type == STRING:
            return string_array(_core.assemble_strings(self, name), shape)
        for segment in segments:
            _core.locate(segment)  # Holds its size against the file, before any is allocated.
        return filled_array(data_type, shape, functools.partial(_core.assemble, self, name))


class NodeMethods(Message):
    __slots__ = ()

    def find_attribute(self, name: str | bytes) -> AttributeProto | None:
        """The last attribute of that name."""
        return _core.find_attribute(self, name)

    def find_constant_value(self) -> TensorProto | None:
        """If this is ONNX's `Constant` with a dense `value`: that tensor."""
        return _core.find_constant_value(self)

    def subgraphs(self) -> list[GraphProto]:
        """The graphs in its attributes, but not those inside them."""
        return _core.subgraphs(self)


class FunctionMethods(Message):
    __slots__ = ()

    def find_opset(self, domain: str | bytes) -> OperatorSetIdProto | None:
        """The last import of that domain. "" and "ai.onnx" find each other."""
        return _core.find_function_opset(self, domain)
