"""Comparing, finding and showing from Python. The command's tests hold the rules themselves."""

from html.parser import HTMLParser

import numpy as np
import pytest
import safetensors.numpy
from onnx import helper

import onnxmap


def test_diff_of_weights(model_path, matrix, tmp_path):
    path, halves = tmp_path / "half.safetensors", matrix.astype("f2")
    safetensors.numpy.save_file({"w": halves}, path)
    (found,) = onnxmap.diff(model_path, path)
    wide = matrix.astype(float)
    assert found.values.relative_error == pytest.approx(
        np.linalg.norm(halves - wide) / np.linalg.norm(wide)
    )
    assert 0.999 < found.values.cosine_similarity < 1
    assert onnxmap.diff(model_path, path, atol=1) == onnxmap.diff(path, model_path, rtol=1e-3) == []
    with pytest.raises(onnxmap.Error, match="tolerance"):
        onnxmap.diff(model_path, path, atol=-1)


def test_diff_can_skip_what_it_cannot_read(opened, make_model, make_external):
    model = opened(make_model(initializer=[make_external("lost", 4, "none.bin")]))
    skipped = []
    assert onnxmap.diff(model, model, weights_only=True, on_skip=skipped.append) == []
    assert [error.code for error in skipped] == ["not_found"]


def test_finding_nodes(opened, nested_model):
    model = opened(nested_model)
    assert [node.output[0] for node in onnxmap.find_nodes(model)] == [
        "y",
        "e",
        "l",
        "k",
        "t",
        "z",
        "rate",
        "b",
    ]
    (found,) = onnxmap.find_nodes(model, op=["Neg", "If"], match="t")
    assert found.SerializeToString() == helper.make_node("Neg", ["l"], ["t"]).SerializeToString()


def test_pictures_are_the_commands(command, save, nested_model, tmp_path):
    path = save(nested_model)
    assert onnxmap.to_dot(path, op="Neg") == command("nodes", path, "--format=dot", "--op=Neg")
    command("info", path, "--stats", "--html", tmp_path / "a.html")
    onnxmap.save_html(path, tmp_path / "b.html", statistics=True)
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_a_notebook_shows_the_summary_and_completes_keys(opened, nested_model):
    hostile = "<script>alert(1)</script>"
    nested_model.graph.output[0].name = hostile
    model = opened(nested_model)
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed(model._repr_html_())
    assert {hostile, "FLOAT[batch, 3, ?]", "local::Twice", "FLOAT16"} < set(texts)
    assert "script" not in tags
    assert model.weights._ipython_key_completions_() == ["w", "k"]
    model.close()
    assert model._repr_html_() is None
