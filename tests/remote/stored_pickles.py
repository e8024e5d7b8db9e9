"""The subjects of the pickles in pickles_of_1_1, which release 1.1 wrote by running this file."""

import os
import pickle
import tempfile
from pathlib import Path

import fsspec
import numpy as np
from onnx import TensorProto, helper, numpy_helper
from support import servers

import onnxmap

FOLDER = Path(__file__).with_name("pickles_of_1_1")
# Protocol 0 gives no lengths, so a test can put in its own folder and server.
STORED_FOLDER, STORED_SERVER = b"/folder-of-the-release", b"http://server-of-the-release"
RAMP = np.arange(100_000, dtype=np.uint32).view(np.uint8)
LARGE = 257 << 20
VALIDATORS = {
    "strong": {"ETag": '"1"'},
    "weak": {"ETag": 'W/"1"'},
    "dated": {"Last-Modified": "Sun, 09 Sep 2001 01:46:40 GMT"},
    "none": {},
}


def _model(*tensors):
    graph = helper.make_graph([], "main", [], [], tensors)
    return helper.make_model(graph, ir_version=10, opset_imports=[]).SerializeToString()


def _external(name, location, size, offset=0):
    tensor = TensorProto(name=name, data_type=TensorProto.UINT8, dims=[size], data_location=1)
    for key, value in (("location", location), ("offset", offset), ("length", size)):
        tensor.external_data.add(key=key, value=str(value))
    return tensor


def _followed_by(size, number, start=b""):
    """A record whose last `size` bytes are not there yet."""
    length, varint = len(start) + size, b""
    while length > 127:
        length, varint = length >> 7, varint + bytes([length & 127 | 128])
    return bytes([number << 3 | 2]) + varint + bytes([length]) + start


def write_files(folder):
    """In each model, `w` starts with the ramp. The large ones are mostly a hole."""
    head = TensorProto(name="w", data_type=TensorProto.UINT8, dims=[LARGE]).SerializeToString()
    inline = _followed_by(LARGE, 7, _followed_by(LARGE, 5, head + _followed_by(LARGE, 9)))
    overlapping = (_external("w", "small.data", 300_000), _external("v", "small.data", 200_000, 9))
    for name, content, size in (
        ("small.onnx", _model(numpy_helper.from_array(RAMP, "w")), None),
        ("overlapping.onnx", _model(*overlapping), None),
        ("small.data", RAMP.tobytes(), None),
        ("large.onnx", _model(_external("w", "large.data", LARGE)), None),
        ("large.data", RAMP.tobytes(), LARGE),
        ("inline.onnx", inline + RAMP.tobytes(), len(inline) + LARGE),
    ):
        (folder / name).write_bytes(content)
        if size:
            os.truncate(folder / name, size)


def give_validators(each):
    del each.headers["ETag"]
    each.headers |= VALIDATORS[each.path.split("/")[1]]


def serve(server):
    for kind in VALIDATORS:
        (server.folder / kind).symlink_to(".")
    server.script = give_validators
    fsspec.filesystem("memory").pipe("/stored.onnx", (server.folder / "small.onnx").read_bytes())


def record(folder, server):
    subjects = {
        name: onnxmap.open(folder / f"{name}.onnx")
        for name in ("small", "overlapping", "large", "inline")
    }
    subjects["skeleton"] = onnxmap.make_skeleton(folder / "large.onnx")
    subjects["memory"] = onnxmap.open("memory://stored.onnx")
    for kind in VALIDATORS:
        subjects[f"url_{kind}"] = onnxmap.open(f"{server.url}/{kind}/overlapping.onnx")
    for kind in ("strong", "none"):
        url = f"{server.url}/{kind}/small.onnx"
        subjects[f"fsspec_{kind}"] = onnxmap.open(url, filesystem=fsspec.filesystem("http"))
    for name, subject in subjects.items():
        content = pickle.dumps(subject, protocol=0).replace(server.url.encode(), STORED_SERVER)
        content = content.replace(bytes(folder), STORED_FOLDER)
        # A `Path` pickles as its parts.
        content = content.replace(b"V%s\n" % folder.parent.name.encode(), b"V.\n")
        content = content.replace(b"V%s\n" % folder.name.encode(), b"V%s\n" % STORED_FOLDER)
        (FOLDER / f"{name}.pickle").write_bytes(content)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, servers.ScriptedServer(scratch) as running:
        write_files(running.folder)
        serve(running)
        record(running.folder, running)
