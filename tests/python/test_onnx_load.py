"""`load`, against `onnx.load`."""

import gzip
import io
import os
import signal
import zipfile

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.every_storage import files_of_a_model
from support.layers import layers, save_split
from support.servers import ScriptedServer

import onnxmap

# A message of over 16 MiB is parsed in parts.
LARGE = 17 << 20


def assert_same(ours, theirs):
    """`==` takes NaN for different from itself, and prints all of a model if it fails."""
    assert type(ours) is onnx.ModelProto
    is_same = ours.SerializeToString() == theirs.SerializeToString()
    assert is_same


def record(number, content):
    """Protobuf writes the length, as that of a string."""
    framed = onnx.AttributeProto(s=content).SerializeToString()
    return bytes([number << 3 | 2]) + framed[1:]


def test_corpus(corpus):
    compared = 0
    for path in corpus:
        assert_same(onnxmap.load(path, None, False), onnx.load(path, None, False))
        try:
            theirs = onnx.load(path)
        except (onnx.checker.ValidationError, ValueError):
            continue
        assert_same(onnxmap.load(path), theirs)
        compared += 1
    assert compared > len(corpus) / 2


@pytest.mark.parametrize("options", [{}, {"by_ranges": True}], ids=str)
def test_large_messages_in_any_encoding(save, options):
    """Graphs that merge, a field that is given twice, an unknown one, and a typed list."""
    data = np.random.default_rng(0).bytes(LARGE + 4)
    twice = TensorProto(name="twice", raw_data=data[:LARGE]).SerializeToString()
    twice += TensorProto(raw_data=b"last").SerializeToString() + record(15, b"unknown")
    typed = TensorProto(name="typed").SerializeToString() + record(4, data)
    constant = helper.make_node("Constant", [], ["k"], value=TensorProto(raw_data=data[1:]))
    small = onnx.GraphProto(name="g", initializer=[TensorProto(name="s")]).SerializeToString()
    first = small + record(5, twice) + small + record(1, constant.SerializeToString())
    path = save(b"\x08\x0a" + record(7, first) + b"\x08\x09" + record(7, record(5, typed) + small))
    assert_same(onnxmap.load(path, **options), onnx.load(path))


def test_the_padding_of_an_aligned_model_is_kept(save, tmp_path):
    onnxmap.repack(save(layers()), tmp_path / "aligned.onnx", inline=True)
    assert_same(onnxmap.load(tmp_path / "aligned.onnx"), onnx.load(tmp_path / "aligned.onnx"))


def test_what_onnx_leaves_external_stays_so(save, nested_model, make_external):
    save(b"12345678", "data")
    nested_model.graph.initializer.append(make_external("read", 4, "data", offset=4))
    nested_model.graph.sparse_initializer[0].values.CopyFrom(make_external("s", 1, "missing"))
    path = save(nested_model)
    assert_same(onnxmap.load(path), onnx.load(path))


@pytest.fixture
def split(tmp_path):
    return save_split(layers(), tmp_path / "in/model.onnx")


def test_sources_with_data_files(split, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    expected, content = onnx.load(split), split.read_bytes()
    packed = split.with_name("model.onnx.gz")
    packed.write_bytes(gzip.compress(content))
    links = tmp_path / "links"
    links.mkdir()
    for file in split.parent.iterdir():
        (links / file.name).symlink_to(file)
    data = {"model.onnx_data": split.with_name("model.onnx_data").read_bytes()}

    with ScriptedServer(tmp_path) as server, split.open("rb") as file, gzip.open(packed) as stream:
        url = f"{server.url}/in/model.onnx"
        for source in str(split), packed, links / split.name, url, file, stream:
            assert_same(onnxmap.load(source), expected)
        assert file.read() == stream.read() == b""
    assert_same(onnxmap.load(content, resolver=data.get), expected)
    assert_same(onnxmap.load(io.BytesIO(content), base_folder=split.parent), expected)


def test_a_source_opens_its_own_data_files(split):
    class Stored(onnxmap.ByteSource):
        def __init__(self, name):
            self.content = split.with_name(name).read_bytes()

        def size(self):
            return len(self.content)

        def read(self, ranges):
            return [self.content[offset : offset + length] for offset, length in ranges]

        def open_data_file(self, location):
            return Stored(location)

    assert_same(onnxmap.load(Stored(split.name)), onnx.load(split))


def test_a_file_object_is_read_from_where_it_stands(split):
    content = b"header" + split.read_bytes()
    ours, theirs = io.BytesIO(content), io.BytesIO(content)
    assert ours.read(6) == theirs.read(6)
    assert_same(onnxmap.load(ours), onnx.load(theirs))
    assert ours.tell() == theirs.tell()


def test_a_member_of_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.onnx", layers().SerializeToString())
    with zipfile.ZipFile(tmp_path / "a.zip") as archive, archive.open("model.onnx") as member:
        assert_same(onnxmap.load(member), layers())


@pytest.mark.filterwarnings("ignore:The onnxtxt format")
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("m.json", None),
        ("m.txtpb", None),
        ("m.onnxtxt", None),
        ("m", "json"),
        ("m.json", "protobuf"),
    ],
)
def test_formats(tmp_path, name, form):
    onnx.save(layers(), tmp_path / name, form)
    assert_same(onnxmap.load(tmp_path / name, form), onnx.load(tmp_path / name, form))


def test_bad_input_gets_the_errors_of_open(split, save):
    cut = save(layers().SerializeToString()[:-9000], "cut.onnx")
    for path in cut, save(b"<html>", "page.onnx"), split.with_name("absent.onnx"):
        with pytest.raises(onnxmap.Error) as expected:
            onnxmap.open(path)
        with pytest.raises(type(expected.value)) as raised:
            onnxmap.load(path, verify=False)
        assert raised.value.message == expected.value.message
    with pytest.raises(ValueError, match="Unsupported format"):
        onnxmap.load(split, "yaml")
    os.truncate(split.with_name("model.onnx_data"), 5000)
    with pytest.raises(onnxmap.Error, match="has only 5000 bytes"):
        onnxmap.load(split)


def test_progress_and_ctrl_c(split):
    seen = []
    onnxmap.load(split, progress=lambda *both: seen.append(both))
    total = sum(file.stat().st_size for file in split.parent.iterdir())
    assert seen == sorted(seen)
    assert seen[0][0] < total
    assert seen[-1] == (total, total)
    with pytest.raises(KeyboardInterrupt):
        onnxmap.load(split, progress=lambda *_: os.kill(os.getpid(), signal.SIGINT))


def test_the_message_needs_nothing_of_its_files(save):
    for name, content in files_of_a_model().items():
        path = save(content, name)
    model = path.with_name("model.onnx")
    ours, expected = onnxmap.load(model), onnx.load(model)
    for file in model.parent.iterdir():
        file.write_bytes(b"")
    assert_same(ours, expected)
    assert numpy_helper.to_array(ours.graph.initializer[0]).size
