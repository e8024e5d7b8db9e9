"""`tensors --stats`, `--sort` and `check --finite`, against NumPy in float64."""

import hashlib
import json
import statistics

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.reference_statistics import (
    NOT_REAL,
    REAL_TYPES,
    every_pattern,
    numpy_statistics,
)

RANDOM = np.random.default_rng(0)


@pytest.fixture
def model_of(save, make_model):
    def write(**arrays):
        tensors = [numpy_helper.from_array(np.asarray(a), name) for name, a in arrays.items()]
        return save(make_model(initializer=tensors))

    return write


def stats_in(rows):
    return {row["name"]: row["stats"] for row in rows}


@pytest.mark.parametrize("data_type", REAL_TYPES, ids=TensorProto.DataType.Name)
def test_every_type_and_storage_form(command, save, make_model, make_external, data_type):
    array = every_pattern(data_type, 9001)
    finite = array[np.isfinite(array.astype("f4" if array.itemsize < 4 else array.dtype))]
    raw = numpy_helper.from_array(array, "raw")
    outside = make_external("outside", array.size, "data.bin", offset=1)
    outside.data_type = data_type
    save(b"." + raw.raw_data, "data.bin")
    typed = helper.make_tensor("typed", data_type, finite.shape, finite)
    path = save(make_model(initializer=[raw, outside, typed, numpy_helper.from_array(finite, "f")]))

    found = stats_in(command.json("tensors", path, "--stats"))
    assert found["raw"] == numpy_statistics(array)
    assert found["f"] == numpy_statistics(finite)
    assert found["typed"] == numpy_statistics(numpy_helper.to_array(typed))
    assert found["outside"] == found["raw"]
    assert stats_in(command.json("tensors", path, "--stats", "--by-ranges")) == found
    piped = command.json(
        "tensors", "-", "--stats", "--base-folder", path.parent, input=path.read_bytes()
    )
    assert stats_in(piped) == found


AWKWARD = {
    "empty": np.zeros((0, 3), "f4"),
    "scalar": np.float32(-2.5),
    "none_finite": np.float32([np.nan, np.inf, -np.inf] * 11),
    "zeros": np.float16([-0.0, 0.0] * 20),
    "nan_last": np.float32([1] * 4095 + [np.nan]),
    "far_from_zero": (1e6 + RANDOM.standard_normal(50_000)).astype("f4"),
    "largest_floats": np.float32([3e38, -3e38] * 5000),
    "subnormal_floats": np.float32([1e-45, 3e-45] * 50),
    "largest_doubles": np.float64([1.7e308] * 1500 + [-1.7e308] * 1000),
    "tiny_doubles": RANDOM.standard_normal(3000) * 1e-300,
    "wide_integers": np.int64([2**63 - 1, -(2**63), 5]),
}


def test_awkward_values(command, model_of):
    found = stats_in(command.json("tensors", model_of(**AWKWARD), "--stats"))
    assert found == {name: numpy_statistics(array) for name, array in AWKWARD.items()}


@pytest.mark.parametrize(
    "integers",
    [
        np.int64([2**53 + 1]),
        np.int64([2**63 - 1, -(2**63), 5]),
        np.int64([-(2**62) - 1, -(2**62) - 3]),
        np.uint64(2**64 - 1) - RANDOM.integers(0, 100, 30_000, np.uint64),
    ],
)
def test_wide_integers_are_not_rounded(command, model_of, integers):
    path, exact = model_of(i=integers), integers.tolist()
    found = stats_in(command.json("tensors", path, "--stats"))["i"]
    assert (found["min"], found["max"]) == (min(exact), max(exact))
    assert found["mean"] == pytest.approx(statistics.mean(exact), rel=1e-15)
    assert found["std"] == pytest.approx(statistics.pstdev(exact), rel=1e-12)
    assert command("tensors", path, "--stats").split()[-7:-5] == [str(min(exact)), str(max(exact))]


def test_wide_integers_sort_exactly(command, model_of):
    path = model_of(b=np.int64([2**63 - 2]), a=np.int64([2**63 - 3]), c=np.uint64([2**63 + 1]))
    for key, order in ("min", "abc"), ("max", "cba"):
        assert "".join(stats_in(command.json("tensors", path, "--sort", key))) == order


def test_a_tensor_of_many_chunks_gives_the_same_bits_from_a_pipe(command, model_of):
    array = np.linspace(-1, 9, 1_700_001, dtype="f4") ** 3
    array[[5, 1_600_000]] = np.nan, -np.inf
    path = model_of(w=array)
    (row,) = command.json("tensors", path, "--stats", "--hash")
    assert row["stats"] == numpy_statistics(array)
    assert row["sha256"] == hashlib.sha256(array.tobytes()).hexdigest()
    (piped,) = command.json("tensors", "-", "--stats", "--hash", input=path.read_bytes())
    assert (piped["stats"], piped["sha256"]) == (row["stats"], row["sha256"])


def test_other_types_give_null(command, save, make_model):
    tensors = [
        helper.make_tensor("words", TensorProto.STRING, [1], [b"a"]),
        numpy_helper.from_array(np.complex64([1j]), "complex"),
        TensorProto(name="new", data_type=99, raw_data=b"a"),
    ]
    rows = command.json("tensors", save(make_model(initializer=tensors)), "--stats")
    assert stats_in(rows) == {"words": None, "complex": None, "new": None}


def test_the_table(command, model_of):
    path = model_of(w=np.float32([0, 1, 2.5, np.nan]), ids=np.int64([100_000, 100_002]))
    assert [line.split() for line in command("tensors", path, "--stats").splitlines()] == [
        ["NAME", "TYPE", "SHAPE", "BYTES", "MIN", "MAX", "MEAN", "STD", "ZEROS", "NAN", "INF"],
        ["w", "FLOAT", "[4]", "16", "0", "2.5", "1.167", "1.027", "1", "1", "0"],
        ["ids", "INT64", "[2]", "16", "100000", "100002", "100001", "1", "0", "0", "0"],
    ]


@pytest.mark.parametrize(
    ("key", "order"),
    {
        "size": "bcad",
        "name": "abcd",
        "min": "cbad",
        "max": "bacd",
        "mean": "abcd",
        "std": "bcad",
        "zeros": "bcda",
        "nan": "dcab",
        "inf": "cdab",
    }.items(),
)
def test_sorting(command, model_of, key, order):
    path = model_of(
        c=np.float32([-3, 0, np.inf]),
        d=np.float32([np.nan]),
        a=np.float32([4, 5]),
        b=np.float32([0, 0, 0, 9]),
    )
    rows = command.json("tensors", path, "--sort", key)
    assert "".join(row["name"] for row in rows) == order
    assert ("stats" in rows[0]) == (key not in ("size", "name"))


@pytest.mark.parametrize("piped", [False, True])
def test_a_tensor_that_cannot_be_read_spares_the_rest(
    command, save, make_model, make_external, piped
):
    short = TensorProto(name="short", data_type=TensorProto.FLOAT, dims=[2], raw_data=b"abcd")
    sound = numpy_helper.from_array(np.int8([1, 3]), "sound")
    path = save(make_model(initializer=[make_external("lost", 4, "none.bin"), short, sound]))
    line = ("tensors", "-" if piped else path, "--stats", "--json", "--base-folder", path.parent)
    done = command.run(*line, input=path.read_bytes())
    lost, short, sound = json.loads(done.stdout)
    assert done.returncode == 1
    assert (lost["stats"], short["stats"], sound["stats"]["mean"]) == (None, None, 2)
    assert "none.bin" in lost["error"]
    assert "error" not in sound
    first, second = done.stderr.decode().splitlines()
    assert "'lost'" in first
    assert "'short'" in second


def test_the_type_may_follow_the_data(command, save):
    parts = TensorProto(raw_data=b"\1\2"), TensorProto(dims=[2], data_type=TensorProto.UINT8)
    content = b"".join(part.SerializeToString() for part in parts)
    line = ("--stats", "--type", "TensorProto")
    assert command.json("tensors", save(content), *line)[0]["stats"]["mean"] == 1.5
    assert command.json("tensors", "-", *line, input=content)[0]["stats"]["mean"] == 1.5


def test_finite_names_each_tensor(command, save, make_model, make_external):
    constant = numpy_helper.from_array(np.float16([np.inf, 1, -np.inf]))
    lost = make_external("lost", 1, "none.bin")
    lost.data_type = TensorProto.FLOAT
    arrays = {"sound": np.ones(9), "both": [np.nan, np.inf], "complex": [complex(1, np.nan)]}
    tensors = [numpy_helper.from_array(np.array(a), name) for name, a in arrays.items()]
    node = helper.make_node("Constant", [], ["mask"], value=constant)
    path = save(make_model([node], initializer=tensors))
    assert command.json("check", path)["errors"] == 0

    def findings():
        done = command.run("check", path, "--finite", "--json")
        assert done.returncode == 1
        return [(f["code"], f["path"], f["message"]) for f in json.loads(done.stdout)["findings"]]

    wanted = [
        ("not_finite", "graph.node[0].attribute[0].t", "tensor 'mask' holds 2 infinities"),
        ("not_finite", "graph.initializer[1]", "tensor 'both' holds 1 NaN and 1 infinity"),
        ("not_finite", "graph.initializer[2]", "tensor 'complex' holds 1 NaN"),
    ]
    assert findings() == wanted
    save(make_model([node], initializer=[*tensors, lost]))
    *_, first, second, third, last = findings()
    assert [first, second, third] == wanted
    assert last[:2] == ("values_not_checked", "graph.initializer[3]")


def test_finite_passes_a_sound_model(command, model_of):
    path = model_of(w=np.float32([3e38] * 99))
    assert command.json("check", path, "--finite")["errors"] == 0
    assert "needs the data files" in command.error(
        "check", path, "--finite", "--no-data-files", code=2
    )


def files_in(folder):
    """Nothing in a `.pb` file says what it holds, so only those that a MANIFEST.tsv names count."""
    yield from ((path, "ModelProto") for path in sorted(folder.rglob("*.onnx")))
    for manifest in folder.glob("MANIFEST.tsv"):
        for path, kind, *_ in (line.split("\t") for line in manifest.read_text().splitlines()):
            if kind.endswith("Proto"):
                yield folder / path, kind


def test_a_corpus(command, corpus_folder):
    compared = 0
    for path, kind in files_in(corpus_folder):
        if not path.is_file():
            continue
        root = getattr(onnx, kind).FromString(path.read_bytes())
        for row in command.json("tensors", path, "--stats", "--type", kind):
            tensor = eval(f"root.{row['path']}".rstrip("."), {"root": root})
            if tensor.data_type in NOT_REAL:
                assert row["stats"] is None
                continue
            array = numpy_helper.to_array(tensor, str(path.parent))
            assert row["stats"] == numpy_statistics(array), (path, row)
            compared += 1
    assert compared
    print(compared, "tensors")


def test_many_tensors_give_what_each_gives_alone(command, save, make_model):
    """They are enough to be shared among threads in batches, which hashing turns off."""
    random = np.random.default_rng(5)
    arrays = [random.standard_normal(300_000 + 1000 * i, np.float32) + i for i in range(70)]
    tensors = [numpy_helper.from_array(array, f"w{i}") for i, array in enumerate(arrays)]
    tensors.insert(30, helper.make_tensor("words", TensorProto.STRING, [1], [b"a"]))
    path = save(make_model(initializer=tensors))
    batched = [row["stats"] for row in command.json("tensors", path, "--stats")]
    assert batched == [row["stats"] for row in command.json("tensors", path, "--stats", "--hash")]
    assert batched.pop(30) is None
    means = [array.mean(dtype=np.float64) for array in arrays]
    assert [stats["mean"] for stats in batched] == pytest.approx(means, rel=1e-9)
