"""Each job that changes a model, on MiniLM and Kokoro, against the same job done with `onnx`."""

import os
import shutil
from pathlib import Path

import numpy as np
import onnx
import onnx.utils
import onnx_ir
import onnx_ir.passes.common as passes
import pytest
import safetensors.numpy
from onnx import numpy_helper
from support.layers import run

import onnxmap

TOKENS = np.int64([[0, 50, 83, 54, 156, 57, 135, 0]])
FEEDS = {
    "minilm": {"input_ids": TOKENS, "attention_mask": TOKENS * 0 + 1, "token_type_ids": TOKENS * 0},
    "kokoro": {
        "input_ids": TOKENS,
        "style": np.full((1, 256), 0.1, np.float32),
        "speed": np.float32([1]),
    },
}


class Subject:
    def __init__(self, name, folder):
        self.path = (Path(os.environ["ONNXMAP_WORKLOADS"]) / f"{name}.onnx").resolve()
        self.feeds = FEEDS[name]
        self.ours, self.theirs = folder / "ours.onnx", folder / "theirs.onnx"

    def load(self):
        return onnx.load_from_string(self.path.read_bytes())

    def assert_ours_runs_as(self, reference, feeds=None):
        feeds = feeds or self.feeds
        for ours, theirs in zip(run(self.ours, **feeds), run(reference, **feeds), strict=True):
            assert theirs.size
            np.testing.assert_array_equal(ours, theirs)


@pytest.fixture(params=FEEDS)
def subject(request, tmp_path):
    yield Subject(request.param, tmp_path)
    shutil.rmtree(tmp_path)


def matrices(model):
    return [t for t in model.graph.initializer if t.data_type == t.FLOAT and len(t.dims) == 2]


def first_softmax(model):
    return next(node.output[0] for node in model.graph.node if node.op_type == "Softmax")


@pytest.mark.parametrize(
    "line", ["--max-data-size=64MB", "--deduplicate", "--deduplicate --external=data"]
)
def test_layouts(command, subject, line):
    command("repack", subject.path, subject.ours, *line.split())
    subject.assert_ours_runs_as(subject.path)


def test_relocate(command, subject):
    onnx.save(subject.load(), subject.theirs, save_as_external_data=True, location="old")
    subject.theirs.with_name("old").rename(subject.theirs.with_name("new"))
    command("repack", subject.theirs, subject.ours, "--relocate=old=new")
    subject.assert_ours_runs_as(subject.path)


def test_set_dim(command, subject):
    command("repack", subject.path, subject.ours, "--set-dim=sequence_length=8")
    model = subject.load()
    for info in (*model.graph.input, *model.graph.output, *model.graph.value_info):
        for dim in info.type.tensor_type.shape.dim:
            if dim.dim_param == "sequence_length":
                dim.dim_value = 8
    assert onnx.load(subject.ours).graph.input == model.graph.input
    subject.assert_ours_runs_as(model)


def test_new_weights(command, subject, tmp_path):
    model = subject.load()
    new = {t.name: numpy_helper.to_array(t) * np.float32(1.01) for t in matrices(model)}
    for tensor in matrices(model):
        tensor.CopyFrom(numpy_helper.from_array(new[tensor.name], tensor.name))
    safetensors.numpy.save_file(new, tmp_path / "new.safetensors")
    command("repack", subject.path, subject.ours, "--weights", tmp_path / "new.safetensors")
    subject.assert_ours_runs_as(model)

    draft = onnxmap.edit(subject.path)
    for name in new:
        draft.weights[name] = draft.weights[name].map(lambda old: old * np.float32(1.01))
    draft.save(subject.ours, external="data")
    subject.assert_ours_runs_as(model)


def test_casts(subject):
    def cast_back(model, name):
        node = onnx.helper.make_node("Cast", [f"{name}.half"], [name], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, node)

    model, draft = subject.load(), onnxmap.edit(subject.path)
    for tensor in matrices(model):
        name, half = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
        tensor.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
        draft.weights[f"{name}.half"] = draft.weights.pop(name).astype(np.float16)
        cast_back(model, name)
        cast_back(draft.proto, name)
    draft.save(subject.ours)
    subject.assert_ours_runs_as(model)


def test_the_full_checker(subject):
    objections = []
    try:
        onnx.checker.check_model(subject.load(), full_check=True)
    except onnx.shape_inference.InferenceError as objection:
        objections.append(" ".join(str(objection).split()))
    assert [each.message for each in onnxmap.check(subject.path, full=True)] == objections


def test_infer_shapes_and_expose_an_output(subject):
    model = onnx.shape_inference.infer_shapes(subject.load())
    draft = onnxmap.infer_shapes(subject.path)
    assert draft.proto.graph.value_info == model.graph.value_info
    for each in model, draft.proto:
        each.graph.output.add(name=first_softmax(model))
    draft.save(subject.ours)
    subject.assert_ours_runs_as(model)


def test_cut(command, subject, tmp_path):
    typed, middle = tmp_path / "typed.onnx", first_softmax(subject.load())
    draft = onnxmap.infer_shapes(subject.path)
    (info,) = [each for each in draft.proto.graph.value_info if each.name == middle]
    info.CopyFrom(onnx.helper.make_tensor_value_info(middle, onnx.TensorProto.FLOAT, [None] * 4))
    draft.save(typed)
    last = [each.name for each in draft.proto.graph.output]
    feeds = subject.feeds
    for outputs in [middle], last:
        ends = [f"--input={name}" for name in feeds] + [f"--output={name}" for name in outputs]
        command("cut", typed, subject.ours, *ends)
        onnx.utils.extract_model(typed, subject.theirs, list(feeds), outputs, False, False)
        subject.assert_ours_runs_as(subject.theirs, feeds)
        feeds = feeds | {middle: run(subject.ours, **feeds)[0] / 2}


def test_without_weights_and_back(command, subject, tmp_path):
    bare = tmp_path / "bare.onnx"
    command("repack", subject.path, bare, "--without-weights")
    assert bare.stat().st_size < subject.path.stat().st_size / 100
    command("repack", bare, subject.ours, "--weights", subject.path)
    subject.assert_ours_runs_as(subject.path)


def test_to_ir(subject):
    ours, theirs = onnxmap.to_ir(subject.path), onnx_ir.from_proto(subject.load())
    for model, path in (ours, subject.ours), (theirs, subject.theirs):
        passes.LiftConstantsToInitializersPass()(model)
        passes.RemoveUnusedNodesPass()(model)
        onnx_ir.save(model, path, external_data=f"{path.name}_data")
    subject.assert_ours_runs_as(subject.theirs)
