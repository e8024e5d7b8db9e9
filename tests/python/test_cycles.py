"""The collector frees a model whose callbacks refer back to it."""

import gc
import io
import weakref

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import onnxmap

RAMP = np.arange(5000, dtype=np.float32)
SMALL = np.float32([1, 2, 3])


@pytest.fixture
def path(tmp_path, make_model):
    tensors = [numpy_helper.from_array(RAMP, "w"), numpy_helper.from_array(SMALL, "small")]
    path = tmp_path / "m.onnx"
    onnx.save(make_model(initializer=tensors), path, save_as_external_data=True, location="data")
    return path


class Resolving:
    def __init__(self, path):
        self.folder = path.parent
        self.model = onnxmap.open(path, resolver=self.fetch)

    def fetch(self, location):
        return (self.folder / location).read_bytes()


class Source(onnxmap.ByteSource):
    def __init__(self, path, parent=None):
        self.path, self.parent = path, parent
        if parent is None:
            self.model = onnxmap.open(self)

    def size(self):
        return self.path.stat().st_size

    def read(self, ranges):
        return [self.path.read_bytes()[offset:][:length] for offset, length in ranges]

    def open_data_file(self, location):
        return Source(self.path.with_name(location), self)


class File(io.FileIO):
    def __init__(self, path):
        super().__init__(path)
        self.model = onnxmap.open(self, base_folder=path.parent)

    def __del__(self):
        self.close()


def started(iterator):
    next(iterator)
    return iterator


PARTS = {
    "tensor": lambda model: model.weights["w"],
    "list": lambda model: model.graph.initializer,
    "iterator": lambda model: iter(model.graph.initializer),
    "walk": lambda model: model.all_tensors(),
    "stream": lambda model: started(model.stream_weights()),
    "memoryview": lambda model: model.weights["small"].raw_data,
    "arrays": lambda model: [tensor.numpy() for tensor in model.weights.values()],
    "draft": onnxmap.edit,
}
every_owner = pytest.mark.parametrize("kind", [Resolving, Source, File])


@every_owner
@pytest.mark.parametrize("part", PARTS)
def test_a_cycle_is_freed(path, kind, part):
    owner = kind(path)
    assert np.array_equal(owner.model.weights["w"], RAMP)
    owner.part = PARTS[part](owner.model)
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None


@every_owner
def test_but_not_while_a_part_is_in_use(path, kind):
    tensor = kind(path).model.weights["w"]
    gc.collect()
    assert np.array_equal(tensor, RAMP)


@every_owner
def test_arrays_outlive_it(path, kind):
    owner = kind(path)
    large, small = (tensor.numpy() for tensor in owner.model.weights.values())
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None
    assert np.array_equal(large, RAMP) and np.array_equal(small, SMALL)
