"""What `--weights` makes of a checkpoint's types, shards and sizes."""

import json

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from safetensors.numpy import load_file, save_file

FLOATS = [np.float16, ml_dtypes.bfloat16, np.float32, np.float64]


@pytest.fixture
def linear(save, make_model):
    """A model that stores `fc.weight` transposed, as PyTorch's older exporter does."""

    def make(weight):
        node = helper.make_node("MatMul", ["x", "onnx::MatMul_1"], ["y"], "/fc/MatMul")
        stored = numpy_helper.from_array(np.ascontiguousarray(weight.T), "onnx::MatMul_1")
        return save(make_model([node], initializer=[stored]))

    return make


@pytest.fixture
def swap(command, tmp_path):
    """Gives the first initializer afterwards."""

    def run(model, weights, **options):
        if isinstance(weights, dict):
            save_file(weights, tmp_path / "new.safetensors")
            weights = tmp_path / "new.safetensors"
        arguments = ("repack", model, tmp_path / "out.onnx", "--weights", weights)
        if options.get("fails"):
            return command.error(*arguments)
        command(*arguments)
        return numpy_helper.to_array(onnx.load(tmp_path / "out.onnx").graph.initializer[0])

    return run


@pytest.mark.parametrize("stored", FLOATS)
@pytest.mark.parametrize("given", FLOATS)
def test_casts_round_as_numpy_does(linear, swap, given, stored):
    with np.errstate(all="ignore"):
        halves = np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32)
        between = (halves[:-1] + halves[1:]) / 2
        numbers = [
            halves,
            between,
            np.nextafter(between, 0),
            np.nextafter(between, 1e9),
            halves / 7,
        ]
        numbers = np.concatenate(numbers)
        new = numbers[~(np.isfinite(numbers) & (abs(numbers) > 65000))].astype(given).reshape(1, -1)
        found = swap(linear(np.zeros(new.shape, stored)), {"fc.weight": new}).T
        wanted = new.astype(np.float32).astype(stored)
        assert found.dtype == stored
        np.testing.assert_array_equal(found.astype(np.float64), wanted.astype(np.float64))


def test_a_double_is_rounded_once(linear, swap):
    new = np.array([[1 + 2**-11 + 2**-40, -1 - 3 * 2**-11 + 2**-40]])
    found = swap(linear(np.zeros((1, 2), np.float16)), {"fc.weight": new})
    np.testing.assert_array_equal(found.T, new.astype(np.float16))


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        (np.float32(65520), np.float16),
        (ml_dtypes.bfloat16(-1e9), np.float16),
        (np.finfo(np.float32).max, ml_dtypes.bfloat16),
        (np.float64(1e39), np.float32),
    ],
)
def test_a_value_that_would_overflow_is_refused(linear, swap, tmp_path, value, stored):
    message = swap(
        linear(np.zeros((1, 1), stored)), {"fc.weight": np.full((1, 1), value)}, fails=True
    )
    assert "'fc.weight': it has a value that would overflow" in message
    assert not (tmp_path / "out.onnx").exists()


def test_a_matrix_of_many_pieces(linear, swap, command, tmp_path):
    new = np.random.default_rng(0).standard_normal((1100, 1030), np.float32)
    np.testing.assert_array_equal(swap(linear(new * 0), {"fc.weight": new}), new.T)
    assert command.json("diff", tmp_path / "out.onnx", tmp_path / "new.safetensors") == []
    new[-1, 0] += 2
    save_file({"fc.weight": new}, tmp_path / "new.safetensors")
    done = command.run("diff", tmp_path / "out.onnx", tmp_path / "new.safetensors", "--json")
    (row,) = json.loads(done.stdout)
    assert (row["name"], row["differing"]) == ("fc.weight", 1)
    assert row["relative_error"] == pytest.approx(2 / np.linalg.norm(new), 1e-3)


def test_a_matrix_in_the_stored_orientation_is_refused(linear, swap):
    message = swap(linear(np.ones((2, 3), "f")), {"fc.weight": np.ones((3, 2), "f")}, fails=True)
    assert "'fc.weight' is FLOAT[3, 2] here, but FLOAT[2, 3] in the model" in message


@pytest.mark.parametrize("kind", [ml_dtypes.int4, ml_dtypes.uint4, ml_dtypes.int2, ml_dtypes.uint2])
def test_small_integers_go_as_packed_bytes(command, save, make_model, swap, tmp_path, kind):
    old, new = (np.array([row] * 3).astype(kind) for row in ([0, 1, 1], [1, 0, 1]))
    node = helper.make_node("DequantizeLinear", ["w", "s"], ["y"])
    weights = [numpy_helper.from_array(old, "w"), numpy_helper.from_array(np.float32(2), "s")]
    path = save(make_model([node], initializer=weights))
    command("extract", path, tmp_path / "own.safetensors")
    packed = np.frombuffer(weights[0].raw_data, np.uint8)
    np.testing.assert_array_equal(load_file(tmp_path / "own.safetensors")["w"], packed, strict=True)
    assert command.json("diff", path, tmp_path / "own.safetensors") == []

    packed = np.frombuffer(numpy_helper.from_array(new).raw_data, np.uint8)
    np.testing.assert_array_equal(swap(path, {"w": packed}), new, strict=True)
    assert "'w' is UINT8[" in swap(path, {"w": packed[1:]}, fails=True)
    assert "quantized (1): 'w'" in swap(
        path, {"w": new.astype("f"), "s": np.array(1, "f")}, fails=True
    )
    assert command.json("info", path)["parameters"] == 9


@pytest.mark.parametrize(
    ("places", "complaint"),
    [
        ({"fc.weight": "absent.safetensors"}, "shard 'absent.safetensors': "),
        ({"fc.weight": "../outside.safetensors"}, "outside"),
        ({"fc.weight": "index.json"}, "this is no safetensors file"),
        ({"fc.weight": "shard", "fc.bias": "shard"}, "lacks what the index places here: 'fc.bias'"),
        ({"fc.bias": "shard"}, "does not place 'fc.weight' here"),
        ({"fc.weight": ["shard"]}, "the index is damaged"),
        ({}, "the index is damaged"),
    ],
)
def test_an_index_must_fit_its_shards(linear, swap, tmp_path, places, complaint):
    weights = {"fc.weight": np.ones((2, 3), np.float32)}
    index = tmp_path / "published/index.json"
    index.parent.mkdir()
    for path in (index.with_name("shard"), tmp_path / "outside.safetensors"):
        save_file(weights, path)
    index.write_text(json.dumps({"weight_map": places}))
    assert complaint in swap(linear(weights["fc.weight"]), index, fails=True)


def test_shards_may_be_links_into_a_hub_cache_and_are_not_overwritten(
    linear, swap, command, tmp_path
):
    new = np.arange(6, dtype=np.float32).reshape(2, 3)
    snapshot, blobs = tmp_path / "hub/snapshots/main", tmp_path / "hub/blobs"
    snapshot.mkdir(parents=True)
    blobs.mkdir()
    save_file({"fc.weight": new}, blobs / "1")
    (blobs / "2").write_text(json.dumps({"weight_map": {"fc.weight": "one.safetensors"}}))
    (snapshot / "one.safetensors").symlink_to("../../blobs/1")
    (snapshot / "model.safetensors.index.json").symlink_to("../../blobs/2")
    model = linear(new * 0)
    np.testing.assert_array_equal(swap(model, snapshot), new.T)
    assert "new weights are read" in command.error(
        "repack", model, blobs / "1", "--weights", snapshot
    )
