"""URLs, file objects and fsspec, from Python."""

import io
import os
import pickle
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import fsspec
import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import numpy_helper

import onnxmap

SECRET = "s3cr3t"


def assert_holds(model, weights):
    streamed = b"".join(bytes(chunk.bytes) for chunk in model.stream_weights(window=1 << 19))
    assert streamed == b"".join(array.tobytes() for array in weights.values())
    loaded = model.load_weights()
    for name, array in weights.items():
        assert np.array_equal(loaded[name], array)
        assert np.array_equal(model.weights[name].numpy(), array)
        assert np.array_equal(model.weights[name][3:9, 5:100], array[3:9, 5:100])


def in_a_new_process(code, pickled):
    start = "import onnxmap, pickle, sys; data = sys.stdin.buffer.read()\n"
    line = [sys.executable, "-c", start + code]
    return subprocess.run(line, input=pickled, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("name", ["model.onnx", "sub/split.onnx"])
def test_a_draft_fetches_weights_only_to_save(server, model, weights, tmp_path, name):
    draft = onnxmap.edit(f"{server.url}/{name}")
    assert server.sent < sum(array.nbytes for array in weights.values()) / 2
    draft.save(tmp_path / "saved.onnx")
    saved = onnx.load(tmp_path / "saved.onnx").graph.initializer
    assert [each.raw_data for each in saved] == [array.tobytes() for array in weights.values()]


@pytest.mark.parametrize("name", ["model.onnx", "sub/split.onnx"])
def test_a_url(server, model, weights, name):
    opened = onnxmap.open(f"{server.url}/{name}?{SECRET}")
    assert_holds(opened, weights)
    assert opened.path is None
    assert f"{server.url}/{name}'" in repr(opened)
    assert onnxmap.diff(f"{server.url}/{name}", model) == []
    server.log.clear()
    opened.weights["w3"][8:16]
    assert server.sent == weights["w3"][8:16].nbytes


def test_errors(server, url):
    with pytest.raises(FileNotFoundError, match="404"):
        onnxmap.open(url + "x")
    with pytest.raises(TypeError, match="only for an http"):
        onnxmap.open("model.onnx", headers={"a": "b"})
    opened = onnxmap.open(url)
    server.script = lambda each: each.headers.update(ETag='"new"')
    with pytest.raises(onnxmap.Error) as raised:
        opened.load_weights()
    assert raised.value.code == "changed"


def test_a_pickle_is_a_reference_without_secrets(server, model, url, weights):
    def guard(each):
        return (each.request.get("key"), each.query) != (SECRET, SECRET) and each.answer(401)

    server.script = guard
    opened = onnxmap.open(f"{url}?{SECRET}", headers={"Key": SECRET})
    server.log.clear()
    pickled = pickle.dumps(opened.weights["w1"])
    assert not server.log
    assert len(pickled) < 1000
    assert SECRET.encode() not in pickled
    assert np.array_equal(pickle.loads(pickled).numpy(), weights["w1"])

    worker = f"""
try: pickle.loads(data)
except PermissionError as error: print("refused" * ("a pickle holds no" in str(error)))
onnxmap.open("{url}?{SECRET}", headers={{"Key": "{SECRET}"}})
print(pickle.loads(data).name)"""
    assert in_a_new_process(worker, pickled).split() == ["refused", "w1"]

    os.utime(model, (1, 1))
    with pytest.raises(onnxmap.Error, match="has changed"):
        pickle.loads(pickled)


def test_a_pickle_finds_the_query_that_chose_its_model(server, url, model, weights):
    other = model.read_bytes().replace(weights["w1"].tobytes(), bytes(weights["w1"].nbytes))
    (twin := model.with_name("twin")).write_bytes(other)
    os.utime(twin, ns=(0, model.stat().st_mtime_ns))
    server.script = lambda each: each.query == "v=2" and each.serve(twin, True)
    pickled = pickle.dumps(onnxmap.open(f"{url}?v=1").weights["w1"])
    worker = f"""
onnxmap.open("{url}?v=1"), onnxmap.open("{url}?v=2")
print(pickle.loads(data).numpy().any())"""
    assert in_a_new_process(worker, pickled).split() == ["True"]


def test_a_model_that_is_published_again_does_not_lend_its_data(server, model):
    opened = onnxmap.open(f"{server.url}/sub/split.onnx")
    onnxmap.repack(model, model.parent / "sub/split.onnx", external="a b.bin", align=65536)
    with pytest.raises(onnxmap.Error) as raised:
        opened.load_weights()
    assert raised.value.code == "changed"


def test_safetensors_from_anywhere(server, model, weights, tmp_path):
    content = safetensors.numpy.save(weights)
    (path := tmp_path / "w.safetensors").write_bytes(content)
    address = f"{server.url}/{path.name}"
    for source in (address, path, memoryview(content)):
        opened = onnxmap.open_safetensors(source)
        assert_holds(opened, weights)
        assert_holds(pickle.loads(pickle.dumps(opened)), weights)
    with path.open("rb") as file:
        assert_holds(onnxmap.open_safetensors(file), weights)
    assert onnxmap.diff(model, address) == []


def test_a_url_in_place_of_a_path_keeps_its_secrets(url, model):
    address = f"{url}?{SECRET}"
    for mistake in (
        lambda: onnxmap.repack(model, address),
        lambda: onnxmap.extract(model, address),
        lambda: onnxmap.save_html(model, address),
        lambda: onnxmap.open(model, base_folder=address),
        lambda: onnxmap.open(Path(address)),
    ):
        with pytest.raises((ValueError, OSError), match="URL") as raised:
            mistake()
        assert SECRET not in str(raised.value)


def test_a_forked_child_makes_its_own_connections(server, url, weights):
    opened = onnxmap.open(url)
    before = len(server.log)
    if (child := os.fork()) == 0:
        try:
            os._exit(int(not np.array_equal(opened.weights["w2"].numpy(), weights["w2"])))
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert server.log[before].connection not in {e.connection for e in server.log[:before]}
    assert_holds(opened, weights)


def test_an_interrupt_ends_a_wait(server, url):
    def stall(each):
        each.cut_at, each.stall = 0, 60
        os.kill(os.getpid(), signal.SIGUSR1)

    server.script = stall
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            onnxmap.open(url, timeout=30)
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert len(server.log) == 1


class Counting(onnxmap.ByteSource):
    def __init__(self, content, distant):
        self.content, self.is_distant = content, lambda: distant
        self.calls = self.given = 0

    def size(self):
        return len(self.content)

    def read(self, ranges):
        self.calls += 1
        self.given += sum(length for _, length in ranges)
        return [self.content[offset : offset + length] for offset, length in ranges]


@pytest.mark.parametrize("distant", [False, True])
def test_guessing_headers_saves_calls_for_any_source(make_model, distant):
    def read(sizes):
        tensors = [
            numpy_helper.from_array(np.full(n, i, "u1"), f"w{i}") for i, n in enumerate(sizes)
        ]
        proto = make_model(initializer=tensors)
        source = Counting(proto.SerializeToString(), distant)
        opened = onnxmap.open(source)
        cost = (source.calls, source.given)
        assert opened.graph == onnxmap.open(source.content).graph
        return cost

    calls, _ = read([100_000, 100_000, 250_000] * 40)
    assert calls < 120 / 6
    # Nothing here can be guessed. Plain hopping takes 4 KiB a tensor.
    _, given = read(np.random.default_rng(3).integers(100_000, 200_000, 120))
    assert distant or given < 2 * 120 * 4096


class Dribbling(io.RawIOBase):
    """Gives less than is asked for, as a raw file may."""

    def __init__(self, content):
        self.inner = io.BytesIO(content)
        self.seek, self.tell, self.seekable = self.inner.seek, self.inner.tell, lambda: True

    def readinto(self, buffer):
        return self.inner.readinto(memoryview(buffer)[:1000])


def test_file_objects(model, weights):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writing:
        writing.write(model, "m")
    content = model.read_bytes()
    member = zipfile.Path(archive, "m")
    for file in (model.open("rb"), io.BytesIO(content), Dribbling(content), member.open("rb")):
        with file:
            file.seek(7)
            assert_holds(onnxmap.open(file), weights)
            assert file.tell() == 7
    with (model.parent / "sub/split.onnx").open("rb") as file:
        assert_holds(onnxmap.open(file, base_folder=model.parent / "sub"), weights)
        with pytest.raises(TypeError, match="file object"):
            pickle.dumps(onnxmap.open(file))


def test_file_objects_that_are_refused(model):
    with model.open() as text, pytest.raises(TypeError, match="'rb'"):
        onnxmap.open(text)
    reading, writing = os.pipe()
    os.close(writing)
    with open(reading, "rb") as pipe, pytest.raises(onnxmap.Error, match="is empty"):
        onnxmap.open_safetensors(pipe)


def test_a_file_system(model, weights, make_model, make_external):
    store = fsspec.filesystem("memory")
    for name in ("split.onnx", "a b.bin"):
        store.pipe(f"/sub/{name}", (model.parent / "sub" / name).read_bytes())
    opened = onnxmap.open("/sub/split.onnx", filesystem=store)
    assert_holds(opened, weights)
    assert_holds(pickle.loads(pickle.dumps(opened)), weights)
    assert_holds(onnxmap.open("memory://sub/split.onnx"), weights)
    assert_holds(onnxmap.open(model, filesystem=fsspec.filesystem("file")), weights)

    store.pipe("/sub/a b.bin", store.cat("/sub/a b.bin")[::-1])
    with pytest.raises(onnxmap.Error, match="has changed"):
        opened.load_weights()
    with pytest.raises(FileNotFoundError) as raised:
        onnxmap.open("/absent.onnx", filesystem=store)
    assert raised.value.code == "not_found"

    prying = make_model(initializer=[make_external("t", 2, "../sub/a b.bin")])
    store.pipe("/other/m.onnx", prying.SerializeToString())
    with pytest.raises(onnxmap.Error) as raised:
        onnxmap.open("/other/m.onnx", filesystem=store).load_weights()
    assert raised.value.code == "forbidden_location"


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_model_in_an_archive(server, model, weights, compression):
    with zipfile.ZipFile(
        archive := model.with_name("all.zip"), "w", compression, False, 1
    ) as zipped:
        for name in ("sub/split.onnx", "sub/a b.bin"):
            zipped.write(model.parent / name, name)
    for outer in (f"{server.url}/all.zip?key={SECRET}", archive):
        opened = onnxmap.open(f"zip://sub/split.onnx::{outer}")
        assert_holds(opened, weights)
        assert SECRET.encode() not in (pickled := pickle.dumps(opened))
    worker = "print(pickle.loads(data).weights['w1'].numpy()[2, 3])"
    assert in_a_new_process(worker, pickled).strip() == str(weights["w1"][2, 3])
    for absent in (f"zip://absent.onnx::{archive}", f"zip://m.onnx::{archive}x"):
        with pytest.raises(onnxmap.Error) as raised:
            onnxmap.open(absent)
        assert raised.value.code == "not_found"


@pytest.mark.parametrize("cache", ["simplecache", "filecache", "blockcache"])
def test_a_model_behind_a_cache(server, model, weights, cache):
    assert_holds(onnxmap.open(f"{cache}::{server.url}/sub/split.onnx"), weights)
    assert onnxmap.open(f"{cache}::{model.as_uri()}").path == model
