"""Ctrl-C ends each long call while its storage stalls, whichever thread is reading."""

import contextlib
import signal
import threading

import fsspec
import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import onnxmap

CALLS = {
    "load_weights": lambda model: model.load_weights(),
    "numpy": lambda model: model.weights["w"].numpy(),
    "slice": lambda model: model.weights["w"][:, :-1],
    "stream_weights": lambda model: list(model.stream_weights()),
    "statistics": lambda model: onnxmap.statistics(model.weights),
    "check": lambda model: onnxmap.check(model, finite=True),
    "diff": lambda model: onnxmap.diff(model, "sub/m.onnx"),
    "extract": lambda model: onnxmap.extract(model, "out.safetensors"),
    "repack": lambda model: onnxmap.repack(model, "out.onnx", inline=True),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, make_model):
    """A weight that takes several reads."""
    (folder := tmp_path_factory.mktemp("large") / "sub").mkdir()
    model = make_model(initializer=[numpy_helper.from_array(np.zeros((5, 1 << 20), "f4"), "w")])
    onnx.save(model, folder / "m.onnx", save_as_external_data=True, location="data")
    return folder


class Stall:
    """Once it has begun, holds up each thread that comes by. The first also causes the signal."""

    def __init__(self):
        self.first, self.over, self.was_sat_out = threading.Lock(), threading.Event(), False
        self.has_begun = False

    def __call__(self):
        if not self.has_begun:
            return
        if self.first.acquire(blocking=False):
            main = threading.main_thread().ident
            threading.Timer(0.02, signal.pthread_kill, (main, signal.SIGUSR1)).start()
        self.was_sat_out |= not self.over.wait(20)

    @contextlib.contextmanager
    def interrupted(self):
        before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
        self.has_begun = True
        try:
            with pytest.raises(KeyboardInterrupt):
                yield
            assert not self.was_sat_out
        finally:
            self.over.set()
            signal.signal(signal.SIGUSR1, before)


@pytest.fixture
def stall(server, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").symlink_to(folder)
    server.script = lambda each: stall()
    stall = Stall()
    return stall


@pytest.mark.parametrize("call", CALLS)
def test_a_server(server, stall, call):
    model = onnxmap.open(f"{server.url}/sub/m.onnx", timeout=60)
    model.weights["w"][0, 0]
    with stall.interrupted():
        CALLS[call](model)


@pytest.mark.parametrize("ranges", [True, False], ids=["ranges", "download"])
@pytest.mark.parametrize("through_fsspec", [True, False], ids=["fsspec", "libcurl"])
def test_a_load_on_many_threads(server, stall, through_fsspec, ranges):
    server.ranges = ranges
    options = {"filesystem": fsspec.filesystem("http")} if through_fsspec else {"timeout": 60}
    model = onnxmap.open(f"{server.url}/sub/m.onnx", **options)
    onnxmap.check(model)  # It opens the data file.
    with stall.interrupted():
        model.load_weights()


class Stalling(onnxmap.ByteSource):
    """Only the library's own threads stall, and no signal wakes those."""

    def __init__(self, path, stall):
        self.path, self.stall = path, stall

    def size(self):
        return self.path.stat().st_size

    def is_thread_safe(self):
        return True

    def read(self, ranges):
        if threading.current_thread() is not threading.main_thread():
            self.stall()
        while self.stall.has_begun and not self.stall.first.locked():
            threading.Event().wait(0.001)
        for offset, length in ranges:
            yield np.fromfile(self.path, np.uint8, length, offset=offset)

    def open_data_file(self, location):
        return Stalling(self.path.with_name(location), self.stall)


def test_a_source_of_ones_own(stall, folder):
    model = onnxmap.open(Stalling(folder / "m.onnx", stall))
    model.weights["w"][0, 0]
    with stall.interrupted():
        model.load_weights()
