"""Opening, lifetimes, errors, pickling and weights."""

import errno
import gc
import mmap
import multiprocessing
import operator
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper

import onnxmap


def is_mapped(path):
    return str(path) in Path("/proc/self/maps").read_text()


def test_buffers_are_read_in_place_and_pinned(model_path, matrix):
    content = bytearray(model_path.read_bytes())
    for source in (bytes(content), memoryview(content), np.frombuffer(content, np.uint8)):
        model = onnxmap.open(source)
        assert model.path is None
        assert np.shares_memory(model.weights["w"].numpy(), np.frombuffer(source, np.uint8))
    with model_path.open("rb") as file:
        mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    array = onnxmap.open(mapping).weights["w"].numpy()
    with pytest.raises(BufferError):
        mapping.close()
    assert np.array_equal(array, matrix)
    del array
    mapping.close()
    with pytest.raises(BufferError):
        onnxmap.open(memoryview(content)[::2])
    with pytest.raises(TypeError):
        onnxmap.open(3)


@pytest.mark.parametrize(
    "keep",
    [
        lambda model: model.graph,
        lambda model: model.graph.initializer,
        lambda model: iter(model.graph.initializer),
        lambda model: model.weights,
        lambda model: model.all_tensors(),
        lambda model: model.stream_weights(),
        lambda model: next(model.stream_weights()).bytes,
        lambda model: model.weights["w"].raw_data,
        lambda model: model.weights["w"].numpy()[1:].T,
    ],
)
def test_the_file_is_unmapped_with_its_last_user(model_path, keep):
    gc.disable()  # No cycle may delay it.
    try:
        with onnxmap.open(model_path) as model:
            kept = keep(model)
        assert is_mapped(model_path)
        del kept
        assert not is_mapped(model_path)
    finally:
        gc.enable()


def test_a_closed_model_raises_and_its_arrays_live_on(model_path, matrix):
    model = onnxmap.open(model_path)
    tensor = model.weights["w"]
    array = tensor.numpy()
    model.close()
    model.close()
    assert model.closed and repr(model) == "<ModelProto, closed>"
    uses = [operator.attrgetter(name) for name in ("graph", "ir_version", "weights", "path")]
    for use in (*uses, pickle.dumps, onnxmap.check, type(model).ListFields, type(model).__enter__):
        with pytest.raises(ValueError, match="closed"):
            use(model)
    model_path.unlink()
    assert tensor.name == "w"
    del model, tensor
    assert np.array_equal(array, matrix)


def test_a_private_copy_survives_truncation(model_path, matrix):
    array = onnxmap.open(model_path, map=False).weights["w"].numpy()
    model_path.write_bytes(b"")
    assert np.array_equal(array, matrix)


def test_missing_files(tmp_path, save, make_model, make_external):
    with pytest.raises(FileNotFoundError) as raised:
        onnxmap.open(tmp_path / "none\udcff.onnx")
    assert isinstance(raised.value, onnxmap.Error)
    assert raised.value.errno == errno.ENOENT
    assert raised.value.filename == str(tmp_path / "none\udcff.onnx")
    with pytest.raises(OSError, match="inside it"):
        onnxmap.open(tmp_path)

    tensor = onnxmap.open(save(make_model(initializer=[make_external("w", 4, "gone")]))).weights[
        "w"
    ]
    assert (tensor.shape, tensor.nbytes) == ((4,), 4)
    with pytest.raises(FileNotFoundError, match="gone") as raised:
        tensor.numpy()
    assert raised.value.field_path == "graph.initializer[0]"


def test_damage_has_a_place(save, make_model):
    good = make_model([helper.make_node("Relu", ["x"], ["y"])]).SerializeToString()
    path = save(good.replace(b"\x22\x04Relu", b"\x27\x04Relu"))
    with pytest.raises(ValueError) as raised:
        onnxmap.open(path)
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert isinstance(error, onnxmap.Error)
        assert (error.code, error.file) == ("malformed", str(path))
        assert error.field_path == "graph.node[0].op_type"
        assert error.offset == good.index(b"\x22\x04Relu")
        assert error.reason in str(error) and error.field_path in str(error)

    lazy = onnxmap.open(path, verify=False)
    assert lazy.damage() is None
    assert lazy.graph.node[0].op_type == ""
    assert lazy.damage().offset == raised.value.offset
    with pytest.raises(onnxmap.Error):
        lazy.verify()


def test_options_for_data_files(tmp_path, save, make_model, make_external):
    save(b"data", "store/data")
    (tmp_path / "model").mkdir()
    (tmp_path / "model/data").symlink_to("../store/data")
    path = save(make_model(initializer=[make_external("w", 4, "data")]), "model/model.onnx")
    store = tmp_path / "store"

    def read(source=path, **options):
        return pickle.loads(pickle.dumps(onnxmap.open(source, **options))).weights["w"].bytes()

    assert read(allowed_roots=iter([store])) == b"data"
    assert read(base_folder=store) == read(path.read_bytes(), base_folder=store) == b"data"
    for options in ({}, {"allowed_roots": [store], "strict_links": True}):
        with pytest.raises(onnxmap.Error) as raised:
            read(**options)
        assert raised.value.code == "forbidden_location"
    for options in ({"allowed_roots": str(store)}, {"verfy": False}):
        with pytest.raises(TypeError):
            read(**options)
    with pytest.raises(onnxmap.Error, match="nest"):
        read(max_nesting=1)


def test_a_model_pickles_as_its_path(model_path, matrix, monkeypatch):
    monkeypatch.chdir(model_path.parent)
    model = onnxmap.open(model_path.name)
    monkeypatch.chdir("/")
    assert model.path == model_path
    assert len(pickle.dumps(model)) < 500 < matrix.nbytes
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(operator.attrgetter("path"), model).result() == model_path
        assert pool.submit(np.sum, model.weights["w"]).result() == matrix.sum()
        assert pool.submit(list, model.weights).result() == ["w"]
        with pytest.raises(FileNotFoundError):
            pool.submit(onnxmap.open, model_path.with_name("none")).result()


@pytest.mark.parametrize("in_memory", [False, True])
def test_every_part_pickles(save, nested_model, in_memory):
    def parts(message):
        yield message
        for field, value in message.ListFields():
            if field.message_type:
                for child in value if field.is_repeated else [value]:
                    yield from parts(child)

    path = save(nested_model)
    model = onnxmap.open(path.read_bytes() if in_memory else path)
    for part in (*parts(model), model.graph.node[0].attribute[0].t, model.graph.node[0].input):
        assert pickle.loads(pickle.dumps(part)) == part


def test_weights_by_name(opened, nested_model):
    model = opened(nested_model)
    assert {name: t.numpy().tolist() for name, t in model.weights.items()} == {
        "w": [[1] * 3] * 2,
        "k": [7, 8],
    }
    (branching,) = (node for node in model.graph.node if node.op_type == "If")
    (loop, _) = branching.find_attribute("then_branch").g.node
    assert loop.find_constant_value() is None
    assert loop.attribute[0].g.node[0].find_constant_value().numpy().tolist() == [7, 8]
    assert "w" in model.weights and model.weights.get("s") is None
    assert repr(model.weights) == "<Weights: 2 tensors>"
    found = {name: tensor.field_path() for name, tensor in model.all_tensors()}
    assert found["rate"] == "training_info[0].algorithm.node[0].attribute[0].t"
    assert found["s"] == "graph.sparse_initializer[0].values"


def test_the_main_graph_keeps_a_shared_name(opened, make_model):
    inner, first, last = (numpy_helper.from_array(np.int8(n), "w") for n in range(3))
    branch = helper.make_graph([], "branch", [], [], [inner])
    nodes = [
        helper.make_node("If", ["c"], ["y"], then_branch=branch),
        helper.make_node("ConstantOfShape", ["s"], ["z"], value=inner),
        helper.make_node("Constant", [], ["custom"], domain="com.example", value=inner),
    ]
    model = opened(make_model(nodes, initializer=[first, last]))
    assert {name: t.numpy().item() for name, t in model.weights.items()} == {"w": 2}
    out = model.path.with_name("out.safetensors")
    onnxmap.extract(model, out, match=["w", "*initializer*"])
    extracted = safetensors.numpy.load_file(out)
    assert sorted(array.item() for array in extracted.values()) == [0, 1, 2]
    for name, array in extracted.items():
        assert name in model.weights and model.weights[name].numpy() == array


def test_the_weight_stream(opened, make_model, make_external, save, matrix):
    save(b"data", "data")
    counted = np.arange(3000)
    tensors = [
        make_external("e", 4, "data"),
        numpy_helper.from_array(matrix, "w"),
        helper.make_tensor("typed", TensorProto.INT64, [3000], counted),
        helper.make_tensor("text", TensorProto.STRING, [1], [b"skipped"]),
    ]
    model = opened(make_model(initializer=tensors))
    chunks = list(model.stream_weights(window=8192))
    joined = {}
    for chunk in chunks:
        assert chunk.offset == len(joined.setdefault(chunk.name, bytearray()))
        joined[chunk.name] += chunk.bytes
        assert chunk.last == (len(joined[chunk.name]) == chunk.tensor.nbytes)
    assert list(joined.items()) == [
        ("w", matrix.tobytes()),
        ("typed", counted.tobytes()),
        ("e", b"data"),
    ]
    assert max(len(chunk.bytes) for chunk in chunks) <= 8192
    assert chunks[0].bytes.readonly
    assert next(model.stream_weights(order="listed")).name == "e"
    with pytest.raises(FileNotFoundError):
        list(opened(make_model(initializer=[make_external("e", 4, "gone")])).stream_weights())


def test_it_needs_neither_onnx_nor_protobuf(model_path):
    script = """
import sys
sys.modules.update(onnx=None, google=None, typing_extensions=None)
import onnxmap
model = onnxmap.open(sys.argv[1])
print(model.weights["w"].numpy()[1, 1], model.producer_name == "")
"""
    done = subprocess.run([sys.executable, "-c", script, model_path], capture_output=True)
    assert (done.stdout, done.stderr, done.returncode) == (b"65.0 True\n", b"", 0)


def test_to_proto(model_path):
    assert onnxmap.open(model_path).to_proto() == onnx.load(model_path)
