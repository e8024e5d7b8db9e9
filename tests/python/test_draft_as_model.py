"""Calls on whole models take a draft, and do what they do for the model that it would save."""

import sys

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import TensorProto, helper
from support.layers import X, assert_runs_as, layers, matrix, run, save_split

import onnxmap


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def draft(tmp_path):
    """With a weight of each kind. It is also saved, as saved.onnx."""
    draft = onnxmap.edit(save_split(layers(), tmp_path / "model.onnx"))
    draft.weights["w1"] = matrix(7)
    draft.weights["w2"] = draft.weights["w2"].map(np.negative)
    draft.save("saved.onnx", inline=True)
    return draft


def test_the_calls_that_read(draft):
    assert onnxmap.check(draft, finite=True, full=True) == []
    assert onnxmap.diff(draft, "saved.onnx") == []
    assert {each.name for each in onnxmap.diff("model.onnx", draft)} == {"w1", "w2"}
    assert len(onnxmap.find_nodes(draft, op="MatMul")) == 4
    assert onnxmap.to_dot(draft) == onnxmap.to_dot("saved.onnx")
    assert 'name: "w2"' in onnxmap.dump(draft)
    onnxmap.save_html(draft, "page.html", statistics=True)
    onnxmap.extract(draft, "w.safetensors")
    arrays = safetensors.numpy.load_file("w.safetensors")
    np.testing.assert_array_equal([arrays["w1"], arrays["w2"]], [matrix(7), -matrix(0)])
    assert_runs_as("saved.onnx", onnxmap.load(draft))
    session = onnxmap.inference_session(draft)
    np.testing.assert_array_equal(session.run(None, {"x": X}), run("saved.onnx"))


def test_the_calls_that_write(draft):
    onnxmap.repack(draft, "repacked.onnx", external="data")
    onnxmap.repack("model.onnx", "swapped.onnx", weights=draft)
    onnxmap.cut(draft, "whole.onnx")
    onnxmap.infer_shapes(draft).save("typed.onnx")
    skeleton = onnxmap.make_skeleton(draft)
    assert len(skeleton.bytes) < 3 * matrix(0).nbytes
    (skeleton.folder / "skeleton.onnx").write_bytes(skeleton.bytes)
    for name in "repacked", "swapped", "whole", "typed", "skeleton":
        assert_runs_as(f"{name}.onnx", "saved.onnx")
    onnxmap.cut(draft, "part.onnx", "h1", "h2")
    np.testing.assert_allclose(run("part.onnx", h1=X)[0], X @ matrix(7), 1e-4, 1e-4)


def test_a_draft_of_a_draft_is_its_own(draft):
    other = onnxmap.edit(draft)
    other.weights["w0"] = matrix(8)
    assert [each.name for each in onnxmap.diff(draft, other)] == ["w0"]


def test_a_weight_is_not_read_as_another_type(draft):
    draft.proto.graph.initializer[0].data_type = TensorProto.INT32
    with pytest.raises(onnxmap.Error, match="'w0' is now int32"):
        onnxmap.extract(draft, "w.safetensors")


def test_cut_infers_the_types_that_it_lacks(save, monkeypatch):
    source = save(layers())
    onnxmap.cut(source, "ours.onnx", "h0", "h3")
    onnx.save(onnx.shape_inference.infer_shapes(layers()), "typed.onnx")
    onnx.utils.extract_model("typed.onnx", "theirs.onnx", ["h0"], ["h3"])
    ours, theirs = (onnx.load(name).graph for name in ("ours.onnx", "theirs.onnx"))
    assert (ours.input, ours.output) == (theirs.input, theirs.output)

    onnxmap.cut(source, "ranked.onnx", types={"x": "FLOAT[4, 5, 32]"})
    wanted = helper.make_tensor_value_info("y", TensorProto.FLOAT, [4, 5, 32])
    assert list(onnx.load("ranked.onnx").graph.output) == [wanted]

    custom = layers()
    custom.graph.node[0].domain = "local"
    with pytest.raises(onnxmap.Error, match="inference does not find the type of 'h0'"):
        onnxmap.cut(save(custom, "custom.onnx"), "out.onnx", outputs="h0")

    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(onnxmap.Error, match="does not state the type of 'h0'"):
        onnxmap.cut(source, "out.onnx", outputs="h0")
