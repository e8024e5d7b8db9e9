"""The calls on whole models, against `onnx`, ONNX Runtime and safetensors."""

import copy
import fcntl
import hashlib
import os
import signal
import sys
import threading
from dataclasses import astuple, replace

import numpy as np
import onnx
import onnxruntime
import pytest
from google.protobuf import json_format, text_format
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

import onnxmap


@pytest.fixture
def matmul(matrix):
    values = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [64]) for name in "xy"]
    node = helper.make_node("MatMul", ["x", "w"], ["y"], "product")
    weight = numpy_helper.from_array(matrix, "w")
    graph = helper.make_graph([node], "main", values[:1], values[1:], [weight])
    return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)])


def test_check(save, matmul):
    assert onnxmap.check(save(matmul)) == []
    matmul.graph.node[0].input[1] = "v"
    with pytest.raises(onnx.checker.ValidationError):
        onnx.checker.check_model(matmul)
    model = onnxmap.open(save(matmul))
    (finding,) = onnxmap.check(model)
    assert astuple(finding)[:3] == ("error", "undefined_input", "graph.node[0].input[1]")
    assert str(finding) == f"error: graph.node[0].input[1]: {finding.message}"
    with pytest.raises(TypeError, match="what open gave"):
        onnxmap.check(model.graph)


def test_check_of_data_files(save, make_model, make_external):
    tensor = make_external("w", 4, "data", checksum=hashlib.sha1(b"data").hexdigest())
    path = save(make_model(initializer=[tensor]))

    def codes(**options):
        return [finding.code for finding in onnxmap.check(path, **options)]

    assert (codes(), codes(data_files=False)) == (["unreadable_data_file"], [])
    save(b"data", "data")
    assert codes(checksums=True) == []
    save(b"date", "data")
    assert (codes(), codes(checksums=True)) == ([], ["checksum_mismatch"])


def test_repack(save, matmul, matrix, tmp_path):
    outside, inside = tmp_path / "outside.onnx", tmp_path / "inside.onnx"
    reports = []
    options = {"metadata": {"license": "MIT"}, "progress": lambda *both: reports.append(both)}
    onnxmap.repack(save(matmul), outside, external="outside.data", **options)
    assert (tmp_path / "outside.data").read_bytes() == matrix.tobytes()
    assert reports[-1][0] == reports[-1][1] >= matrix.nbytes
    onnxmap.repack(onnxmap.open(outside), inside, inline=True, align=256)
    assert onnxmap.open(inside).weights["w"].numpy().ctypes.data % 256 == 0
    for model in map(onnx.load, (outside, inside)):
        assert np.array_equal(numpy_helper.to_array(model.graph.initializer[0]), matrix)
        assert [(entry.key, entry.value) for entry in model.metadata_props] == [("license", "MIT")]
    with pytest.raises(ValueError, match="only one"):
        onnxmap.repack(inside, outside, inline=True, skeleton=True)


def test_extract(save, matmul, matrix, tmp_path):
    matmul.graph.initializer.append(helper.make_tensor("words", TensorProto.STRING, [1], [b"a"]))
    matmul.graph.initializer.append(numpy_helper.from_array(np.int8([1]), "bias"))
    model, out = onnxmap.open(save(matmul)), tmp_path / "out.safetensors"
    with pytest.raises(onnxmap.Error, match="words"):
        onnxmap.extract(model, out)
    skipped = []
    onnxmap.extract(model, out, match=["w*", "bias"], on_skip=skipped.append)
    assert [error.field_path for error in skipped] == ["graph.initializer[1]"]
    assert {name: array.tolist() for name, array in load_file(out).items()} == {
        "w": matrix.tolist(),
        "bias": [1],
    }
    for match, wanted in (("bias", [1]), (lambda name: len(name) == 1, matrix)):
        onnxmap.extract(model, tmp_path / "one.npy", match=match)
        assert np.array_equal(np.load(tmp_path / "one.npy"), wanted)
    with pytest.raises(ZeroDivisionError):
        onnxmap.extract(model, out, match=lambda name: 1 / 0)


def test_diff(save, matmul, matrix):
    before = save(matmul, "before.onnx")
    assert onnxmap.diff(before, onnxmap.open(before.read_bytes())) == []
    matrix[3, 4] += 0.5
    matmul.graph.initializer[0].raw_data = matrix.tobytes()
    matmul.producer_name = "tuner"
    found = {difference.name: difference for difference in onnxmap.diff(before, save(matmul))}
    values = found.pop("w").values
    assert astuple(values)[:4] == (matrix.size, 1, 0, 0.5)
    assert values != replace(values, relative_error=0.0)
    (other,) = found.values()
    assert (other.path, other.values) == ("producer_name", None) and "tuner" in other.after


def test_an_exception_from_progress_leaves_nothing_behind(model_path, tmp_path):
    def interrupt(done, total):
        os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        onnxmap.repack(model_path, tmp_path / "out.onnx", external="out.data", progress=interrupt)
    assert list(tmp_path.iterdir()) == [model_path]


def test_ctrl_c_ends_the_wait_for_a_locked_folder(model_path, tmp_path):
    fcntl.flock(folder := os.open(tmp_path, os.O_RDONLY), fcntl.LOCK_EX)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            onnxmap.repack(model_path, tmp_path / "out.onnx")
    finally:
        os.close(folder)
    assert list(tmp_path.iterdir()) == [model_path]


def test_the_skeleton_runs_in_onnxruntime(save, matmul, matrix):
    skeleton = onnxmap.make_skeleton(save(matmul))
    assert len(skeleton.bytes) < 500
    session = onnxruntime.InferenceSession(skeleton.bytes, skeleton.session_options())
    (product,) = session.run(None, {"x": np.ones(64, np.float32)})
    assert np.array_equal(product, matrix.sum(axis=0))
    with pytest.raises(onnxmap.Error):
        onnxmap.make_skeleton(onnxmap.open(matmul.SerializeToString()))


@pytest.mark.parametrize(
    "call",
    [
        lambda model, out: onnxmap.open(model.path),
        lambda model, out: model.verify(),
        lambda model, out: onnxmap.check(model),
        lambda model, out: onnxmap.make_skeleton(model),
        lambda model, out: onnxmap.repack(model, out / "out.onnx"),
        lambda model, out: onnxmap.extract(model, out / "out.npy"),
        lambda model, out: onnxmap.diff(model, model),
        lambda model, out: model.weights["w"].numpy(copy=True),
        lambda model, out: list(model.stream_weights()),
    ],
)
def test_long_calls_release_the_gil(model_path, tmp_path, call):
    """No switch is forced, so the other thread can run only where a call lets it."""
    model = onnxmap.open(model_path)
    call(model, tmp_path)  # Any import happens now.
    go, ran = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and ran.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        assert any(call(model, tmp_path) is ran or ran.is_set() for _ in range(100_000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_check_keeps_as_many_findings_as_asked(save, make_model):
    path = save(make_model([onnx.NodeProto()] * 20))
    assert len(onnxmap.check(path)) >= 20
    few = onnxmap.check(path, max_findings=3)
    assert (len(few), few[-1].code) == (4, "more_findings")


@pytest.mark.parametrize(
    ("glob", "chosen"),
    [("fc[^1]", {"fc2"}), ("fc[!1]", {"fc2"}), (r"a\[0\]", {"a[0]"}), ("a[0]", {"a[0]", "a0"})],
)
def test_a_glob_means_what_it_does_to_the_command(
    command, save, make_model, tmp_path, glob, chosen
):
    names = ["fc1", "fc2", "a[0]", "a0"]
    path = save(make_model(initializer=[numpy_helper.from_array(np.ones(1), n) for n in names]))
    onnxmap.extract(path, tmp_path / "w.safetensors", match=glob)
    assert load_file(tmp_path / "w.safetensors").keys() == chosen
    assert {row["name"] for row in command.json("tensors", path, "--match", glob)} == chosen


def test_a_wrong_argument_is_named(model_path, tmp_path):
    for name, value in (("verify", "lazy"), ("max_nesting", -1), ("allowed_roots", None)):
        with pytest.raises(TypeError, match=f"the option {name} cannot be {value!r}"):
            onnxmap.open(model_path, map=True, **{name: value})
    with pytest.raises(TypeError, match="and then the source"):
        onnxmap.open_as(model_path, onnxmap.TensorProto)
    with pytest.raises(TypeError, match="metadata must be str"):
        onnxmap.repack(model_path, tmp_path / "out.onnx", metadata={"a": 1})
    with pytest.raises(onnxmap.Error, match="no initializer is named") as raised:
        onnxmap.open(model_path).graph.assemble("v")
    assert raised.value.code == "unknown_name"


def test_prepacking_is_left_alone_unless_asked(save, matmul):
    skeleton, key = onnxmap.make_skeleton(save(matmul)), "session.disable_prepacking"
    own = onnxruntime.SessionOptions()
    own.add_session_config_entry(key, "1")
    assert skeleton.session_options(own).get_session_config_entry(key) == "1"
    with pytest.raises(RuntimeError, match="does not have configuration"):
        skeleton.session_options().get_session_config_entry(key)
    assert skeleton.session_options(prepacking=False).get_session_config_entry(key) == "1"
    assert skeleton.session_options(prepacking=True).get_session_config_entry(key) == "0"


def test_an_argument_of_the_wrong_kind_is_explained(save, matmul, tmp_path):
    with pytest.raises(TypeError, match=r"parsed message.*SerializeToString"):
        onnxmap.repack(matmul, tmp_path / "out.onnx")
    tensor = onnxmap.open(save(matmul)).graph.initializer[0]
    with pytest.raises(TypeError, match=r"whole models.*numpy\(\)"):
        onnxmap.diff(tensor, tensor)


def test_dump(save, matmul):
    model = onnxmap.open(path := save(matmul))
    assert text_format.Parse(onnxmap.dump(path, data=True), onnx.ModelProto()) == matmul
    node = json_format.Parse(onnxmap.dump(model.graph.node[0], format="json"), onnx.NodeProto())
    assert node == matmul.graph.node[0]
    assert "raw_data" not in onnxmap.dump(model)
    with pytest.raises(ValueError, match="format"):
        onnxmap.dump(model, format="yaml")


@pytest.mark.parametrize(
    "option", [{"external": True}, {"align": "64"}, {"max_data_size": 2e9}, {"dims": {"n": "1"}}]
)
def test_an_option_of_the_wrong_type_is_named(save, matmul, tmp_path, option):
    with pytest.raises(TypeError, match=f"^{next(iter(option))} takes"):
        onnxmap.repack(save(matmul), tmp_path / "out.onnx", **option)


def test_a_draft_takes_many_new_weights_in_one_look(save, matmul, matrix, tmp_path, monkeypatch):
    draft = onnxmap.edit(save(matmul))
    looks = []
    serialize = onnx.ModelProto.SerializeToString
    monkeypatch.setattr(
        onnx.ModelProto, "SerializeToString", lambda each: looks.append(1) or serialize(each)
    )
    new = {"w": matrix * 2} | {f"n{i}": np.float32([i]) for i in range(50)}
    draft.weights.update(new)
    assert len(looks) == 1
    draft.save(tmp_path / "out.onnx")
    saved = onnx.load(tmp_path / "out.onnx").graph.initializer
    np.testing.assert_equal({each.name: numpy_helper.to_array(each) for each in saved}, new)


def test_a_skeleton_with_the_two_fields_of_release_1_0(tmp_path):
    restored = object.__new__(onnxmap.Skeleton)
    restored.__setstate__([b"model", tmp_path])
    assert copy.copy(restored) == onnxmap.Skeleton(b"model", tmp_path)
