"""`inference_session`, against a plain session of ONNX Runtime."""

import gc
import gzip
import queue
import zipfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.layers import finished, save_split
from support.servers import ScriptedServer

import onnxmap

# A matrix of 64 KiB becomes an input when memory is to be saved.
WIDTH = 128
X = np.linspace(-1, 1, 2 * WIDTH, dtype=np.float32).reshape(2, WIDTH)

either_way = pytest.mark.parametrize("save_memory", [False, True], ids=["fast", "small"])


def weight(seed, name):
    values = np.random.default_rng(seed).standard_normal((WIDTH, WIDTH), np.float32)
    return numpy_helper.from_array(values / 8, name)


def rows(name):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", WIDTH])


def product(source, name, output):
    return helper.make_node("MatMul", [source, name], [output])


def network(seed=0):
    """It has a weight in each place that ONNX Runtime treats in a way of its own."""

    def constant(number, name):
        return helper.make_node("Constant", [], [name], value=weight(seed + number, ""))

    def branch(nodes, tensors):
        return helper.make_graph(
            [*nodes, product("c", "inner", "d")], "b", [], [rows("d")], tensors
        )

    function = helper.make_function(
        "local", "F", ["a"], ["b"], [constant(1, "f"), product("a", "f", "b")], []
    )
    function.opset_import.add(domain="", version=18)
    branches = {
        "then_branch": branch([], [weight(seed + 2, "inner")]),
        "else_branch": branch([constant(3, "inner")], []),
    }
    nodes = [
        product("x", "odd", "a"),
        constant(4, "k"),
        product("a", "k", "b"),
        helper.make_node("F", ["b"], ["c"], domain="local"),
        helper.make_node("ReduceMin", ["x"], ["least"], keepdims=0),
        helper.make_node("Cast", ["least"], ["choice"], to=TensorProto.BOOL),
        helper.make_node("If", ["choice"], ["e"], **branches),
        product("e", "even", "y"),
    ]
    tensors = [weight(seed + 5, "odd"), weight(seed + 6, "even")]
    graph = helper.make_graph(nodes, "main", [rows("x")], [rows("y")], tensors)
    return finished(graph, functions=[function])


def assert_runs_as(session, proto, save_memory=False):
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_prepacking", str(int(save_memory)))
    plain = onnxruntime.InferenceSession(proto.SerializeToString(), options)
    assert isinstance(session, onnxruntime.InferenceSession)
    assert [each.name for each in session.get_inputs()] == ["x"]
    for x in X, np.maximum(X, 0):
        np.testing.assert_array_equal(session.run(None, {"x": x}), plain.run(None, {"x": x}))


@either_way
def test_every_kind_of_source(save, tmp_path, monkeypatch, save_memory):
    monkeypatch.setenv("no_proxy", "*")
    proto = network()
    content, split = proto.SerializeToString(), save_split(proto, tmp_path / "in/model.onnx")
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("whole.onnx", content)
        for file in split.parent.iterdir():
            archive.write(file, file.name)

    with ScriptedServer(tmp_path) as server, zipfile.ZipFile(tmp_path / "a.zip") as archive:
        sources = [
            (save(content), {}),
            (split, {}),
            (content, {}),
            (onnxmap.open(split), {}),
            (save(gzip.compress(content), "model.gz"), {}),
            (archive.open("whole.onnx"), {}),
            (archive.read("model.onnx"), {"resolver": archive.read}),
            (f"zip://model.onnx::{tmp_path}/a.zip", {}),
            (f"{server.url}/in/model.onnx", {}),
        ]
        sessions = [
            onnxmap.inference_session(source, save_memory=save_memory, **options)
            for source, options in sources
        ]
    for session in sessions:
        assert_runs_as(session, proto, save_memory)


def test_a_model_in_memory_never_goes_to_disk(tmp_path, monkeypatch):
    content = gzip.compress(network().SerializeToString())
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def has_a_temporary_file():
        return any(x.resolve().is_relative_to(tmp_path) for x in Path("/proc/self/fd").iterdir())

    session = onnxmap.inference_session(content)
    assert not has_a_temporary_file()
    assert_runs_as(session, network())
    with onnxmap.open(content):
        assert has_a_temporary_file()


@either_way
@pytest.mark.parametrize("external", [False, True])
def test_it_outlives_its_model_and_files(tmp_path, save_memory, external):
    path = tmp_path / "model.onnx"
    onnxmap.save(network(), path, save_as_external_data=external)
    with onnxmap.open(path) as model:
        session = onnxmap.inference_session(model, save_memory=save_memory)
    del model
    gc.collect()
    for file in tmp_path.iterdir():
        file.write_bytes(b"")
    assert_runs_as(session, network(), save_memory)
    session.set_providers(["CPUExecutionProvider"])
    assert_runs_as(session, network(), save_memory)


def gathering(tmp_path):
    """A table, which no optimizer copies, in a data file."""
    ends = [helper.make_tensor_value_info("x", TensorProto.INT64, ["batch"])], [rows("y")]
    gather = helper.make_node("Gather", ["table", "x"], ["y"])
    proto = finished(helper.make_graph([gather], "main", *ends, [weight(0, "table")]))
    path = save_split(proto, tmp_path / "model.onnx")
    return proto, path.read_bytes(), path.with_name("model.onnx_data").read_bytes()


def sees_a_wipe(session, buffer):
    feed = {"x": np.int64([1])}
    assert session.run(None, feed)[0].any()
    buffer[:] = 0
    return not session.run(None, feed)[0].any()


@either_way
@pytest.mark.parametrize("writable", [False, True])
def test_only_what_cannot_change_is_borrowed_unasked(tmp_path, save_memory, writable):
    _, structure, data = gathering(tmp_path)
    buffer = np.frombuffer(data, np.uint8).copy()
    given = buffer.data if writable else buffer.data.toreadonly()
    session = onnxmap.inference_session(
        structure, resolver=lambda _: given, save_memory=save_memory
    )
    assert sees_a_wipe(session, buffer) == (save_memory or not writable)


@pytest.mark.parametrize("shift", range(4))
def test_saving_memory_borrows_at_any_alignment(tmp_path, shift):
    content = bytes(shift) + gathering(tmp_path)[0].SerializeToString()
    for save_memory in False, True:
        buffer = np.frombuffer(content, np.uint8).copy()[shift:]
        session = onnxmap.inference_session(buffer, save_memory=save_memory)
        assert sees_a_wipe(session, buffer) == save_memory


@either_way
def test_the_callers_options_apply_and_stay_as_they_are(tmp_path, save_memory):
    options = onnxruntime.SessionOptions()
    options.add_free_dimension_override_by_name("batch", 2)
    options.enable_profiling = True
    options.profile_file_prefix = str(tmp_path / "profile")
    for seed in 0, 10:
        content = network(seed).SerializeToString()
        session = onnxmap.inference_session(content, options, save_memory=save_memory)
        assert session.get_inputs()[0].shape == [2, WIDTH]
        assert_runs_as(session, network(seed), save_memory)
        assert session.end_profiling()
    assert options.enable_profiling
    split = save_split(network(), tmp_path / "in/model.onnx")
    assert_runs_as(onnxruntime.InferenceSession(split, options), network())


def test_options_that_hold_a_provider():
    options = onnxruntime.SessionOptions()
    cpu = [x for x in onnxruntime.get_ep_devices() if x.ep_name == "CPUExecutionProvider"]
    options.add_provider_for_devices(cpu[:1], {})
    for seed in 0, 10:
        session = onnxmap.inference_session(network(seed).SerializeToString(), options)
        assert_runs_as(session, network(seed))


@either_way
def test_an_optimized_model_has_its_weights(tmp_path, save_memory):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(tmp_path / "optimized.onnx")
    onnxmap.inference_session(network().SerializeToString(), options, save_memory=save_memory)
    gc.collect()
    assert_runs_as(onnxruntime.InferenceSession(tmp_path / "optimized.onnx"), network())


def test_every_way_to_run_has_the_weights():
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2
    session = onnxmap.inference_session(network().SerializeToString(), options, save_memory=True)
    (expected,) = session.run(["y"], input_feed={"x": X})
    x = onnxruntime.OrtValue.ortvalue_from_numpy(X)
    results = [session.run_with_ort_values(None, {"x": x})[0].numpy()]

    binding = session.io_binding()
    binding.bind_cpu_input("x", X)
    binding.bind_output("y")
    session.run_with_iobinding(binding)
    results += binding.copy_outputs_to_cpu()

    done = queue.Queue()
    session.run_async(None, {"x": X}, lambda outputs, *_: done.put(outputs), None)
    results += done.get(timeout=30)

    feeds, fetches = (onnxruntime.capi._pybind_state.OrtValueVector() for _ in range(2))
    feeds.push_back(x._get_c_value())
    cpu = onnxruntime.OrtDevice.make("cpu", 0)._get_c_device()
    session.run_with_ortvaluevector(onnxruntime.RunOptions(), ["x"], feeds, ["y"], fetches, [cpu])
    results.append(onnxruntime.OrtValue(fetches[0]).numpy())
    np.testing.assert_array_equal(results, [expected] * 4)


@either_way
@pytest.mark.parametrize("ir_version", [3, 8])
def test_initializers_that_are_inputs_or_outputs(ir_version, save_memory):
    nodes = [product("x", "v", "a"), product("a", "w", "y")]
    v, w = (helper.make_tensor_value_info(x, TensorProto.FLOAT, [WIDTH, WIDTH]) for x in "vw")
    tensors = [weight(0, "v"), weight(1, "w")]
    graph = helper.make_graph(nodes, "main", [rows("x"), v, w], [rows("y"), w], tensors)
    imports = [helper.make_opsetid("", 8)]
    content = helper.make_model(graph, ir_version=ir_version, opset_imports=imports)
    ours = onnxmap.inference_session(content.SerializeToString(), save_memory=save_memory)
    plain = onnxruntime.InferenceSession(content.SerializeToString())
    for listed in "get_inputs", "get_overridable_initializers":
        assert [*map(str, getattr(ours, listed)())] == [*map(str, getattr(plain, listed)())]
    for got, expected in zip(ours.run(None, {"x": X}), plain.run(None, {"x": X}), strict=True):
        np.testing.assert_allclose(got, expected, atol=1e-5)


@either_way
@pytest.mark.parametrize("kind", ["FLOAT16", "BFLOAT16", "DOUBLE", "INT8", "INT64"])
@pytest.mark.parametrize("raw", [False, True])
def test_element_types(kind, raw, save_memory):
    kind = getattr(TensorProto, kind)
    values = np.resize([1, -2, 3], (256, WIDTH)).astype(helper.tensor_dtype_to_np_dtype(kind))
    tensor = helper.make_tensor("w", kind, values.shape, values, raw)
    nodes = [
        helper.make_node("Cast", ["w"], ["wide"], to=TensorProto.FLOAT),
        helper.make_node("Add", ["x", "wide"], ["y"]),
    ]
    output = helper.make_tensor_value_info("y", TensorProto.FLOAT, None)
    proto = finished(helper.make_graph(nodes, "main", [rows("x")], [output], [tensor]))
    session = onnxmap.inference_session(proto.SerializeToString(), save_memory=save_memory)
    np.testing.assert_array_equal(session.run(None, {"x": X[:1]})[0], X[:1] + np.float32(values))


def test_bad_input_gets_the_errors_of_open(tmp_path):
    path = save_split(network(), tmp_path / "model.onnx")
    with pytest.raises(onnxmap.Error) as raised:
        onnxmap.inference_session(path.read_bytes()[:-3])
    assert raised.value.code == "truncated"
    path.with_name("model.onnx_data").unlink()
    with pytest.raises(FileNotFoundError, match=r"model\.onnx_data"):
        onnxmap.inference_session(path)
    with pytest.raises(TypeError, match="parsed message"):
        onnxmap.inference_session(onnx.ModelProto())
