"""A model for onnx-ir, whose tensors are read when they are used."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ._draft import edit
from ._extras import import_extra
from ._lazy_weight import StoredWeight
from ._messages import ModelProto, TensorProto
from ._opening import Openable, OpenOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


def to_ir(model: ModelProto | Openable, **options: Unpack[OpenOptions]) -> Any:
    """An `onnx_ir.Model` in which each large tensor is an `onnx_ir.LazyTensor`.

    It takes what `edit` takes, and needs the `onnx-ir` package.
    """
    ir = import_extra("onnx_ir", "onnx-ir")
    draft = edit(model, **options)

    def lazy(tensor: Any) -> Any:
        is_external = isinstance(tensor, ir.ExternalTensor)
        held = draft._left_out.find(os.fspath(tensor.location)) if is_external else None
        if not isinstance(held, TensorProto):
            return tensor
        weight = StoredWeight(held)
        return ir.LazyTensor(
            lambda: ir.Tensor(weight.numpy(), tensor.dtype),
            tensor.dtype,
            tensor.shape,
            name=tensor.name,
            doc_string=tensor.doc_string,
            metadata_props=tensor.metadata_props,
        )

    def fill_attributes(attributes: Any) -> None:
        for name, each in list(attributes.items()):
            if each.is_ref() or each.value is None:
                continue
            if each.type == ir.AttributeType.TENSOR:
                attributes[name] = ir.AttrTensor(name, lazy(each.value), each.doc_string)
            elif each.type == ir.AttributeType.TENSORS:
                attributes[name] = ir.AttrTensors(name, [*map(lazy, each.value)], each.doc_string)
            elif each.type in (ir.AttributeType.GRAPH, ir.AttributeType.GRAPHS):
                for graph in [each.value] if each.type == ir.AttributeType.GRAPH else each.value:
                    fill_graph(graph)

    def fill_graph(graph: Any) -> None:
        for value in graph.initializers.values():
            value.const_value = lazy(value.const_value)
        for node in graph:
            fill_attributes(node.attributes)

    converted = ir.from_proto(draft.proto)
    fill_graph(converted.graph)
    for function in converted.functions.values():
        fill_attributes(function.attributes)
        fill_graph(function.graph)
    return converted
