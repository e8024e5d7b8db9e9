"""`diff` with tolerances, `--weights-only` and safetensors files, against NumPy."""

import json

import numpy as np
import pytest
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper

RANDOM = np.random.default_rng(0)


@pytest.fixture
def diff(command, save, make_model):
    """Of two dicts of arrays, as models."""

    def run(before, after, *options):
        paths = [
            save(make_model(initializer=tensors_of(side)), name)
            for name, side in (("a", before), ("b", after))
        ]
        done = command.run("diff", *paths, *options)
        found = json.loads(done.stdout) if "--json" in options else done.stdout.decode()
        assert (done.returncode, done.stderr) == (1 if found else 0, b"")
        return found

    return run


def tensors_of(arrays):
    return [numpy_helper.from_array(np.asarray(array), name) for name, array in arrays.items()]


def drift(before, after):
    x, y = (np.asarray(side, float) for side in (before, after))
    scale = np.abs(x[np.isfinite(x)]).max()
    x, y = (side[np.isfinite(x) & np.isfinite(y)] / scale for side in (x, y))
    norm = np.linalg.norm
    return pytest.approx((norm(y - x) / norm(x), x @ y / norm(x) / norm(y)), rel=1e-9)


def reported(row):
    return row["relative_error"], row["cosine_similarity"]


@pytest.mark.parametrize("bounds", [{"atol": 1e-4}, {"rtol": 0.3}, {"atol": 0.1, "rtol": 1e-4}])
@pytest.mark.parametrize("kind", ["f8", "c16"])
def test_tolerances_are_numpys(diff, bounds, kind):
    special = [0.0, -0.0, np.nan, np.inf, -np.inf, 1.0, 1.4]
    before = np.r_[RANDOM.standard_normal(4000), np.repeat(special, len(special))]
    noise = RANDOM.standard_normal(4000) * 10 ** RANDOM.uniform(-6, 0, 4000)
    after = np.r_[before[:4000] + noise, np.tile(special, len(special))]
    if kind == "c16":
        before, after = (side[:4000] * (3 + 4j) for side in (before, after))
    close = np.isclose(before, after, equal_nan=True, **{"atol": 0, "rtol": 0} | bounds)
    options = [f"--{name}={bound}" for name, bound in bounds.items()]
    (row,) = diff({"w": before}, {"w": after}, "--json", *options)
    assert row["differing"] == np.count_nonzero(~close)
    assert diff({"w": before[close]}, {"w": after[close]}, *options) == ""


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_relative_error_and_cosine(diff, scale):
    before = RANDOM.standard_normal(40_000) * np.linspace(1e-3, 1, 40_000) * scale
    after = before + RANDOM.standard_normal(40_000) * scale / 5
    before[[7, 9]] = after[[7, 9]] = np.nan, np.inf
    (row,) = diff({"w": before}, {"w": after}, "--json")
    assert reported(row) == drift(before, after)


@pytest.mark.parametrize("odd", [np.inf, -np.inf, np.nan])
@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("kind", ["f2", "f8"])
def test_what_one_side_alone_has_lost_is_infinitely_far(diff, odd, count, kind):
    sound = np.float32([1, 2, 3, 4])
    broken = np.r_[[odd] * count, sound[count:]].astype(kind)
    rows = diff({"a": sound, "b": broken}, {"a": broken, "b": sound}, "--json", "--weights-only")
    assert [reported(row) for row in rows] == [("Infinity", None)] * 2


def test_figures_whose_squares_no_double_holds(diff):
    before = {"gap": [1.0, 1e-200], "grown": [1e-200, 0.0], "flipped": [1.5e308]}
    after = {"gap": [1.0, 3e-200], "grown": [3.0, 4.0], "flipped": [-1.5e308]}
    wanted = [(2e-200, 1), (5e200, 0.6), (2, -1)]
    found = [reported(row) for row in diff(before, after, "--json")]
    assert found == [pytest.approx(each, rel=1e-12, abs=0) for each in wanted]


def test_the_gap_between_integers_keeps_its_digits(diff):
    assert "by at most 12345641;" in diff({"w": [0]}, {"w": [12345641]})


def test_the_exit_codes_are_those_of_diff(command, save, make_model):
    a, b = (save(make_model(initializer=tensors_of({"w": [n]})), str(n)) for n in (1, 2))
    others = [a, b, a.with_name("absent"), save(b.read_bytes()[:-3], "cut"), a.parent]
    assert [command.run("diff", a, each).returncode for each in others] == [0, 1, 2, 2, 2]
    with open("/dev/full", "wb") as full:
        assert command.run("diff", a, b, stdout=full).returncode == 2


def test_equal_chunks_before_the_first_difference_count_too(diff):
    before = RANDOM.standard_normal(300_000)
    after = np.r_[before[:-1], 500]
    (row,) = diff({"w": before}, {"w": after}, "--json")
    assert (row["differing"], reported(row)) == (1, drift(before, after))


def test_zeros_have_no_direction(diff):
    rows = diff({"a": [0.0], "b": [2.0]}, {"a": [1.0], "b": [0.0]}, "--json")
    assert [reported(row) for row in rows] == [("Infinity", None), (1, None)]


def test_the_lines_say_how_far_each_tensor_is_off(diff):
    before = {"near": [3.0, 4.0], "far": [1.0, 0.0], "broken": [1.0, 2.0]}
    after = {"near": [3.0, 4.5], "far": [0.0, 1.0], "broken": [1.0, np.nan]}
    lines = diff(before, after).splitlines()
    assert [line.split(";")[0] for line in lines[:3]] == [
        "~ graph.initializer['near']: DOUBLE[2], 1 of 2 elements differ, by at most 0.5",
        "~ graph.initializer['far']: DOUBLE[2], 2 of 2 elements differ, by at most 1",
        "~ graph.initializer['broken']: DOUBLE[2], 1 of 2 elements differ, 1 NaN on one side alone",
    ]
    assert lines[0].endswith("by at most 0.5; relative error 0.1, cosine 0.998460353")
    assert lines[4] == "Values differ in 3 tensors. The worst first:"
    assert [line.split()[-1] for line in lines[5:]] == ["NAME", "broken", "far", "near"]


def test_weights_only_goes_by_name_shape_and_value(command, save, make_model):
    ramp = np.arange(6, dtype="f4")
    (moved,) = tensors_of({"moved": ramp})
    words = [helper.make_tensor("words", TensorProto.STRING, [1], [w]) for w in (b"a", b"b")]
    before = make_model(
        [helper.make_node("Constant", [], ["moved"], value=moved)],
        initializer=[*tensors_of({"cast": ramp, "bent": ramp, "old": ramp}), words[0]],
    )
    after = make_model(
        [helper.make_node("Neg", ["x"], ["y"])],
        initializer=[
            *tensors_of({"new": ramp, "bent": ramp.reshape(2, 3), "cast": ramp.astype("f2")}),
            moved,
            words[1],
        ],
    )
    done = command.run("diff", save(before, "a"), save(after, "b"), "--weights-only")
    assert done.stdout.decode().splitlines() == [
        "~ weights['bent']: FLOAT[6] => FLOAT[2, 3]",
        "~ weights['words'].string_data: ['a'] => ['b']",
        "- weights['old']: FLOAT[6]",
        "+ weights['new']: FLOAT[6]",
    ]


def test_either_side_may_be_a_safetensors_file(command, save, nested_model):
    arrays = {
        "k": np.int64([7, 8]),
        "w": np.ones((2, 3), "f4"),
        "s": np.float32([0, 0, 5, 0]),
        "rate": np.array(0.1, "f4"),
    }
    model, same = save(nested_model), save(safetensors.numpy.save(arrays), "same")
    other = save(safetensors.numpy.save(arrays | {"s": np.float32([0, 1, 5, 0])}), "other")
    assert command("diff", model, same) == command("diff", same, model) == ""
    for pair in (model, other), (same, other):
        done = command.run("diff", *pair, "--json")
        (row,) = json.loads(done.stdout)
        assert (done.returncode, row["name"], row["relative_error"]) == (1, "s", 0.2)
    assert command("diff", other, model, "--atol", 1) == ""


def test_two_tensor_files_need_not_share_a_name(command, save):
    want, got = (save(tensor, tensor.name) for tensor in tensors_of({"a": [1.0], "b": [1.5]}))
    line = ("diff", want, got, "--type", "TensorProto", "--weights-only")
    assert command(*line, "--atol", 0.5) == ""
    assert command.run(*line, "--atol", 0.4).returncode == 1


def test_a_tensor_that_cannot_be_read_spares_the_rest(command, save, make_model, make_external):
    lost = make_external("lost", 4, "none.bin")
    a, b = (save(make_model(initializer=[lost, *tensors_of({"w": [n]})]), str(n)) for n in (1, 2))
    done = command.run("diff", a, b, "--weights-only")
    assert (done.returncode, b"'lost'" in done.stderr) == (2, True)
    assert b"weights['w']" in done.stdout
    assert "'lost'" in command.error("diff", a, a, "--atol", 0, code=2)


@pytest.mark.parametrize("bound", ["-1", "nan", "inf", "1e999", "1x", ""])
def test_a_bad_tolerance_is_wrong_usage(command, save, make_model, bound):
    path = save(make_model())
    assert "--rtol" in command.error("diff", path, path, "--rtol", bound, code=2)
