"""The examples that need nothing but the library."""

import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

SAMPLE = Path(__file__).parents[3] / "examples/sample.onnx"


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)


@pytest.fixture
def perceptron(tmp_path):
    """The operators and attributes that the sample lacks, with the weights in a data file."""
    random = np.random.default_rng(0)
    shapes = {"w1": (16, 24), "b1": (24,), "w2": (24, 5), "b2": (5,)}
    graph = helper.make_graph(
        [
            helper.make_node("MatMul", ["features", "w1"], ["a"]),
            helper.make_node("Add", ["a", "b1"], ["b"]),
            helper.make_node("Relu", ["b"], ["c"]),
            helper.make_node("Gemm", ["c", "w2", "b2"], ["y"], alpha=0.5, beta=2.0),
        ],
        "perceptron",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["batch", 16])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["batch", 5])],
        [numpy_helper.from_array(random.random(s, np.float32) - 0.5, n) for n, s in shapes.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(model, tmp_path / "model.onnx", save_as_external_data=True, size_threshold=0)
    return tmp_path / "model.onnx"


def test_mlp_matches_onnx_runtime(perceptron):
    features = np.random.default_rng(1).standard_normal((5, 16), np.float32)
    for model in SAMPLE, perceptron:
        done = run("mlp", model, text=" ".join(map(str, features.flat)))
        assert done.returncode == 0, done.stderr
        (expected,) = onnxruntime.InferenceSession(model).run(None, {"features": features})
        found = np.loadtxt(done.stdout.splitlines())
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-6)


def test_mlp_names_what_it_cannot_run(tmp_path):
    model = onnx.load(SAMPLE)
    model.graph.node[1].op_type = "Tanh"
    onnx.save(model, tmp_path / "model.onnx")
    done = run("mlp", tmp_path / "model.onnx")
    assert (done.returncode, done.stderr) == (1, "graph.node[1]: Tanh is not supported\n")


def test_list_tensors_agrees_with_onnx():
    graph = onnx.load(SAMPLE).graph
    tensors = {"temperature": graph.node[3].attribute[0].t} | {t.name: t for t in graph.initializer}
    lines = [f"{name} FLOAT {list(t.dims)} {len(t.raw_data)} bytes" for name, t in tensors.items()]
    lines.append(f"{sum(len(t.raw_data) for t in tensors.values())} bytes in all")
    assert run("list_tensors", SAMPLE).stdout.splitlines() == lines


def test_list_tensors_reports_a_bad_file(tmp_path):
    done = run("list_tensors", tmp_path / "absent.onnx")
    assert (done.returncode, done.stdout) == (1, "")
    assert "absent.onnx" in done.stderr
