#!/usr/bin/env python3
"""Writes a fuzz target's first inputs. A target with none of its own gets whole models."""

import argparse
import gzip
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from google.protobuf import json_format, text_format
from onnx import AttributeProto, GraphProto, ModelProto, TensorProto, helper, numpy_helper

SAMPLE = Path(__file__).parent.parent / "examples" / "sample.onnx"


def tensors_of_type(data_type: int, rows: int) -> Iterator[TensorProto]:
    """The same values in a typed list and in raw_data."""
    values = (np.arange(rows * 3) ** 3 % 251).reshape(rows, 3)
    if data_type == TensorProto.STRING:
        yield numpy_helper.from_array(values.astype(str).astype(object), "strings")
        return
    array = values.astype(helper.tensor_dtype_to_np_dtype(data_type))
    yield helper.make_tensor("typed", data_type, array.shape, array)
    yield numpy_helper.from_array(array, "raw")


def graph_of_tensors(*tensors: TensorProto) -> GraphProto:
    return helper.make_graph([], "weights", [], [], tensors)


def weight_graphs() -> Iterator[GraphProto]:
    for data_type in helper.get_all_tensor_dtypes():
        yield graph_of_tensors(*tensors_of_type(data_type, 2))
    for data_type in (TensorProto.INT64, TensorProto.FLOAT16, TensorProto.FLOAT6E2M3):
        yield graph_of_tensors(next(tensors_of_type(data_type, 300)))

    external = TensorProto(name="far", data_type=TensorProto.INT16, dims=[2, 2])
    external.data_location = TensorProto.EXTERNAL
    for key, value in {"location": "data", "offset": "3", "length": "8"}.items():
        external.external_data.add(key=key, value=value)
    yield graph_of_tensors(external)

    chunks = [helper.make_tensor("parts", TensorProto.INT32, [2], [1, 2]) for _ in range(2)]
    for index, chunk in enumerate(chunks):
        chunk.dims[0] = 4
        chunk.segment.begin, chunk.segment.end = 2 * index, 2 * index + 2
    yield graph_of_tensors(*chunks)

    for indices in ([1, 5], [[0, 1], [1, 2]]):
        values = helper.make_tensor("few", TensorProto.INT4, [2], [1, -2])
        places = helper.make_tensor("", TensorProto.INT64, np.shape(indices), np.ravel(indices))
        graph = graph_of_tensors()
        graph.sparse_initializer.append(helper.make_sparse_tensor(values, places, [2, 3]))
        yield graph


def nested_model() -> ModelProto:
    """With subgraphs, functions, training, and lists long enough to be indexed."""
    value = helper.make_tensor_value_info("v0", TensorProto.FLOAT, ["n", 2])
    chain = [helper.make_node("Neg", [f"v{i}"], [f"v{i + 1}"], f"n{i}") for i in range(70)]
    result = helper.make_empty_tensor_value_info("r")
    branch = helper.make_graph([helper.make_node("Abs", ["v3"], ["r"])], "branch", [], [result])
    chain.append(helper.make_node("If", ["v0"], ["y"], then_branch=branch, axes=range(300)))
    model = helper.make_model(helper.make_graph(chain, "main", [value], [value]))

    opsets = [helper.make_opsetid("local", 1)]
    for name, callee in (("F", "G"), ("G", "H")):
        call = helper.make_node(callee, ["a"], ["b"], domain="local")
        call.attribute.append(helper.make_attribute_ref("k", AttributeProto.INT, ref_attr_name="k"))
        function = helper.make_function("local", name, ["a"], ["b"], [call], opsets)
        function.attribute_proto.append(helper.make_attribute("k", 1))
        model.functions.append(function)
    model.training_info.add().algorithm.CopyFrom(branch)
    return model


def models() -> Iterator[bytes]:
    sample = SAMPLE.read_bytes()
    yield from (sample, sample + sample, gzip.compress(sample, mtime=0))
    yield nested_model().SerializeToString()
    for graph in weight_graphs():
        yield helper.make_model(graph).SerializeToString()
    arrays = [np.ones(size, np.float32) for size in (1, 2)]
    for container in (
        numpy_helper.from_list(arrays),
        numpy_helper.from_dict(dict(zip(np.array([4, 5], np.int64), arrays, strict=True))),
        numpy_helper.from_optional(arrays),
    ):
        # The last byte chooses the type of the root, so give it every value that matters.
        for last in range(7):
            yield container.SerializeToString() + bytes([0x78, last])


def graphs() -> Iterator[bytes]:
    return (graph.SerializeToString() for graph in weight_graphs())


def locations() -> Iterator[bytes]:
    inside = r"data ./sub//data sub\data in down/../data a..b ../model/data out/back/data"
    refused = "far out/data out/../data ../model2/data loop dangling /data c:/data sub"
    return (each.encode() for each in f"{inside} {refused}".split())


def large_payloads() -> Iterator[bytes]:
    """Each is just long enough to be left in its file."""
    for tensor in (
        numpy_helper.from_array(np.arange(1025, dtype=np.float32), "raw"),
        helper.make_tensor("floats", TensorProto.FLOAT, [1025], range(1025)),
        helper.make_tensor("varints", TensorProto.INT64, [420], range(-420, 0)),
    ):
        constant = helper.make_node("Constant", [], ["k"], value=tensor)
        yield helper.make_model(helper.make_graph([], "g", [], [], [tensor])).SerializeToString()
        yield helper.make_model(helper.make_graph([constant], "g", [], [])).SerializeToString()
        yield tensor.SerializeToString()


def replies() -> Iterator[bytes]:
    part = 'HTTP/1.1 206 Partial Content|ETag: "v"|Content-Range: bytes'
    for text in (
        f"{part} 10-13/100|Content-Length: 4||abcd",
        f"HTTP/1.1 103 Early Hints|Link: x||{part} 0-7/100|Transfer-Encoding: chunked||abcdefgh",
        f"{part} 10-13/*|Content-Encoding: gzip|Last-Modified: x||abcd",
        "HTTP/1.1 200 OK|Accept-Ranges: bytes|Content-Type: text/html|Content-Length: 2||<p",
        "HTTP/1.1 416 No|Content-Range: bytes */0||",
        "HTTP/1.1 302 Found|Location: //u:p@127.0.0.1:2/a/../b?c#d||",
        "HTTP/1.1 307 Moved|Location: sub/../%2e%2e/| folded||",
        "HTTP/1.1 429 Busy|Retry-After: Sun, 06 Nov 1994 08:49:37 GMT|Date: 6 Nov 1994||",
    ):
        yield text.replace("|", "\r\n").encode()


def safetensors_files() -> Iterator[bytes]:
    arrays = {"w": np.ones((2, 3), np.float16), "é\n": np.zeros(0, bool), "s": np.array(7)}
    yield safetensors.numpy.save(arrays, {"format": "np"})
    yield safetensors.numpy.save({})
    yield b'{"metadata": {"total_size": [1]}, "weight_map": {"w": "a", "s": "b/c"}}'


def exports() -> Iterator[bytes]:
    """What PyTorch's exporters and ONNX Runtime's quantizers leave behind."""
    codes, scales = np.arange(32, dtype=np.uint8), np.array([1, 2], np.float32)
    arrays: dict[str, Any] = {
        "onnx::MatMul_1": np.ones((2, 3), np.float32),
        "val_1": np.ones((3, 2), np.float16),
        "fc.bias": scales,
        "a_quantized": codes.reshape(2, 4, 4),
        "b_Q4": codes[:16].reshape(2, 1, 8),
        "c_Bnb4": codes[:16],
        "d": codes[:16].reshape(2, 8),
        "s": scales,
        "t": scales.reshape(2, 1),
        "z": codes[:2],
        "g": np.zeros(16, np.int32),
    }
    packed: dict[str, Any] = {"domain": "com.microsoft", "block_size": 16}
    nodes = [
        helper.make_node("MatMul", ["x", "onnx::MatMul_1"], ["h"], "/l.0/l.0.1/fc/MatMul"),
        helper.make_node("Add", ["fc.bias", "h"], ["i"], "/l.0/l.0.1/fc/Add"),
        helper.make_node("MatMul", ["x", "val_1"], ["j"]),
        helper.make_node("DequantizeLinear", ["a_quantized", "s", "z"], ["k"], axis=0),
        helper.make_node("MatMulNBits", ["x", "b_Q4", "s", "z", "g"], ["l"], K=16, N=2, **packed),
        helper.make_node("MatMulBnb4", ["x", "c_Bnb4", "s"], ["m"], K=16, N=2, **packed),
        helper.make_node("GatherBlockQuantized", ["d", "x", "t", "z"], ["n"], **packed),
    ]
    tensors = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
    model = helper.make_model(helper.make_graph(nodes, "g", [], [], tensors))
    yield model.SerializeToString()
    signature = (
        "p_w: PARAMETER target='fc.weight'\nb_v: BUFFER target='n.running_var' persistent=True"
    )
    call = "[target=torch.ops.aten.linear.default](args = (%x, %p_w, [1, 2]), kwargs = {})"
    graph = model.graph
    graph.metadata_props.add(
        key="pkg.torch.export.ExportedProgram.graph_signature", value=signature
    )
    graph.node[2].metadata_props.add(key="pkg.torch.onnx.fx_node", value=call)
    graph.node[2].metadata_props.add(key="pkg.torch.onnx.name_scopes", value="['', 'fc', 'linear']")
    folded = graph.value_info.add(name="val_1").metadata_props
    folded.add(key="pkg.onnxscript.optimizer.folded_from", value="['fc.weight']")
    yield model.SerializeToString()
    yield from graphs()


def texts() -> Iterator[bytes]:
    for model in (nested_model(), *map(helper.make_model, weight_graphs())):
        yield text_format.MessageToString(model, as_one_line=True).encode()
        yield json_format.MessageToJson(model, indent=None).encode()
    yield from models()


OWN_SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "dropin_text": texts,
    "tensor": graphs,
    "locations": locations,
    "parameters": exports,
    "ranges": large_payloads,
    "replies": replies,
    "safetensors": safetensors_files,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets one subfolder for each target")
    parser.add_argument("targets", nargs="+")
    arguments = parser.parse_args()
    for target in arguments.targets:
        folder = arguments.folder / target
        folder.mkdir(parents=True, exist_ok=True)
        for index, seed in enumerate(OWN_SEEDS.get(target, models)()):
            (folder / f"seed-{index}").write_bytes(seed)


if __name__ == "__main__":
    main()
