"""`extract`, held to the safetensors and numpy packages."""

import json
import struct

import numpy as np
import onnx
import onnxruntime
import pytest
import safetensors
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper

NUMPY_TYPES = ["f4", "f8", "f2", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?", "c8"]


def typed(array, name):
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    return helper.make_tensor(name, kind, array.shape, array.flatten())


def same(found, wanted):
    return (found.dtype, found.shape, found.tolist()) == (
        wanted.dtype,
        wanted.shape,
        wanted.tolist(),
    )


@pytest.mark.parametrize("storage", ["raw", "typed", "external"])
def test_safetensors(command, make_model, tmp_path, storage):
    arrays = {kind: np.arange(15).reshape(3, 5).astype(kind) for kind in NUMPY_TYPES}
    arrays |= {'"é\n/../': np.array(2.5, "f4"), "empty": np.zeros((0, 3), "f4")}
    make = typed if storage == "typed" else numpy_helper.from_array
    model = make_model(initializer=[make(array, name) for name, array in arrays.items()])
    path, out = tmp_path / "model.onnx", tmp_path / "out.safetensors"
    onnx.save(model, path, save_as_external_data=storage == "external", size_threshold=40)
    command("extract", path, out)

    found = safetensors.numpy.load_file(out)
    assert found.keys() == arrays.keys()
    assert all(same(found[name], array) for name, array in arrays.items())
    content = out.read_bytes()
    start = 8 + struct.unpack_from("<Q", content)[0]
    for name, entry in json.loads(content[8:start]).items():
        assert (start + entry["data_offsets"][0]) % arrays[name].itemsize == 0


def test_types_that_numpy_lacks(command, save, make_model, tmp_path):
    kinds = {
        "BF16": (16, 8),
        "F8_E4M3": (17, 4),
        "F8_E4M3FNUZ": (18, 4),
        "F8_E5M2": (19, 4),
        "F8_E5M2FNUZ": (20, 4),
        "F4": (23, 2),
        "F8_E8M0": (24, 4),
        "F6_E2M3": (27, 3),
        "F6_E3M2": (28, 3),
    }
    tensors = [
        TensorProto(name=name, data_type=kind, dims=[4], raw_data=bytes(range(size)))
        for name, (kind, size) in kinds.items()
    ]
    out = tmp_path / "out.safetensors"
    command("extract", save(make_model(initializer=tensors)), out)
    assert dict(safetensors.deserialize(out.read_bytes())) == {
        t.name: {"dtype": t.name, "shape": [4], "data": t.raw_data} for t in tensors
    }


@pytest.mark.parametrize(
    ("kind", "shape"),
    [*((kind, (2, 3)) for kind in [*NUMPY_TYPES, "c16"]), ("f4", ()), ("f4", (4,)), ("f4", (0, 2))],
)
def test_npy_and_bin(command, save, tmp_path, kind, shape):
    array = np.arange(np.prod(shape, dtype=int)).reshape(shape).astype(kind)
    path = save(typed(array, ""), "input.pb")
    for name in ("out.npy", "out.bin"):
        command("extract", path, tmp_path / name, "--type", "TensorProto")
    assert same(np.load(tmp_path / "out.npy"), array)
    assert ((tmp_path / "out.npy").stat().st_size - array.nbytes) % 64 == 0
    assert (tmp_path / "out.bin").read_bytes() == array.tobytes()


def test_tensors_go_by_the_names_and_values_that_the_graph_sees(command, save, nested_model):
    fill = helper.make_node("ConstantOfShape", ["k"], ["f"], value=typed(np.int32([9]), ""))
    nested_model.graph.node.append(fill)
    for begin, values in [(1, [2, 3]), (0, [1])]:
        segment = {"begin": begin, "end": begin + len(values)}
        nested_model.graph.initializer.add(
            name="joined", data_type=7, dims=[3], segment=segment, int64_data=values
        )
    path = save(nested_model)
    out = path.with_name("out.safetensors")
    command("extract", path, out)
    assert {name: a.tolist() for name, a in safetensors.numpy.load_file(out).items()} == {
        "k": [7, 8],
        "graph.node[2].attribute[0].t": [9],
        "w": [[1] * 3] * 2,
        "joined": [1, 2, 3],
        "s": [0, 0, 5, 0],
        "rate": np.float32(0.1),
    }
    command("extract", path, out, "--match", "[kw]")
    assert safetensors.numpy.load_file(out).keys() == {"k", "w"}


def test_a_repeated_name_means_what_onnx_runtime_takes_it_for(command, save, tmp_path):
    def number(name, value):
        return numpy_helper.from_array(np.float32([value]), name)

    def result(name):
        return [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1])]

    def branch(value, *tensors):
        nodes = [helper.make_node("Constant", [], ["k"], value=number("", value))]
        return helper.make_graph(nodes, "branch", [], result("k"), tensors)

    nodes = [
        helper.make_node(
            "If", ["c"], ["i"], else_branch=branch(4, number("w", 3)), then_branch=branch(5)
        ),
        helper.make_node("Identity", ["w"], ["y"]),
    ]
    tensors = [number("w", 1), number("w", 2), numpy_helper.from_array(np.array(True), "c")]
    graph = helper.make_graph(nodes, "main", [], result("y") + result("i"), tensors)
    path = save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]))
    (w,) = onnxruntime.InferenceSession(path).run(["y"], {})

    out = tmp_path / "out.safetensors"
    command("extract", path, out)
    found = {name: array.item() for name, array in safetensors.numpy.load_file(out).items()}
    assert found == {
        "w": w.item(),
        "k": 4,
        "c": True,
        "graph.initializer[0]": 1,
        "graph.node[0].attribute[0].g.initializer[0]": 3,
        "graph.node[0].attribute[1].g.node[0].attribute[0].t": 5,
    }
    for match, value in {**found, "graph.initializer[1]": w.item()}.items():
        command("extract", path, tmp_path / "one.npy", "--match", match)
        assert np.load(tmp_path / "one.npy").item() == value
    for file in (path, "-"):
        rows = command.json(
            "tensors", file, "--match", "graph.initializer[0]", input=path.read_bytes()
        )
        assert [row["path"] for row in rows] == ["graph.initializer[0]"]


def test_chunks_are_joined_within_their_own_graph(command, save, make_model, tmp_path):
    def chunks(*values):
        return [
            TensorProto(
                name="w",
                data_type=7,
                dims=[2],
                segment={"begin": i, "end": i + 1},
                int64_data=[value],
            )
            for i, value in enumerate(values)
        ]

    body = helper.make_graph([], "body", [], [], chunks(3, 4))
    model = make_model([helper.make_node("Loop", [], [], body=body)], initializer=chunks(1, 2))
    out = tmp_path / "out.safetensors"
    command("extract", save(model), out)
    assert {name: a.tolist() for name, a in safetensors.numpy.load_file(out).items()} == {
        "w": [1, 2],
        "graph.node[0].attribute[0].g.initializer[0]": [3, 4],
    }


def test_chunks_that_share_a_byte(command, save, make_model, tmp_path):
    chunks = [
        TensorProto(name="w", data_type=21, dims=[3], segment={"begin": b, "end": e}, raw_data=raw)
        for b, e, raw in [(0, 1, b"\x01"), (1, 3, b"\x32")]
    ]
    command("extract", save(make_model(initializer=chunks)), tmp_path / "w.bin")
    assert (tmp_path / "w.bin").read_bytes() == b"\x21\x03"


@pytest.mark.parametrize(
    ("name", "kind", "suffix", "cause"),
    [
        ("w", TensorProto.STRING, "bin", "STRING"),
        ("w", TensorProto.INT4, "npy", "no INT4"),
        ("w", TensorProto.FLOAT4E2M1, "safetensors", "whole bytes"),
        ("w", TensorProto.BFLOAT16, "npy", "no BFLOAT16"),
        ("__metadata__", TensorProto.UINT8, "safetensors", "reserves"),
        ("invalid", TensorProto.UINT8, "safetensors", "UTF-8"),
    ],
)
def test_what_a_format_cannot_hold(command, save, make_model, name, kind, suffix, cause):
    bad = TensorProto(name=name, data_type=kind, dims=[1], raw_data=b"\x01")
    model = make_model(initializer=[typed(np.uint8([7]), "good"), bad])
    path = save(model.SerializeToString().replace(b"invalid", b"inv\xfflid"))
    out = path.with_suffix("." + suffix)
    assert cause in command.error("extract", path, out)
    assert not out.exists()
    assert cause in command.error("extract", path, out, "--skip-unsupported", code=0)
    assert out.read_bytes().endswith(b"\x07")


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("out.txt", 2, ".safetensors, .npy or .bin"),
        ("out.npy", 1, "holds one tensor"),
        ("out.npy --match absent", 1, "no tensor"),
        ("out.npy --match short", 1, "short"),
        ("data.bin --match w", 1, "keeps data"),
        ("model.bin --match w", 1, "the source"),
    ],
)
def test_refusals(command, save, make_model, make_external, tmp_path, line, code, cause):
    short = TensorProto(name="short", data_type=7, dims=[3], int64_data=[1000, 2000])
    save(b"1234", "data.bin")
    save(make_model(initializer=[make_external("w", 2, "data.bin"), short]), "model.bin")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in command.error("extract", "model.bin", *line.split(), code=code, cwd=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_limit_on_a_dense_form_can_be_set(command, save, nested_model, tmp_path):
    out = tmp_path / "s.npy"
    extract = ("extract", save(nested_model), out, "--match", "s", "--max-dense-bytes")
    assert "takes more than 15 bytes" in command.error(*extract, 15)
    assert not out.exists()
    command(*extract, 16)
    assert np.load(out).tolist() == [0, 0, 5, 0]


def test_that_limit_bounds_the_whole_call(command, save, nested_model, tmp_path):
    sparse = nested_model.graph.sparse_initializer
    sparse.append(sparse[0])
    sparse[1].values.name = "s2"
    extract = ("extract", save(nested_model), tmp_path / "s.safetensors", "--max-dense-bytes")
    assert "together" in command.error(*extract, 31)
    command(*extract, 32)

    for each in sparse:
        each.dims[0] = 1 << 30
    path = save(nested_model)
    assert "together" in command.error("diff", path, path, "--weights-only", code=2)
