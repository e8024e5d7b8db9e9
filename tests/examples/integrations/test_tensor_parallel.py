"""One layer across MPI ranks, each of which reads its share alone."""

import ctypes
import mmap
import os
import shutil
import subprocess

import numpy as np
import onnxruntime
import pytest

pytestmark = pytest.mark.skipif(not shutil.which("tensor_parallel"), reason="MPI was not found")

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe"]
ON_THIS_MACHINE = {"plm": "isolated", "pml": "ob1", "btl": "self,vader", "oob_tcp_if_include": "lo"}


def run_ranks(models):
    """Starts a rank for each path."""
    command = MPIRUN + [word for item in ON_THIS_MACHINE.items() for word in ("--mca", *item)]
    for model in models:
        command += ["-n", "1", "tensor_parallel", model, ":"]
    return subprocess.run(command[:-1], capture_output=True, text=True, timeout=120)


def require_the_right_output(paths, model):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    row = np.arange(model.graph.initializer[0].dims[0], dtype=np.float32) % 7 - 3
    done = run_ranks(paths)
    assert done.returncode == 0, done.stderr
    # The weights are small whole numbers, so every order of summing is exact.
    assert list(map(float, done.stdout.split())) == list(session.run(None, {"v0": [row]})[0][0])


@pytest.fixture
def make_layer(make_stack):
    """`cuts` maps each sharded axis to its number of shards."""

    def make(shape, cuts=None, devices=(), groups=None):
        model = make_stack([np.random.default_rng(0).integers(-9, 9, shape).astype(np.float32)])
        if cuts is not None:
            model.configuration.add(name="four", num_devices=4)
            placement = model.graph.node[0].device_configurations.add(configuration_id="four")
            spec = placement.sharding_spec.add(tensor_name="w0", device=devices)
            for axis, shards in cuts.items():
                spec.sharded_dim.add(axis=axis).simple_sharding.add(num_shards=shards)
            for key, members in (groups or {}).items():
                spec.index_to_device_group_map.add(key=key, value=members)
        return model

    return make


@pytest.mark.parametrize(
    ("ranks", "sharding"),
    [
        (1, ({0: 4}, [0, 1, 2, 3])),
        (3, ()),
        (4, ({-1: 4}, [0, 1, 2, 3])),
        (4, ({0: 2, 1: 3}, [3, 1, 0, 2, 2, 0])),
        (4, ({0: 2}, [-1, -2], {-1: [0, 1], -2: [3, 2]})),
    ],
)
def test_the_output_is_that_of_one_process(make_layer, tmp_path, ranks, sharding):
    model = make_layer((37, 22), *sharding)
    (tmp_path / "layer.onnx").write_bytes(model.SerializeToString())
    require_the_right_output([tmp_path / "layer.onnx"] * ranks, model)


def test_a_spec_with_too_few_devices_is_refused(make_layer, tmp_path):
    (tmp_path / "layer.onnx").write_bytes(make_layer((8, 8), {0: 4}, [0, 1]).SerializeToString())
    done = run_ranks([tmp_path / "layer.onnx"] * 4)
    assert done.returncode != 0
    assert "a device for each shard" in done.stderr


def cached_pages(path):
    """Whether the kernel holds each page of the file."""
    mapping = np.memmap(path, mode="r")
    pages = np.zeros(-(-mapping.size // mmap.PAGESIZE), np.uint8)
    address, size = ctypes.c_void_p(mapping.ctypes.data), ctypes.c_size_t(mapping.size)
    assert ctypes.CDLL(None).mincore(address, size, ctypes.c_void_p(pages.ctypes.data)) == 0
    return pages & 1


@pytest.mark.parametrize("devices", [None, [2, 0, 3, 1]])
def test_each_of_four_ranks_reads_only_its_quarter(make_layer, tmp_path, devices):
    model = make_layer((4096, 4096), devices and {0: 4}, devices)
    # A cold copy for each rank, as on four machines: what is cached afterwards, that rank read.
    copies = [tmp_path / f"{rank}.onnx" for rank in range(4)]
    for copy in copies:
        with copy.open("wb") as file:
            file.write(model.SerializeToString())
            file.flush()
            os.fsync(file)
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        if cached_pages(copy).any():
            pytest.skip("the file system of the temporary folder cannot evict a file")
    require_the_right_output(copies, model)

    for quarter, rank in enumerate(devices or range(4)):
        read = [part.mean() for part in np.array_split(cached_pages(copies[rank]), 4)]
        copies[rank].unlink()
        print(f"rank {rank} read {np.mean(read):.2%} of the file")
        assert read.pop(quarter) > 0.99
        # The rest is readahead around the headers, at the two ends of the file.
        assert np.mean(read) < 0.1
