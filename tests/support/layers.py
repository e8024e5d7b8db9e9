"""A small model that runs, for the tests of what changes one."""

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

WIDTH = 32
X = np.linspace(-1, 1, 2 * WIDTH, dtype=np.float32).reshape(2, WIDTH)


def matrix(seed):
    return np.random.default_rng(seed).standard_normal((WIDTH, WIDTH), np.float32)


def rows(name):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", WIDTH])


def finished(graph, **parts):
    imports = [helper.make_opsetid("", 18), helper.make_opsetid("local", 1)]
    return helper.make_model(graph, opset_imports=imports, ir_version=10, **parts)


def layers():
    """x, times w0, plus a small bias, times w1, times a Constant, times w2, which equals w0."""
    nodes = [
        helper.make_node("MatMul", ["x", "w0"], ["h0"], "first"),
        helper.make_node("Add", ["h0", "bias"], ["h1"]),
        helper.make_node("MatMul", ["h1", "w1"], ["h2"]),
        helper.make_node("Constant", [], ["k"], value=numpy_helper.from_array(matrix(2))),
        helper.make_node("MatMul", ["h2", "k"], ["h3"]),
        helper.make_node("MatMul", ["h3", "w2"], ["y"]),
    ]
    arrays = {"w0": matrix(0), "bias": matrix(3)[0], "w1": matrix(1), "w2": matrix(0)}
    weights = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
    infos = [rows("h1"), rows("h2")]
    return finished(helper.make_graph(nodes, "main", [rows("x")], [rows("y")], weights, "", infos))


def save_split(model, path):
    """With all its tensors in one data file. It leaves `model` as it was."""
    path.parent.mkdir(exist_ok=True)
    copy = onnx.ModelProto.FromString(model.SerializeToString())
    options = {"location": f"{path.name}_data", "size_threshold": 0, "convert_attribute": True}
    onnx.save(copy, path, save_as_external_data=True, **options)
    return path


def run(model, **feeds):
    """In ONNX Runtime, from a path or a proto. By default it feeds X to x."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    session = onnxruntime.InferenceSession(source, options)
    return session.run(None, feeds or {"x": X})


def assert_runs_as(path, reference, **feeds):
    onnx.checker.check_model(path, full_check=True)
    for ours, theirs in zip(run(path, **feeds), run(reference, **feeds), strict=True):
        np.testing.assert_array_equal(ours, theirs)
