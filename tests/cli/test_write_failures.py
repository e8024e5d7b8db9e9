"""Whatever stops a write, the destination reads as it did or the new model is complete."""

import collections
import os
import re
import resource
import shutil
import signal
import subprocess

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

STEPS = "openat,pwrite64,sync_file_range,fsync,linkat,renameat,renameat2,fchmod,?unlink,unlinkat"
JOBS = {
    "external": "repack source.onnx out/model.onnx --external new.data",
    "in place": "repack out/model.onnx out/model.onnx --inline --set-metadata k=v",
    "extract": "extract source.onnx out/weights.safetensors",
}
SAME_NAME = {
    "new weights": "repack source.onnx out/model.onnx --external old.data",
    "in place": "repack out/model.onnx out/model.onnx --external old.data --align 65536",
}
every_job = pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)


def openings_in(log):
    """What each call of `openat` asked for, without the random part of a temporary name."""
    asked = (line.partition(", O_")[0] for line in log if line.startswith("openat"))
    return [re.sub(r"\.onnxmap-.*\.tmp", "", each) for each in asked]


class Stage:
    """A folder `out` that holds a model with a data file, and can be put back as it was."""

    def __init__(self, root, program, job):
        self.root, self.out = root, root / "out"
        self.line = [program, *job.split()]
        self.old = self.files()
        subprocess.run(self.line, cwd=root, check=True)
        self.new = self.files()
        assert self.new != self.old

    def files(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir()}

    def restore(self):
        shutil.rmtree(self.out)
        self.out.mkdir()
        for name, content in self.old.items():
            (self.out / name).write_bytes(content)

    def run(self, *prefix, **options):
        self.restore()
        # LeakSanitizer cannot work in a traced process.
        asan = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
        options |= {"cwd": self.root, "env": os.environ | asan, "capture_output": True}
        return subprocess.run([*prefix, *self.line], check=False, timeout=60, **options)

    def traced(self, *injections):
        log = self.root / "log"
        options = [f"--inject={each}" for each in injections]
        done = self.run("strace", "-y", "-o", log, f"--trace={STEPS},?access,faccessat", *options)
        return done, log.read_text().splitlines()

    def steps(self, *injections):
        """Each call that touches `out`, with its number among all calls of its name."""
        self.known_steps = []
        self.openings = openings_in(log := self.traced(*injections)[1])
        counts = collections.Counter()
        for line in log:
            call = line.partition("(")[0]
            counts[call] += 1
            if str(self.out) in line and not re.search(r"(model\.onnx|old\.data)>", line):
                self.known_steps.append((call, counts[call]))
        return self.known_steps

    def failing_at(self, index, fault, *injections):
        """Openings get other numbers as other programs' files come and go in the folders above."""
        for _ in range(20):
            call, number = self.known_steps[index]
            done, log = self.traced(*injections, f"{call}:{fault}:when={number}")
            if call != "openat" or openings_in(log)[:number] == self.openings[:number]:
                return done
            self.steps(*injections)
        pytest.fail(f"step {index} was never hit")

    def check(self):
        """Holds the folder to the promise, and gives the names of any temporary files."""
        found = self.files()
        litter = {name for name in found if name.endswith(".tmp")}
        kept = {name: content for name, content in found.items() if name not in litter}
        spare_data = {name: self.new[name] for name in self.new.keys() & {"new.data"}}
        assert kept in (self.old, self.old | spare_data, self.new)
        return litter


@pytest.fixture
def stage(command, save, make_model, tmp_path, job):
    def model(value):
        weights = [np.full(20_000, value + i, np.float32) for i in range(2)]
        return make_model(initializer=[numpy_helper.from_array(w, f"w{w[0]}") for w in weights])

    save(model(1), "source.onnx")
    old = save(b"", "out/model.onnx")
    onnx.save(model(5), old, save_as_external_data=True, location="old.data")
    return Stage(tmp_path.resolve(), command.program, job)


@every_job
@pytest.mark.usefixtures("tracing")
@pytest.mark.parametrize("nameless", [True, False], ids=["nameless files", "named files"])
def test_a_failure_or_kill_at_each_step(stage, nameless):
    setting = [] if nameless else ["?access,faccessat:error=ENOENT"]
    steps = stage.steps(*setting)
    assert stage.files() == stage.new
    calls = {call.rstrip("2") for call, _ in steps}
    assert {"pwrite64", "fsync", "linkat" if nameless else "renameat"} <= calls

    for index, (call, _) in enumerate(steps):
        done = stage.failing_at(index, "error=ENOSPC", *setting)
        assert stage.check() == set()
        if done.returncode == 0:
            assert call in ("openat", "fchmod")
            assert stage.files() == stage.new
        else:
            assert (done.returncode, b"No space left" in done.stderr) == (1, True)

        done = stage.failing_at(index, "signal=KILL", *setting)
        assert done.returncode == -signal.SIGKILL
        assert not stage.check() or not nameless or call.startswith("rename")


@pytest.mark.usefixtures("tracing")
@pytest.mark.parametrize("nameless", [True, False], ids=["nameless files", "named files"])
@pytest.mark.parametrize("job", SAME_NAME.values(), ids=SAME_NAME)
def test_a_data_file_changes_hands_with_its_model(stage, nameless):
    def weights():
        tensors = onnx.load(stage.out / "model.onnx").graph.initializer
        return [(tensor.name, numpy_helper.to_array(tensor).tobytes()) for tensor in tensors]

    new = weights()
    stage.restore()
    old = weights()
    setting = [] if nameless else ["?access,faccessat:error=ENOENT"]
    seen = set()
    for index, step in enumerate(stage.steps(*setting)):
        for fault in ("error=ENOSPC", "signal=KILL"):
            done = stage.failing_at(index, fault, *setting)
            assert weights() in ([new] if done.returncode == 0 else [old, new]), step
            assert fault != "signal=KILL" or done.returncode == -signal.SIGKILL
            seen |= stage.files().keys()
        subprocess.run(stage.line, cwd=stage.root, check=True)
        assert {k: v for k, v in stage.files().items() if not k.endswith(".tmp")} == stage.new
    assert "old.data.onnxmap-1" in seen


@pytest.mark.usefixtures("tracing")
@pytest.mark.parametrize("job", [JOBS["external"]], ids=["external"])
def test_all_is_flushed_before_anything_is_named_and_data_comes_first(stage):
    events = []
    for line in stage.traced()[1]:
        if line.startswith("fsync"):
            events.append("flush folder" if f"<{stage.out}>" in line else "flush file")
        elif line.startswith(("linkat", "rename")) and line.endswith("= 0"):
            events += [name for name in ("new.data", "model.onnx") if f'"{name}"' in line]
    assert events == ["flush file"] * 2 + ["new.data", "flush folder", "model.onnx", "flush folder"]


@every_job
@pytest.mark.parametrize("limit", [0, 100, 100_000])
def test_a_file_that_cannot_grow(stage, limit):
    def restrict():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    done = stage.run(preexec_fn=restrict)
    assert (done.returncode, b"File too large" in done.stderr) == (1, True)
    assert stage.files() == stage.old


@every_job
@pytest.mark.usefixtures("tracing")
@pytest.mark.parametrize("injection", ["linkat:error=EPERM", "fsync:error=EINTR:when=1+2"])
def test_a_system_without_links_or_with_signals(stage, injection):
    done, log = stage.traced(injection)
    assert any("INJECTED" in line for line in log)
    assert (done.returncode, done.stderr) == (0, b"")
    assert stage.files() == stage.new


@every_job
@pytest.mark.usefixtures("tracing")
def test_a_folder_that_cannot_be_flushed(stage):
    flushes = [line for line in stage.traced()[1] if line.startswith("fsync")]
    of_folder = [at for at, line in enumerate(flushes, 1) if f"<{stage.out}>" in line]
    assert of_folder
    for number in of_folder:
        assert stage.traced(f"fsync:error=EOPNOTSUPP:when={number}")[0].returncode == 0
        assert stage.files() == stage.new


@every_job
@pytest.mark.usefixtures("tracing")
def test_a_source_that_is_cut_short_is_blamed(stage):
    first = next(number for call, number in stage.steps() if call == "pwrite64")
    done, _ = stage.traced(f"pwrite64:error=EFAULT:when={first}")
    assert (done.returncode, stage.files()) == (1, stage.old)
    assert done.stderr.startswith(b"onnxmap: the source, or one of its data files, was cut short")
