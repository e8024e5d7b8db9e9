"""Statistics and remote reading on several threads. CI also runs this under ThreadSanitizer."""

import subprocess

import numpy as np
import pytest
from onnx import external_data_helper, numpy_helper
from support.servers import ScriptedServer

MIB = 1 << 20


def output_of(job, source):
    done = subprocess.run(["read_by_threads", job, source], capture_output=True, timeout=300)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return done.stdout


def random_arrays(sizes):
    random = np.random.default_rng(0)
    return [random.random(size // 8) + index for index, size in enumerate(sizes)]


def assert_means(source, arrays):
    means = [float(line) for line in output_of("statistics", source).split()]
    assert means == pytest.approx([array.mean() for array in arrays], rel=1e-12)


@pytest.mark.parametrize(
    "sizes", [[6 * MIB], [4 * MIB] * 18], ids=["pieces of one tensor", "batches of tensors"]
)
def test_statistics(save, make_model, sizes):
    arrays = random_arrays(sizes)
    assert_means(save(make_model(initializer=map(numpy_helper.from_array, arrays))), arrays)


@pytest.mark.parametrize("job", ["statistics", "load", "copy"])
@pytest.mark.parametrize("ranges", [True, False], ids=["by ranges", "downloaded"])
def test_a_url(save, make_model, tmp_path, monkeypatch, ranges, job):
    """The largest tensor takes more than one request."""
    arrays = random_arrays([MIB, 5 * MIB, 80_000, MIB, 80_000, MIB])
    tensors = [numpy_helper.from_array(array, f"w{i}") for i, array in enumerate(arrays)]
    for tensor in tensors[:4]:
        save(tensor.raw_data, f"{tensor.name}.data")
        external_data_helper.set_external_data(tensor, f"{tensor.name}.data")
        tensor.ClearField("raw_data")
    save(make_model(initializer=tensors))

    monkeypatch.setenv("no_proxy", "*")
    with ScriptedServer(tmp_path) as server:
        server.ranges = ranges
        url = f"{server.url}/model.onnx"
        if job == "statistics":
            assert_means(url, arrays)
        else:
            wanted = b"".join(array.tobytes() for array in arrays) * (4 if job == "copy" else 1)
            is_same = output_of(job, url) == wanted  # pytest would take minutes to show where not.
            assert is_same
