"""Writing over an open model, or through one of its arrays, changes no value and kills nothing."""

import ctypes
import os
import subprocess
import sys
import textwrap

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import onnxmap

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")


@pytest.fixture
def export(make_model, tmp_path):
    """Saves in place, as a notebook does each time that its cell runs."""

    def write(value, size=1 << 18, external=False):
        weight = numpy_helper.from_array(np.full(size, value, np.float32), "w")
        model = make_model(initializer=[weight])
        if external:
            (tmp_path / "w.data").write_bytes(weight.raw_data)
            onnx.external_data_helper.set_external_data(model.graph.initializer[0], "w.data")
            model.graph.initializer[0].ClearField("raw_data")
        onnx.save(model, tmp_path / "m.onnx")
        return tmp_path / "m.onnx"

    return write


def arrays_of(model):
    tensor = model.weights["w"]
    buffers = [tensor.bytes(), next(model.stream_weights()).bytes, tensor.raw_data]
    arrays = [tensor.numpy(), tensor.numpy(copy=False), tensor[1:], np.from_dlpack(tensor)]
    return arrays + [np.frombuffer(each, np.float32) for each in buffers if each]


def scribble(array):
    """Writes whatever the flags say, as PyTorch and ONNX Runtime do."""
    ctypes.memset(array.ctypes.data, 0, 4)


@pytest.mark.parametrize("external", [False, True])
@pytest.mark.parametrize("size", [8, 1 << 20])
def test_arrays_keep_their_values_and_their_writes(export, external, size):
    model = onnxmap.open(export(1, size, external))
    clean, written = arrays_of(model), arrays_of(model)
    for array in written:
        scribble(array)
    assert all((array == 1).all() for array in clean + arrays_of(model))
    assert (numpy_helper.to_array(onnx.load(model.path).graph.initializer[0]) == 1).all()

    export(2, 4, external)
    assert all((array == 1).all() for array in clean + arrays_of(model))
    assert all(array[0] == 0 and (array[1:] == 1).all() for array in written)
    assert (model.load_weights()["w"] == 1).all()


def test_a_model_can_be_written_to_its_own_path(export):
    path = export(1)
    before = path.read_bytes()
    model = onnxmap.open(path)
    with path.open("wb") as file:
        file.write(model.SerializeToString())
    assert path.read_bytes() == before


def test_touching_a_file_changes_nothing(export):
    model = onnxmap.open(export(1))
    subprocess.run(["touch", model.path], check=True)
    assert (model.weights["w"].numpy() == 1).all()
    assert not onnxmap.diff(model, model.path)


def test_a_repack_is_of_the_file_that_it_opened(export, tmp_path):
    path = export(1, 1 << 22)
    exported = []

    def export_again(done, total):
        exported.append(exported or export(2, 1 << 22))

    onnxmap.repack(path, tmp_path / "out.onnx", inline=True, progress=export_again)
    assert exported
    assert (numpy_helper.to_array(onnx.load(tmp_path / "out.onnx").graph.initializer[0]) == 1).all()


CALLS = {
    "array": lambda model, tensor: tensor.numpy(),
    "copy": lambda model, tensor: tensor.numpy(copy=True),
    "bytes": lambda model, tensor: tensor.bytes(),
    "raw_data": lambda model, tensor: tensor.raw_data,
    "dlpack": lambda model, tensor: np.from_dlpack(tensor),
    "name": lambda model, tensor: model.graph.name,
    "weights": lambda model, tensor: model.weights["w"],
    "serialize": lambda model, tensor: model.SerializeToString(),
    "equal": lambda model, tensor: tensor == onnx.TensorProto(),
    "load": lambda model, tensor: model.load_weights(),
    "stream": lambda model, tensor: list(model.stream_weights()),
    "statistics": lambda model, tensor: onnxmap.statistics({"w": tensor}),
    "diff": lambda model, tensor: onnxmap.diff(model, model),
    "edit": lambda model, tensor: onnxmap.edit(model),
    "repack": lambda model, tensor: onnxmap.repack(model, "out.onnx"),
    "extract": lambda model, tensor: onnxmap.extract(model, "out.safetensors"),
}


@pytest.mark.parametrize("new_size", [1 << 18, 4])
def test_without_a_guard_every_call_notices(export, new_size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = export(1)
    with path.open("r+b"):  # A file that is open for writing cannot be guarded.
        model = onnxmap.open(path)
    tensor, tensors = model.weights["w"], iter(model.graph.initializer)
    assert all((array == 1).all() for array in arrays_of(model))
    export(2, new_size)
    for name, call in (CALLS | {"next": lambda *_: next(tensors)}).items():
        with pytest.raises(onnxmap.Error) as raised:
            call(model, tensor)
        assert raised.value.code == "changed", name
    assert os.listdir() == ["m.onnx"]


def run(code, *args, **environment):
    code = "import os, resource, shutil, sys, onnxmap\n" + textwrap.dedent(code)
    command = [sys.executable, "-W", "error", "-c", code, *args]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


@pytest.mark.parametrize("turn_off", ["onnxmap.set_guard_enabled(False)", ""])
def test_a_host_can_turn_the_guard_off(export, turn_off):
    code = f"""
        {turn_off}
        model = onnxmap.open(sys.argv[1])
        open(sys.argv[1], "wb").close()
        try:
            model.verify()
        except onnxmap.Error as error:
            print(error.code)
    """
    assert run(code, export(1), ONNXMAP_GUARD="1" if turn_off else "0") == "changed"


def test_a_forked_child_keeps_its_arrays(export):
    code = """
        array = onnxmap.open(sys.argv[1]).weights["w"].numpy()
        done, doing = os.pipe()
        if os.fork():
            open(sys.argv[1], "wb").close()
            os.close(doing)
            os.wait()
        else:
            os.close(doing)
            os.read(done, 1)
        print(array.min(), flush=True)
    """
    assert run(code, export(1), OPENBLAS_NUM_THREADS="1").split() == ["1.0", "1.0"]


def test_an_array_larger_than_the_limit_on_memory_still_reads(save, make_model, make_external):
    size = 3 << 30
    with save(b"", "w.data").open("r+b") as file:
        file.truncate(size)
    path = save(make_model(initializer=[make_external("w", size, "w.data")]))
    code = """
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        print(onnxmap.open(sys.argv[1]).weights["w"].numpy()[-1])
    """
    assert run(code, path) == "0"
