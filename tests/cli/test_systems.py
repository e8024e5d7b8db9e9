"""Ordinary systems that behave unlike a local disk."""

import fcntl
import os
import resource
import signal
import subprocess

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

pytestmark = pytest.mark.usefixtures("unsanitized")


@pytest.fixture
def model(save, make_model):
    weights = numpy_helper.from_array(np.arange(5000, dtype=np.float32), "w")
    return save(make_model(initializer=[weights]))


def traced(command, tmp_path, options, *args):
    log = tmp_path / "log"
    done = subprocess.run(
        ["strace", "-f", "-o", log, *options, command.program, *args], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode(), log.read_text()


@pytest.mark.usefixtures("tracing")
def test_a_file_system_that_refuses_shared_mappings(command, model, tmp_path):
    options = ["-P", model, "--inject=mmap:error=ENODEV:when=1"]
    output, log = traced(command, tmp_path, options, "tensors", "--hash", model)
    assert "INJECTED" in log
    assert "MAP_PRIVATE" in log
    assert output == command("tensors", "--hash", model)


@pytest.mark.usefixtures("tracing")
@pytest.mark.parametrize("error", ["ENODEV", "EPERM", "ENOMEM"])
def test_what_cannot_be_mapped_is_read_by_ranges(command, model, tmp_path, error):
    command("repack", model, split := tmp_path / "split.onnx", "--external", "data")
    for path in model, split:
        options = ["-P", path, "-P", tmp_path / "data", f"--inject=mmap:error={error}"]
        output, log = traced(command, tmp_path, options, "tensors", "--hash", path)
        assert "INJECTED" in log
        assert output == command("tensors", "--hash", path)


def test_more_data_files_than_descriptors(command, save, make_model, tmp_path):
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))

    def arrays(first):
        return [np.full(256, first + i, np.float32) for i in range(45)]

    (out := tmp_path / "out").mkdir()
    # The second time, the names change hands by way of an interim model.
    for first in 0, 100:
        tensors = [numpy_helper.from_array(each, f"w{i}") for i, each in enumerate(arrays(first))]
        line = ("repack", save(make_model(initializer=tensors)), out / "m.onnx")
        command(*line, "--max-data-size", 1024, preexec_fn=few_descriptors)
        saved = onnx.load(out / "m.onnx").graph.initializer
        np.testing.assert_array_equal(
            [numpy_helper.to_array(each) for each in saved], arrays(first)
        )
        assert len(os.listdir(out)) == 46

    def little_room():
        few_descriptors()
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    before = sorted(os.listdir(out))
    line = ("repack", line[1], out / "other.onnx", "--max-data-size", 1024)
    assert "ulimit -f" in command.error(*line, preexec_fn=little_room)
    assert sorted(os.listdir(out)) == before


def test_a_wait_for_a_locked_folder_is_announced(command, model, tmp_path):
    fcntl.flock(folder := os.open(tmp_path, os.O_RDONLY), fcntl.LOCK_EX)
    jobs = {"out.onnx": ["repack"], "out.npy": ["extract"], "out.html": ["info", "--html"]}
    writers = [
        subprocess.Popen(
            [command.program, verb, model, *flag, tmp_path / name],
            stderr=subprocess.PIPE,
            text=True,
        )
        for name, (verb, *flag) in jobs.items()
    ]
    try:
        for writer in writers:
            assert f"the lock on the folder '{tmp_path}'" in writer.stderr.readline()
        assert os.listdir(tmp_path) == [model.name]
    finally:
        os.close(folder)
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 3
    assert set(os.listdir(tmp_path)) == {model.name, *jobs}


def test_a_file_under_a_lease(command, model):
    expected = command("info", model)
    with open(model, "rb") as holder:
        released = []

        def give_back(*_):
            released.append(fcntl.fcntl(holder, fcntl.F_SETLEASE, fcntl.F_UNLCK))

        before = signal.signal(signal.SIGIO, give_back)
        try:
            fcntl.fcntl(holder, fcntl.F_SETLEASE, fcntl.F_WRLCK)
            assert command("info", model) == expected
        finally:
            signal.signal(signal.SIGIO, before)
    assert released


def test_a_limit_on_file_size_is_named(command, model, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert "ulimit -f" in command.error("repack", model, tmp_path / "out.onnx", preexec_fn=limit)
    assert os.listdir(tmp_path) == [model.name]


@pytest.mark.usefixtures("tracing")
def test_opening_starts_no_thread(command, save, make_model, tmp_path):
    path = save(make_model([helper.make_node("Relu", ["x"], ["y"], doc_string="d" * 3000)] * 2000))
    _, log = traced(command, tmp_path, ["--trace=clone,clone3"], "info", path)
    assert "clone" not in log


@pytest.mark.usefixtures("tracing")
def test_check_looks_for_a_data_file_once(command, save, make_model, make_external, tmp_path):
    data = save(bytes(5000), "m.data")
    tensors = [make_external(f"w{i}", 50, "m.data", offset=50 * i) for i in range(100)]
    path = save(make_model(initializer=tensors))
    _, log = traced(command, tmp_path, ["--trace=openat"], "check", path)
    assert 1 <= log.count(data.name) < 5
