"""Fixtures for every suite that runs the command."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.corpus import write_corpus
from support.needs import lacking


class Command:
    """The `onnxmap` on the PATH. Calling it requires success and silence, and gives its output."""

    def __init__(self, program):
        self.program = program

    def run(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60} | options
        return subprocess.run([self.program, *map(str, args)], check=False, **options)

    def __call__(self, *args, **options):
        done = self.run(*args, **options)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode()

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options), parse_constant=pytest.fail)

    def error(self, *args, code=1, **options):
        """Requires that exit code and no output, and gives the message."""
        done = self.run(*args, **options)
        assert done.returncode == code, done.stderr
        assert not done.stdout
        return done.stderr.decode()


@pytest.fixture(scope="session")
def command():
    program = shutil.which("onnxmap")
    assert program, "put the built onnxmap on the PATH, as ctest does"
    return Command(program)


@pytest.fixture(scope="session")
def tracing():
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    if subprocess.run(["strace", "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("this system does not allow a process to trace its child")


@pytest.fixture(scope="session")
def unsanitized(command):
    if b"__asan_init" in Path(command.program).read_bytes():
        pytest.skip("a sanitized build takes far more memory, stack and system calls")


@pytest.fixture
def save(tmp_path):
    """Writes a message or bytes, unchanged, into the test's folder."""

    def write(content, name="model.onnx"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.SerializeToString())
        return path

    return write


@pytest.fixture(scope="session")
def make_model():
    """A model around the given parts of a graph, valid or not."""

    def make(nodes=(), inputs=(), outputs=(), **parts):
        return helper.make_model(helper.make_graph(nodes, "main", inputs, outputs, **parts))

    return make


@pytest.fixture(scope="session")
def make_external():
    """A UINT8 tensor that refers to a data file, with any more `external_data` entries."""

    def make(name, size, location, **entries):
        tensor = TensorProto(name=name, data_type=TensorProto.UINT8, dims=[size])
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {"location": location, **entries}.items():
            tensor.external_data.add(key=key, value=str(value))
        return tensor

    return make


@pytest.fixture
def nested_model(make_model):
    """Nodes and tensors in subgraphs, a function and a training graph."""

    def constant(output, values):
        return helper.make_node("Constant", [], [output], value=numpy_helper.from_array(values))

    def body(*nodes):
        return helper.make_graph(nodes, "body", [], [])

    loop = helper.make_node("Loop", ["", "c"], ["l"], body=body(constant("k", np.int64([7, 8]))))
    branches = {
        "then_branch": body(loop, helper.make_node("Neg", ["l"], ["t"])),
        "else_branch": body(helper.make_node("Neg", ["x"], ["e"])),
    }
    sparse = helper.make_sparse_tensor(
        numpy_helper.from_array(np.float32([5]), "s"), numpy_helper.from_array(np.int64([2])), [4]
    )
    model = make_model(
        [
            helper.make_node("If", ["c"], ["y"], "choose", **branches),
            helper.make_node("Twice", ["y"], ["z"], domain="local", alpha=0.5, axes=[0, 1]),
        ],
        [
            helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", 3, None]),
            helper.make_tensor_value_info("w", TensorProto.FLOAT16, [2, 3]),
            helper.make_tensor_value_info("s", TensorProto.FLOAT, [4]),
        ],
        [helper.make_tensor_value_info("z", TensorProto.FLOAT, None)],
        initializer=[numpy_helper.from_array(np.ones((2, 3), np.float16), "w")],
        sparse_initializer=[sparse],
    )
    scale = helper.make_node("Elu", ["a"], ["b"])
    scale.attribute.append(helper.make_attribute_ref("alpha", 1))
    scale.attribute[0].ref_attr_name = "alpha"
    model.functions.append(helper.make_function("local", "Twice", ["a"], ["b"], [scale], []))
    model.training_info.add().algorithm.CopyFrom(body(constant("rate", np.float32(0.1))))
    helper.set_model_props(model, {"license": "MIT"})
    return model


@pytest.fixture(scope="session")
def onnx_test_models():
    """ONNX's own test models."""
    models = sorted(Path("/usr/share/libonnx-testdata/data").rglob("model.onnx"))
    if not models:
        lacking("libonnx-testdata is not installed")
    return models


@pytest.fixture
def corpus_folder(request, tmp_path):
    """Some of ONNX's test data, and generated models. Or a copy of what ONNXMAP_CORPUS names."""
    folder = tmp_path / "corpus"
    if "ONNXMAP_CORPUS" in os.environ:
        return Path(shutil.copytree(os.environ["ONNXMAP_CORPUS"], folder))
    write_corpus(folder, request.getfixturevalue("onnx_test_models"))
    return folder


@pytest.fixture
def corpus(corpus_folder):
    """Its models."""
    models = sorted(corpus_folder.rglob("*.onnx"))
    assert models
    for model in models:
        model.parent.chmod(0o700)
    return models
