"""Pipes and compressed files."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import threading

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import onnxmap

WEIGHT = np.arange(100_000, dtype="f4")


def model_with(weight):
    graph = helper.make_graph([], "g", [], [], [numpy_helper.from_array(weight, "w")])
    return helper.make_model(graph)


CONTENT = model_with(WEIGHT).SerializeToString()


class OnlyReads:
    def __init__(self, content, most=1000):
        self._file, self._most = io.BytesIO(content), most

    def read(self, size):
        return self._file.read(min(size, self._most))


def assert_whole(model):
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert np.array_equal(each.weights["w"].numpy(), WEIGHT)


@pytest.mark.parametrize("codec", [gzip, bz2, lzma])
def test_compressed_input_of_every_kind(tmp_path, codec):
    packed = codec.compress(CONTENT)
    path = tmp_path / "model"
    path.write_bytes(packed)
    for source in (path, packed, OnlyReads(packed)):
        assert_whole(onnxmap.open(source))
    with path.open("rb") as file:
        assert onnxmap.open(file).SerializeToString() == CONTENT


@pytest.mark.parametrize("most", [7, 4096, 1 << 20])
def test_reads_of_any_size(most):
    assert onnxmap.open(OnlyReads(CONTENT, most)).SerializeToString() == CONTENT


def test_another_message():
    content = gzip.compress(numpy_helper.from_array(WEIGHT).SerializeToString())
    assert np.array_equal(onnxmap.open_as(onnxmap.TensorProto, content).numpy(), WEIGHT)


def test_data_files_lie_beside_a_fifo_or_a_compressed_file(tmp_path):
    plain, packed, fifo = (tmp_path / name for name in ("m.onnx", "m.onnx.gz", "fifo"))
    onnx.save(model_with(WEIGHT), plain, save_as_external_data=True, location="data")
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    assert_whole(onnxmap.open(packed))
    os.mkfifo(fifo)
    threading.Thread(target=fifo.write_bytes, args=[plain.read_bytes()], daemon=True).start()
    assert_whole(onnxmap.open(fifo))


def test_a_pickle_notices_another_compressed_file(tmp_path):
    path = tmp_path / "m.gz"
    path.write_bytes(gzip.compress(CONTENT))
    model = onnxmap.open(path)
    stored = pickle.dumps(model)
    path.write_bytes(gzip.compress(model_with(WEIGHT + 1).SerializeToString()))
    assert np.array_equal(model.weights["w"].numpy(), WEIGHT)
    with pytest.raises(onnxmap.Error) as refusal:
        pickle.loads(stored)
    assert refusal.value.code == "changed"


def test_failures():
    for content in (CONTENT[:-9000], gzip.compress(CONTENT)[:-1]):
        with pytest.raises(onnxmap.Error, match="cut short"):
            onnxmap.open(OnlyReads(content), verify=False)

    class Broken:
        def read(self, _size):
            raise OSError("unplugged")

    with pytest.raises(onnxmap.Error, match="unplugged") as refusal:
        onnxmap.open(Broken())
    assert isinstance(refusal.value.__cause__, OSError)
