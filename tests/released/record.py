"""Records the files that a release writes, for later ones to open.

Run it with that release's `onnxmap` first on the PATH, and its Python package on PYTHONPATH.
"""

import argparse
import os
import pickle
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

import onnxmap

# A pickle holds an absolute path. Protocol 0 gives no lengths, so a test can put in another.
PICKLED_FOLDER = b"/folder-of-the-release"

WRITING = [
    "repack source.onnx keep.onnx --set-metadata license=MIT",
    "repack source.onnx inline.onnx --inline",
    "repack source.onnx external.onnx --external external.onnx_data",
    "repack source.onnx skeleton.onnx --skeleton",
    "extract source.onnx weights.safetensors --skip-unsupported",
    "extract source.onnx matrix.npy --match matrix",
]


def source_model() -> onnx.ModelProto:
    """Tensors of each storage form, most of them large enough to move."""
    ramp = np.arange(-128, 128, dtype=np.float32)

    def value(name: str) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [256])

    def branch(name: str, factor: int) -> onnx.GraphProto:
        nodes = [helper.make_node("Add", ["sum", name], [f"{name}_out"])]
        tensors = [numpy_helper.from_array(ramp * factor, name)]
        return helper.make_graph(nodes, name, [], [value(f"{name}_out")], tensors)

    nodes = [
        helper.make_node("Constant", [], ["k"], value=numpy_helper.from_array(ramp / 2, "k")),
        helper.make_node("Sum", ["x", "k", "typed"], ["sum"], "add"),
        helper.make_node(
            "If", ["flag"], ["y"], then_branch=branch("a", 3), else_branch=branch("b", 5)
        ),
    ]
    tensors = [
        numpy_helper.from_array(ramp.reshape(8, 32), "matrix"),
        helper.make_tensor("typed", TensorProto.FLOAT, [256], ramp / 8),
        helper.make_tensor("varints", TensorProto.INT64, [128], range(-8, 120)),
        helper.make_tensor("flag", TensorProto.BOOL, [], [True]),
        helper.make_tensor("words", TensorProto.STRING, [2], [b"one", b"two"]),
        numpy_helper.from_array(np.array([-1, -2, 3], ml_dtypes.int4), "nibbles"),
        numpy_helper.from_array(ramp[:5].astype(np.float16), "halves"),
    ]
    graph = helper.make_graph(nodes, "main", [value("x")], [value("y")], tensors)
    return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)])


def write_models() -> None:
    onnx.save(source_model(), "source.onnx")
    for line in WRITING:
        subprocess.run(["onnxmap", *line.split()], check=True)


def write_pickles() -> None:
    model = onnxmap.open("external.onnx", strict_links=True)
    subjects = {
        "model": model,
        "message": model.graph.node[1],
        "tensor": model.graph.initializer[0],
        "weights": model.weights,
        "in_memory": onnxmap.open(Path("source.onnx").read_bytes()),
    }
    for name, subject in subjects.items():
        content = pickle.dumps(subject, protocol=0).replace(os.getcwdb(), PICKLED_FOLDER)
        Path(f"{name}.pickle").write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="such as 1.0")
    parser.add_argument("commit", help="the release's commit, in full")
    arguments = parser.parse_args()
    folder = Path(__file__).parent / arguments.name
    folder.mkdir()
    os.chdir(folder)
    write_models()
    write_pickles()
    Path("commit").write_text(f"{arguments.commit}\n")


if __name__ == "__main__":
    main()
