"""What the command takes, Python's call for the same job takes too."""

import copy
import gzip
import io
import os
import pickle
import stat

import numpy as np
import pytest
import safetensors.numpy
from support.layers import layers, matrix, save_split

import onnxmap

ARRAY = np.arange(100_000, dtype="f4")
CHECKPOINT = safetensors.numpy.save({"w": ARRAY})
JOBS = {
    "check": lambda model, **options: onnxmap.check(model, finite=True, **options) == [],
    "statistics": onnxmap.statistics,
    "find_nodes": onnxmap.find_nodes,
    "dump": onnxmap.dump,
    "to_dot": onnxmap.to_dot,
    "extract": lambda model, **options: onnxmap.extract(model, "out.safetensors", **options),
    "save_html": lambda model, **options: onnxmap.save_html(model, "out.html", **options),
    "repack": lambda model, **options: onnxmap.repack(model, "out.onnx", inline=True, **options),
    "cut": lambda model, **options: onnxmap.cut(model, "out.onnx", **options),
    "make_skeleton": onnxmap.make_skeleton,
}


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def model(tmp_path):
    return save_split(layers(), tmp_path / "model.onnx")


class Pipe:
    def __init__(self, content):
        self.read = io.BytesIO(content).read


def mode_of(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.mark.parametrize("job", JOBS)
def test_a_job_takes_the_options_of_open(model, tmp_path, job):
    moved = tmp_path / "elsewhere/model.onnx"
    moved.parent.mkdir()
    moved.write_bytes(model.read_bytes())
    if job != "make_skeleton":
        assert JOBS[job](moved, base_folder=tmp_path) is not False
    with pytest.raises(onnxmap.Error) as raised:
        JOBS[job](model, max_nesting=1)
    assert raised.value.code == "limit_exceeded"
    with pytest.raises(TypeError, match="open already"):
        JOBS[job](onnxmap.open(model), max_nesting=1)
    with pytest.raises(TypeError, match="no such option: max_nestin"):
        JOBS[job](onnxmap.open(model), max_nestin=1)


def test_statistics_of_a_model_or_a_checkpoint(model, tmp_path):
    assert onnxmap.statistics(model)["w0"].max == matrix(0).max()
    (tmp_path / "w.safetensors").write_bytes(CHECKPOINT)
    assert onnxmap.statistics("w.safetensors")["w"].max == ARRAY.max()


def test_sizes_have_units_and_streams_have_limits():
    plain = layers().SerializeToString()
    packed = gzip.compress(plain)
    onnxmap.open(packed, max_stream="1GB", max_dense_bytes="1GB", max_download_bytes="1 GiB")
    for limit in ({"max_stream": len(plain) - 1}, {"max_structure_bytes": "10"}):
        with pytest.raises(onnxmap.Error) as raised:
            onnxmap.open(packed, **limit)
        assert raised.value.code == "limit_exceeded"
    with pytest.raises(ValueError, match="max_stream: 'much'"):
        onnxmap.open(packed, max_stream="much")

    wordy = layers()
    wordy.doc_string = " " * (8 << 20)
    packed = gzip.compress(wordy.SerializeToString())
    with pytest.raises(onnxmap.Error, match="200 times"):
        onnxmap.open(packed)
    assert len(onnxmap.open(packed, max_expansion=0).doc_string) == 8 << 20


def test_safetensors_from_a_stream(tmp_path):
    packed = gzip.compress(CHECKPOINT)
    (tmp_path / "w.gz").write_bytes(packed)
    for source in (packed, Pipe(packed), Pipe(CHECKPOINT)):
        weights = onnxmap.open_safetensors(source)
        np.testing.assert_array_equal(copy.deepcopy(weights).weights["w"].numpy(), ARRAY)
        with pytest.raises(TypeError, match="cannot be pickled"):
            pickle.dumps(weights)
    weights = pickle.loads(pickle.dumps(onnxmap.open_safetensors("w.gz")))
    np.testing.assert_array_equal(weights.weights["w"].numpy(), ARRAY)

    other = layers().SerializeToString()
    for content, code in (
        (other, "wrong_format"),
        (gzip.compress(other), "wrong_format"),
        (packed[:-20], "truncated"),
        (b"", "empty_file"),
    ):
        with pytest.raises(onnxmap.Error) as raised:
            onnxmap.open_safetensors(Pipe(content))
        assert raised.value.code == code


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644])
def test_what_is_written_of_a_draft_is_as_private_as_its_source(model, mode):
    for each in model.parent.iterdir():
        each.chmod(mode)
    draft = onnxmap.edit(onnxmap.edit(model))
    onnxmap.extract(draft, "w.safetensors")
    onnxmap.save_html(draft, "page.html")
    onnxmap.repack(onnxmap.open(draft), "again.onnx", inline=True)
    assert {mode_of(each) for each in ("w.safetensors", "page.html", "again.onnx")} == {mode}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_model_is_as_private_as_its_new_weights(model, tmp_path, pack):
    for each in tmp_path.iterdir():
        each.chmod(0o644)
    weights = tmp_path / "tuned"
    weights.write_bytes(pack(safetensors.numpy.save({"w0": matrix(7)})))
    weights.chmod(0o600)
    onnxmap.repack(model, "tuned.onnx", weights=weights, inline=True)
    assert mode_of("tuned.onnx") == 0o600
    np.testing.assert_array_equal(onnxmap.open("tuned.onnx").weights["w0"].numpy(), matrix(7))
