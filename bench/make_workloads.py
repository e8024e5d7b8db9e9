#!/usr/bin/env python3
"""Write the benchmark models with the `onnx` package. Files that exist are kept."""

import argparse
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import GraphProto, ModelProto, TensorProto, helper

HALF = TensorProto.FLOAT16
Store = Callable[[TensorProto, int], None]


@dataclass
class Job:
    """Where one workload's data files go, its randomness, and by how much to shrink it."""

    folder: Path
    random: np.random.Generator
    divisor: int


def as_model(graph: GraphProto) -> ModelProto:
    graph.name = "main"
    shape: list[str | None] = ["batch", "seq", None]
    graph.input.append(helper.make_tensor_value_info("x", HALF, shape))
    graph.output.append(helper.make_tensor_value_info(graph.node[-1].output[0], HALF, shape))
    imports = [helper.make_opsetid("", 21), helper.make_opsetid("ai.onnx.ml", 3)]
    return helper.make_model(graph, ir_version=10, opset_imports=imports)


def chain(graph: GraphProto, op: str, name: str, weights: list[str], **attributes: Any) -> None:
    """Append a node that reads the output of the one before it."""
    previous = graph.node[-1].output[0] if graph.node else "x"
    node = helper.make_node(op, [previous, *weights], [name + "_output_0"], name, **attributes)
    graph.node.append(node)


def sum_of_weights(graph: GraphProto) -> ModelProto:
    graph.node.add(op_type="Sum", input=["x"] + [t.name for t in graph.initializer], output=["y"])
    return as_model(graph)


def make_external(tensor: TensorProto, entries: dict[str, object]) -> None:
    for key, value in entries.items():
        tensor.external_data.add(key=key, value=str(value))
    tensor.data_location = TensorProto.EXTERNAL


def transformer(width: int, inner: int, store: Store) -> ModelProto:
    parts = [("input_layernorm", [width]), ("post_attention_layernorm", [width])]
    parts += [(f"self_attn.{letter}_proj", [width, width]) for letter in "qkvo"]
    parts += [(f"mlp.{kind}_proj", [width, inner]) for kind in ("gate", "up")]
    parts += [("mlp.down_proj", [inner, width])]
    graph = GraphProto()
    for layer in range(32):
        for part, dims in parts:
            weight = f"model.layers.{layer}.{part}.weight"
            store(
                graph.initializer.add(name=weight, dims=dims, data_type=HALF), 2 * math.prod(dims)
            )
            scope = f"/model/layers.{layer}/{part}"
            chain(graph, "MatMul", f"{scope}/MatMul_0", [weight])
            for step in range(1, 9, 2):
                chain(graph, "Transpose", f"{scope}/Transpose_{step}", [], perm=[0, 2, 1])
                chain(graph, "Softmax", f"{scope}/Softmax_{step + 1}", [], axis=-1)
    return as_model(graph)


def embedded(job: Job) -> ModelProto:
    """1.9 GB of float16 `raw_data` inside the model."""

    def store(tensor: TensorProto, size: int) -> None:
        tensor.raw_data = job.random.bytes(size)

    return transformer(1536 // job.divisor, 4352 // job.divisor, store)


def split(job: Job) -> ModelProto:
    """The weights of `embedded`, back to back in one data file, as `onnx` writes them."""
    location = "split.onnx_data"
    with (job.folder / location).open("wb") as data:

        def store(tensor: TensorProto, size: int) -> None:
            make_external(tensor, {"location": location, "offset": data.tell(), "length": size})
            data.write(job.random.bytes(size))

        return transformer(1536 // job.divisor, 4352 // job.divisor, store)


def external(job: Job) -> ModelProto:
    """A 7B model's 13 GB in one data file, which is sparse so that it takes no disk."""
    location = "external.onnx_data"
    with (job.folder / location).open("wb") as data:

        def store(tensor: TensorProto, size: int) -> None:
            start = data.tell()
            make_external(tensor, {"location": location, "offset": start, "length": size})
            data.write(job.random.bytes(min(size, 4096)))
            data.seek(start + size)

        model = transformer(4096 // job.divisor, 11008 // job.divisor, store)
        data.truncate()
    return model


def add_value_infos(job: Job, main: GraphProto, shapes: list[list[int | str]]) -> None:
    """As in real exports, about half of the values have the type of the one before."""
    shape = shapes[0]
    for node in main.node[:-1]:
        if job.random.random() < 0.57:
            shape = shapes[job.random.integers(len(shapes))]
        main.value_info.append(helper.make_tensor_value_info(node.output[0], HALF, shape))


def exported(job: Job) -> ModelProto:
    """50,000 nodes with the sizes of a Llama from PyTorch 2.13: each has 1.3 kB of metadata."""
    kinds: dict[str, dict[str, Any]] = {
        "MatMul": {},
        "Mul": {},
        "Add": {},
        "Reshape": {"allowzero": 1},
        "Transpose": {"perm": [0, 2, 1, 3]},
        "ReduceMean": {"keepdims": 1, "noop_with_empty_axes": 0},
    }
    sizes = {"class_hierarchy": 210, "fx_node": 110, "name_scopes": 60, "stack_trace": 550}
    notes = {"namespace": 250} | {f"pkg.torch.onnx.{key}": size for key, size in sizes.items()}
    main = GraphProto()
    previous = "x"
    for index, op in enumerate(job.random.choice(list(kinds), 50_000 // job.divisor).tolist()):
        value = f"{op.lower()}_{index}"
        main.node.append(helper.make_node(op, [previous], [value], f"node_{value}", **kinds[op]))
        for key, size in notes.items():
            text = "m" * int(size * job.random.uniform(0.85, 1.3))
            main.node[-1].metadata_props.add(key=key, value=text)
        previous = value
    shapes: list[list[int | str]] = [["batch", "seq", width] for width in (4096, 1, 11008)]
    shapes += [["batch", 32, "seq", 128], ["batch", 32, "seq", "seq"], ["batch", "seq", 32, 128]]
    add_value_infos(job, main, [*shapes, [4096], []])
    return as_model(main)


def graph(job: Job) -> ModelProto:
    """300,000 nodes of seven kinds in random order, with metadata and varied value infos."""
    kinds: dict[str, dict[str, Any]] = {
        "Conv": {"group": 1, "kernel_shape": [3, 3], "pads": [1] * 4, "strides": [1, 1]},
        "Relu": {},
        "Add": {},
        "Transpose": {"perm": [0, 2, 3, 1]},
        "LeakyRelu": {"alpha": 0.1},
        "Mul": {},
        "Cast": {"to": HALF},
    }
    main = GraphProto()
    for index, op in enumerate(job.random.choice(list(kinds), 300_000 // job.divisor).tolist()):
        weights = [f"w_{index}"] if op in {"Conv", "Add", "Mul"} else []
        for name in weights:
            main.initializer.add(name=name, dims=[8], data_type=HALF, raw_data=job.random.bytes(16))
        block = f"blocks.{index // 50}"
        chain(main, op, f"/{block}/{op}_{index}", weights, **kinds[op])
        main.node[-1].metadata_props.add(key="namespace", value=block)
    stages = [(3, 224), (64, 112), (64, 56), (256, 56), (512, 28), (1024, 14), (2048, 7)]
    shapes: list[list[int | str]] = [["batch", depth, side, side] for depth, side in stages]
    add_value_infos(job, main, [*shapes, ["batch", 1000]])
    return as_model(main)


def trees(job: Job) -> ModelProto:
    """One tree ensemble, with 2 million entries in each of seven unpacked lists."""
    count = 2_000_000 // job.divisor
    bounds = {
        "treeids": 1000,
        "nodeids": 2000,
        "featureids": 100,
        "truenodeids": 2000,
        "falsenodeids": 2000,
    }
    lists: dict[str, Any] = {
        "nodes_" + key: job.random.integers(bound, size=count).tolist()
        for key, bound in bounds.items()
    }
    lists["nodes_values"] = job.random.random(count).tolist()
    lists["nodes_modes"] = [("BRANCH_LEQ", "LEAF")[index % 2] for index in range(count)]
    node = helper.make_node("TreeEnsembleRegressor", ["x"], ["y"], domain="ai.onnx.ml", **lists)
    return as_model(GraphProto(node=[node]))


def varint(job: Job) -> ModelProto:
    """64 million float16 weights, written as varints in `int32_data`."""
    dims = [2000 // job.divisor, 2000]
    main = GraphProto()
    for index in range(16):
        weights = job.random.normal(scale=0.02, size=math.prod(dims)).astype(np.float16)
        patterns = weights.view(np.uint16).tolist()
        main.initializer.add(name=f"w_{index}", dims=dims, data_type=HALF, int32_data=patterns)
    return sum_of_weights(main)


def shards(job: Job) -> ModelProto:
    """20,000 tensors with a data file each."""
    (job.folder / "shards").mkdir(exist_ok=True)
    main = GraphProto()
    for index in range(20_000 // job.divisor):
        location = f"shards/w_{index}"
        (job.folder / location).write_bytes(job.random.bytes(2048))
        tensor = main.initializer.add(name=f"w_{index}", dims=[1024], data_type=HALF)
        make_external(tensor, {"location": location})
    return sum_of_weights(main)


# By name: the maker, and how much smaller than its full size.
WORKLOADS: dict[str, tuple[Callable[[Job], ModelProto], int]] = {
    **{make.__name__: (make, 1) for make in (embedded, external, graph, trees, varint, shards)},
    "exported": (exported, 1),
    "split": (split, 1),
    "graph_tenth": (graph, 10),
    "trees_tenth": (trees, 10),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="all of them, if none is named")
    parser.add_argument("--shrink", type=int, default=1, help="divide the sizes by this")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.names or WORKLOADS:
        make, divisor = WORKLOADS[name]
        target = options.folder / f"{name}.onnx"
        if not target.exists():
            print("writing", target, flush=True)
            job = Job(options.folder, np.random.default_rng(7), divisor * options.shrink)
            partial = target.with_suffix(".partial")
            onnx.save(make(job), partial, format="protobuf")
            partial.rename(target)


if __name__ == "__main__":
    main()
