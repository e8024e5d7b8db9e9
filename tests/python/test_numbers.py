"""Statistics and safetensors files from Python, against NumPy and the safetensors package."""

import dataclasses
import pickle

import numpy as np
import pytest
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper
from support.reference_statistics import every_pattern, numpy_statistics

import onnxmap

RANDOM = np.random.default_rng(0)
ARRAYS = {
    "normal": RANDOM.standard_normal(300_000).astype("f4"),
    "rising": np.linspace(1e-9, 1, 300_000, dtype="f4") ** 4,
    "near_one": (1 + RANDOM.standard_normal(5000) / 1e4).astype("f4"),
    "halves": every_pattern(TensorProto.FLOAT16, 5000),
    "tiny_and_huge": np.float64([-1e-300, 1e300, 0]),
    "constant": np.full(9, 0.1),
    "flags": np.array([True, False, True]),
    "bytes": every_pattern(TensorProto.INT8, 5000),
}


@pytest.fixture
def weights(opened, make_model):
    tensors = [numpy_helper.from_array(array, name) for name, array in ARRAYS.items()]
    return opened(make_model(initializer=tensors)).weights


@pytest.mark.parametrize("histogram", [False, True])
def test_statistics_do_not_depend_on_threads(weights, histogram):
    found = onnxmap.statistics(weights, histogram=histogram, threads=1)
    assert onnxmap.statistics(weights, histogram=histogram, threads=5) == found
    for name, array in ARRAYS.items():
        numbers = dataclasses.asdict(found[name])
        assert (numbers.pop("histogram") is not None) == histogram
        assert numbers == numpy_statistics(array), name


def test_histograms(weights):
    for name, found in onnxmap.statistics(weights, histogram=True).items():
        bins, array = found.histogram, ARRAYS[name]
        edges = bins.start + bins.width * np.arange(len(bins.counts) + 1)
        finite = array[np.isfinite(array)].astype(float)
        assert bins.counts == tuple(np.diff(np.searchsorted(np.sort(finite), edges))), name
        assert sum(bins.counts) == finite.size
        assert bins.counts[0] and bins.counts[-1]
        assert 32 < len(bins.counts) <= 64 or name in ("constant", "flags")


@pytest.mark.parametrize("sign", [1, -1])
def test_wide_integers_are_exact_and_fall_in_their_own_bins(opened, make_model, sign):
    integers = [sign * (2**60 + step) for step in range(-700, 700)]
    model = opened(make_model(initializer=[numpy_helper.from_array(np.int64(integers), "i")]))
    found = onnxmap.statistics(model.weights, histogram=True)["i"]
    assert (found.min, found.max) == (min(integers), max(integers))
    start, width = int(found.histogram.start), int(found.histogram.width)
    counts = np.bincount([(each - start) // width for each in integers])
    assert found.histogram.counts == tuple(counts)


def test_a_histogram_that_starts_at_the_lowest_double(opened, make_model):
    lowest = np.finfo(np.float64).min
    mask = opened(make_model(initializer=[numpy_helper.from_array(np.array([lowest, 0]), "m")]))
    assert onnxmap.statistics(mask.weights, histogram=True)["m"].histogram.start == lowest


def test_what_has_no_statistics_or_cannot_be_read(opened, make_model, make_external):
    tensors = [
        helper.make_tensor("words", TensorProto.STRING, [1], [b"a"]),
        make_external("lost", 4, "none.bin"),
        numpy_helper.from_array(np.float32([np.nan]), "nan"),
    ]
    model = opened(make_model(initializer=tensors))
    with pytest.raises(onnxmap.Error, match=r"'lost'.*none\.bin"):
        onnxmap.statistics(model.weights)
    skipped = []
    found = onnxmap.statistics(model.weights, on_skip=skipped.append)
    assert found == {"words": None, "nan": onnxmap.Statistics(*[None] * 4, 0, 1, 0, None)}
    assert [error.code for error in skipped] == ["not_found"]
    with pytest.raises(TypeError, match="mapping"):
        onnxmap.statistics(model.graph)
    assert onnxmap.check(model, finite=True)[-1].message == "tensor 'nan' holds 1 NaN"


def test_progress_ends_at_the_total_and_can_stop_the_pass(weights):
    calls = []
    onnxmap.statistics(weights, progress=lambda *call: calls.append(call))
    assert calls[-1] == (sum(array.nbytes for array in ARRAYS.values()),) * 2
    with pytest.raises(ZeroDivisionError):
        onnxmap.statistics(weights, threads=3, progress=lambda *_: 1 / 0)


def test_a_safetensors_file_is_a_model_of_weights(tmp_path, matrix, model_path):
    path = tmp_path / "w.safetensors"
    safetensors.numpy.save_file({"w": matrix}, path, {"format": "np"})
    model = onnxmap.open_safetensors(path)
    assert [(entry.key, entry.value) for entry in model.metadata_props] == [("format", "np")]
    assert model.weights["w"].file_range().path == path
    assert np.array_equal(pickle.loads(pickle.dumps(model)).weights["w"].numpy(), matrix)
    # The file that was opened is the one that is read, whatever becomes of its name.
    path.unlink()
    assert np.array_equal(model.weights["w"].numpy(copy=False), matrix)
    assert np.array_equal(model.load_weights()["w"], matrix)
    with pytest.raises(onnxmap.Error, match="no safetensors file"):
        onnxmap.open_safetensors(model_path)
