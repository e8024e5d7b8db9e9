"""One version of a remote model, or `changed`, whatever the store tells of its files."""

import email.utils
import gzip
import os
import pickle
import time
from datetime import datetime, timezone

import fsspec
import numpy as np
import onnx
import pytest
from fsspec.spec import AbstractBufferedFile
from onnx import numpy_helper
from test_package import assert_holds
from test_verbs import assert_alike

import onnxmap


def without_etag(**headers):
    def script(each):
        each.headers.pop("ETag", None)
        each.headers |= headers

    return script


def of_no_stated_size(each):
    each.cut_at = each.headers.pop("Content-Length")
    each.headers.pop("ETag", None)


SERVERS = {
    "no validator": (True, without_etag()),
    "weak tag": (True, without_etag(ETag='W/"same"')),
    "date not yet past": (True, without_etag(**{"Last-Modified": "Fri, 01 Jan 2100 00:00:00 GMT"})),
    "no ranges": (False, lambda each: None),
    "neither": (False, without_etag()),
    "no size": (False, of_no_stated_size),
}


@pytest.fixture(params=SERVERS)
def plain(request, server):
    server.ranges, server.script = SERVERS[request.param]
    return server


@pytest.fixture
def publish(tmp_path, make_model):
    """Sizes do not depend on the value. With data files, nor does the model's own file."""

    def write(value, external=False, names="ab"):
        arrays = [numpy_helper.from_array(np.full(100_000, value, "f4"), name) for name in names]
        for name in names:
            (tmp_path / name).unlink(missing_ok=True)
        onnx.save(
            make_model(initializer=arrays),
            tmp_path / "m.onnx",
            save_as_external_data=external,
            all_tensors_to_one_file=False,
        )

    return write


def old_value_or_changed(tensor):
    try:
        return bool((tensor.numpy() == 1).all())
    except onnxmap.Error as error:
        return error.code == "changed"


@pytest.mark.parametrize("external", [False, True])
def test_tensors_come_from_one_version(plain, publish, external):
    publish(1, external)
    weights = onnxmap.open(f"{plain.url}/m.onnx").weights
    assert (weights["a"].numpy() == 1).all()
    publish(2, external)
    assert old_value_or_changed(weights["b"])


def test_nor_from_two_exports_with_the_same_model_file(server, publish, tmp_path):
    publish(1, external=True)
    server.script = lambda each: each.path == "/m.onnx" and each.headers.update(ETag='"same"')
    weights = onnxmap.open(f"{server.url}/m.onnx").weights
    assert (weights["a"].numpy() == 1).all()
    publish(2, external=True)
    with pytest.raises(onnxmap.Error, match="has changed"):
        weights["b"].numpy()


def test_nor_from_a_data_file_that_is_newer_than_the_opening(server, publish, tmp_path):
    def written_ago(seconds):
        now = time.time()
        dates = {"Date": now, "Last-Modified": now - seconds}
        dates = {name: email.utils.formatdate(at, usegmt=True) for name, at in dates.items()}
        return lambda each: each.path != "/m.onnx" and each.headers.update(dates)

    publish(1, external=True)
    times = {}
    store = Store(tmp_path, lambda content: {"mtime": times.setdefault(content, time.time())})
    served, stored = (
        onnxmap.open(f"{server.url}/m.onnx"),
        onnxmap.open("top/m.onnx", filesystem=store),
    )
    time.sleep(2.2)
    server.script = written_ago(1)
    with pytest.raises(onnxmap.Error, match="data file has changed"):
        served.weights["a"].numpy()
    server.script = written_ago(100)
    assert (served.weights["a"].numpy() == 1).all()
    publish(2, external=True)
    with pytest.raises(onnxmap.Error, match="data file has changed"):
        stored.weights["a"].numpy()


def test_data_does_not_come_from_a_later_model(plain, publish):
    publish(1, external=True)
    weights = onnxmap.open(f"{plain.url}/m.onnx").weights
    publish(2, external=True, names="ba")
    with pytest.raises(onnxmap.Error, match="has changed"):
        weights["a"].numpy()


@pytest.mark.parametrize("name", ["model.onnx", "sub/split.onnx"])
def test_it_is_downloaded_once_and_has_no_name(plain, model, weights, name, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    opened = onnxmap.open(f"{plain.url}/{name}")
    assert_holds(opened, weights)
    payload = "/model.onnx" if name == "model.onnx" else "/sub/a%20b.bin"
    assert [each.path for each in plain.log if "range" not in each.request].count(payload) == 1
    assert not list(scratch.iterdir())
    assert_holds(pickle.loads(pickle.dumps(opened)), weights)


def test_every_verb(command, server, model, save):
    server.ranges, server.script = SERVERS["neither"]
    for name in ("model.onnx", "sub/split.onnx"):
        assert_alike(command, model.parent / name, f"{server.url}/{name}")
    packed = save(gzip.compress((model.parent / "sub/split.onnx").read_bytes()), "sub/m.onnx.gz")
    assert_alike(command, packed, f"{server.url}/sub/m.onnx.gz", ["tensors --hash"])


def test_a_summary_downloads_no_data(command, server, model):
    server.script = without_etag()
    command("info", f"{server.url}/sub/split.onnx")
    assert server.sent < 100_000


def test_the_limit(command, plain, model, url):
    size = model.stat().st_size
    command("info", url, "--max-download-bytes", size)
    assert "--max-download-bytes" in command.error("info", url, "--max-download-bytes", size - 1)
    with pytest.raises(onnxmap.Error) as raised:
        onnxmap.open(f"{plain.url}/sub/split.onnx", max_download_bytes=size // 2).load_weights()
    assert raised.value.code == "limit_exceeded"


def test_a_folder_that_takes_no_download(command, server, url, tmp_path, monkeypatch):
    server.ranges = False
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    assert "TMPDIR" in command.error("info", url)


def test_a_broken_download_starts_again(server, publish):
    def script(each):
        without_etag()(each)
        if each.number == 1:
            each.cut_at = 500_000
            publish(2)

    publish(1)
    server.script = script
    loaded = onnxmap.open(f"{server.url}/m.onnx").load_weights()
    assert all((array == 2).all() for array in loaded.values())


def test_a_failed_download_of_data_can_be_repeated(server, publish):
    publish(1, external=True)
    server.script = without_etag()
    weights = onnxmap.open(f"{server.url}/m.onnx", retries=0, max_download_bytes=900_000).weights
    server.script = lambda each: (
        each.answer(503) if each.path == "/b" and "range" not in each.request else None,
        without_etag()(each),
    )
    with pytest.raises(OSError, match="503"):
        weights["a"].numpy()
    server.script = without_etag()
    assert all((tensor.numpy() == 1).all() for tensor in weights.values())


def test_a_forked_child_downloads_to_a_file_of_its_own(server, publish, tmp_path):
    publish(1, external=True)
    np.full(100_000, 2, "f4").tofile(tmp_path / "b")
    server.ranges = False
    weights = onnxmap.open(f"{server.url}/m.onnx").weights
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.read(reading, 1)
            os._exit(int((weights["b"].numpy() != 2).any()))
        finally:
            os._exit(2)
    weights["a"].numpy()
    os.write(writing, b"!")
    assert os.waitpid(child, 0)[1] == 0
    assert (weights["a"].numpy() == 1).all()
    os.close(reading), os.close(writing)


def test_a_pickle_outlasts_the_second_in_which_its_file_was_written(server, url, weights):
    def script(each):
        without_etag(**{"Last-Modified": email.utils.formatdate(written, usegmt=True)})(each)

    server.script, written = script, int(time.time()) + 1
    pickled = pickle.dumps(onnxmap.open(url))
    time.sleep(written + 1 - time.time())
    assert_holds(pickle.loads(pickled), weights)


class RangedFile(AbstractBufferedFile):
    def _fetch_range(self, start, end):
        content = (self.fs.folder / self.path.removeprefix("top/")).read_bytes()[start:end]
        self.fs.sent += len(content)
        return content


class Store(fsspec.AbstractFileSystem):
    """Answers from a folder's listing, and forgets only the very path that it is told to."""

    cachable = False

    def __init__(self, folder, version_of):
        super().__init__()
        self.folder, self.version_of, self.sent = folder, version_of, 0

    def ls(self, path, detail=True, **_):
        if path not in self.dircache:
            self.dircache[path] = [
                {"name": f"top/{file.name}", "type": "file", "size": file.stat().st_size}
                | self.version_of(sum(file.read_bytes()[-9000:]))
                for file in self.folder.iterdir()
            ]
        return self.dircache[path]

    def invalidate_cache(self, path=None):
        self.dircache.pop(path, None)

    def _open(self, path, mode="rb", **_):
        return RangedFile(self, path, mode)


NOW = datetime.now(timezone.utc).replace(microsecond=0, year=2100)
VERSIONS = {
    "azure": lambda number: {"etag": f"0x{number}"},
    "github": lambda number: {"sha": f"{number:040x}"},
    "ftp": lambda number: {"modify": time.strftime("%Y%m%d%H%M%S", time.gmtime(1e9 + number))},
    "webhdfs": lambda number: {"modificationTime": 10**12 + number},
}
NO_VERSIONS = {
    "nothing": lambda number: {},
    "birth": lambda number: {"created": 1e9},
    "weak": lambda number: {"ETag": 'W/"same"'},
    "not yet past": lambda number: {"mtime": NOW},
    "unreadable": lambda number: {"modify": "Jan 1 12:00"},
}


@pytest.mark.parametrize("layout", ["inline", "external", "file object"])
@pytest.mark.parametrize("kind", [*VERSIONS, *NO_VERSIONS])
def test_file_systems(publish, tmp_path, kind, layout):
    publish(1, layout == "external")
    store = Store(tmp_path, (VERSIONS | NO_VERSIONS)[kind])
    store.ls("top")
    if layout == "file object":
        weights = onnxmap.open(store.open("top/m.onnx")).weights
    else:
        weights = onnxmap.open("top/m.onnx", filesystem=store).weights
    assert (weights["a"].numpy() == 1).all()
    publish(2, layout == "external")
    if kind in VERSIONS:
        assert store.sent < 600_000
        with pytest.raises(onnxmap.Error, match="has changed"):
            weights["b"].numpy()
    else:
        assert (weights["b"].numpy() == 1).all()
        assert store.sent < 810_000


def test_the_http_file_system(plain, publish):
    publish(1)
    weights = onnxmap.open(f"{plain.url}/m.onnx", filesystem=fsspec.filesystem("http")).weights
    publish(2)
    assert all((tensor.numpy() == 1).all() for tensor in weights.values())


def test_the_memory_file_system(publish, tmp_path):
    publish(1, external=True)
    store = fsspec.filesystem("memory")
    store.pipe({f"/pair/{file.name}": file.read_bytes() for file in tmp_path.iterdir()})
    weights = onnxmap.open("memory://pair/m.onnx").weights
    assert (weights["a"].numpy() == 1).all()
    time.sleep(0.01)
    store.pipe("/pair/b", bytes(400_000))
    with pytest.raises(onnxmap.Error, match="has changed"):
        weights["b"].numpy()
