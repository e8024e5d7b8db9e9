"""What past releases wrote. `onnx` gives the values of their source model."""

import pickle
import shutil

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import numpy_helper
from record import PICKLED_FOLDER
from releases import every_release

import onnxmap

pytestmark = every_release


@pytest.fixture
def folder(release, tmp_path):
    return shutil.copytree(release, tmp_path / "release")


def tensors_in(model):
    """Of either package's model."""
    constant, _, choice = model.graph.node
    nested = [attribute.g.initializer[0] for attribute in choice.attribute]
    return [*model.graph.initializer, constant.attribute[0].t, *nested]


def described(array):
    return array.dtype, array.shape, array.tolist()


@pytest.fixture
def wanted(release):
    source = onnx.load(release / "source.onnx")
    return {t.name: described(numpy_helper.to_array(t)) for t in tensors_in(source)}


def values_in(model):
    return {tensor.name: described(tensor.numpy()) for tensor in tensors_in(model)}


@pytest.mark.parametrize("layout", ["keep", "inline", "external", "skeleton"])
def test_a_repacked_model_reads_whole_and_repacks_again(command, folder, wanted, layout):
    path = folder / f"{layout}.onnx"
    model = onnxmap.open(path)
    assert values_in(model) == wanted
    assert [finding for finding in onnxmap.check(model) if finding.severity == "error"] == []
    command("repack", path, folder / "again.onnx", "--inline")
    again = tensors_in(onnx.load(folder / "again.onnx"))
    assert {t.name: described(numpy_helper.to_array(t)) for t in again} == wanted


def test_its_padding_is_still_known(command, folder):
    assert command("diff", folder / "source.onnx", folder / "inline.onnx") == ""
    command("repack", folder / "inline.onnx", folder / "edited.onnx", "--set-metadata", "a=b")
    rows = command.json("tensors", folder / "edited.onnx")
    assert {row["offset"] % 64 for row in rows if row["name"] != "words"} == {0}


def test_exports_hold_what_they_did(command, folder, wanted):
    command("extract", folder / "external.onnx", folder / "now.npy", "--match", "matrix")
    for name in "matrix.npy", "now.npy":
        assert described(np.load(folder / name)) == wanted["matrix"]

    onnxmap.extract(folder / "external.onnx", folder / "now.safetensors", on_skip=lambda *_: None)
    del wanted["words"], wanted["nibbles"]
    for name in "weights.safetensors", "now.safetensors":
        arrays = safetensors.numpy.load_file(folder / name)
        arrays.pop("nibbles", None)  # Those releases left it out.
        assert {key: described(array) for key, array in arrays.items()} == wanted


@pytest.fixture
def unpickle(folder):
    def load(name):
        content = (folder / f"{name}.pickle").read_bytes()
        return pickle.loads(
            content.replace(PICKLED_FOLDER, str(folder).encode("raw_unicode_escape"))
        )

    return load


def test_pickles_load(folder, unpickle, wanted):
    assert values_in(unpickle("model")) == wanted
    assert values_in(unpickle("in_memory")) == wanted
    assert described(unpickle("tensor").numpy()) == wanted["matrix"]
    graph = onnx.load(folder / "source.onnx").graph
    assert unpickle("message").SerializeToString() == graph.node[1].SerializeToString()
    weights = unpickle("weights")
    for tensor in graph.initializer:
        assert described(weights[tensor.name].numpy()) == wanted[tensor.name]
