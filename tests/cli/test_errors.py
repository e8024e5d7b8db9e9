"""A file that is not a sound model gets an error that says what it is."""

import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import struct
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

SAMPLE = (Path(__file__).parents[2] / "examples" / "sample.onnx").read_bytes()
MODEL = onnx.load_from_string(SAMPLE)
LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"4d" * 32 + b"\nsize 90405214\n"


def written(write, *args, **options):
    buffer = io.BytesIO()
    write(buffer, *args, **options)
    return buffer.getvalue()


def write_tar(buffer):
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        entry = tarfile.TarInfo("model.onnx")
        entry.size = len(SAMPLE)
        archive.addfile(entry, io.BytesIO(SAMPLE))


def as_text(form):
    return onnx.serialization.registry.get(form).serialize_proto(MODEL)


def safetensors(header_size):
    header = json.dumps({"w": {"dtype": "U8", "shape": [1], "data_offsets": [0, 1]}})
    return struct.pack("<Q", header_size) + header.ljust(header_size).encode() + b"\x01"


def field(number, payload):
    return bytes([number << 3 | 2, len(payload)]) + payload


GRAPH_DEF = field(1, field(1, b"x") + field(2, b"Placeholder"))
TENSOR = numpy_helper.from_array(np.ones((2, 3), np.float32), "input")

MISTAKES = [
    ("the file is empty", lambda: b""),
    ("Git LFS pointer, not the 90405214-byte file", lambda: LFS),
    ("zeros in place of its content", lambda: bytes(5000)),
    (f"turns to zeros after {len(SAMPLE)} bytes", lambda: SAMPLE + bytes(3)),
    ("turns to zeros", lambda: SAMPLE[:300].ljust(len(SAMPLE), b"\0")),
    ("HTML page", lambda: b"\n\n<!doctype html>\n<title>404</title>"),
    ("HTML page", lambda: b"\xef\xbb\xbf<HTML><body>Forbidden</body></HTML>"),
    ("XML", lambda: b'<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>'),
    ("OpenVINO", lambda: b'<?xml version="1.0"?>\n<net name="m" version="11">'),
    ("JSON, perhaps", lambda: b'{"error": "Invalid username or password."}'),
    ("text that starts 'Entry not found'", lambda: b"Entry not found"),
    ("protobuf's text form", lambda: as_text("textproto")),
    ("protobuf's text form", lambda: b"# A comment\n" + as_text("textproto")),
    ("ONNX's JSON form", lambda: as_text("json")),
    ("ONNX's text syntax", lambda: as_text("onnxtxt")),
    ("single tensor", TENSOR.SerializeToString),
    ("single tensor", numpy_helper.from_array(np.float32(1)).SerializeToString),
    ("single tensor", numpy_helper.from_array(np.ones(5000, np.int8)).SerializeToString),
    ("single tensor", helper.make_tensor("", TensorProto.INT64, [2], [8, 1]).SerializeToString),
    ("single tensor", helper.make_tensor("s", TensorProto.STRING, [1], [b"a"]).SerializeToString),
    ("GraphDef", lambda: GRAPH_DEF),
    ("bare graph", MODEL.graph.SerializeToString),
    ("SavedModel", lambda: b"\x08\x01" + field(2, field(2, GRAPH_DEF))),
    ("it has no graph", onnx.ModelProto(ir_version=8, producer_name="p").SerializeToString),
    ("gzip", lambda: gzip.compress(gzip.compress(SAMPLE))),
    ("xz", lambda: gzip.compress(lzma.compress(SAMPLE))),
    ("bzip2", lambda: gzip.compress(bz2.compress(SAMPLE))),
    ("zstd", lambda: gzip.compress(b"\x28\xb5\x2f\xfd\x20\x02\x11\x00\x00\x08\x07")),
    # As pzstd starts.
    ("zstd", lambda: gzip.compress(b"\x50\x2a\x4d\x18\x04\x00\x00\x00\x0b\x00\x00\x00")),
    ("tar archive", lambda: written(write_tar)),
    ("zip archive", lambda: written(np.savez, w=np.ones(3))),
    (".npy array", lambda: written(np.save, np.ones(3))),
    ("pickle", lambda: pickle.dumps({"w": [1.0]}, protocol=2)),
    ("pickle", lambda: pickle.dumps({"w": [1.0]}, protocol=5)),
    ("safetensors", lambda: safetensors(64)),
    ("safetensors", lambda: safetensors(0x108)),
    (".ort model", lambda: b"\x14\0\0\0ORTM" + bytes(24)),
    ("TensorFlow Lite", lambda: b"\x1c\0\0\0TFL3" + bytes(24)),
    ("GGUF", lambda: b"GGUF\x03\0\0\0" + bytes(16)),
    ("HDF5", lambda: b"\x89HDF\r\n\x1a\n" + bytes(16)),
]


@pytest.mark.filterwarnings("ignore:The onnxtxt format")
@pytest.mark.parametrize(("cause", "content"), MISTAKES, ids=[cause for cause, _ in MISTAKES])
def test_names_what_the_file_is(command, save, cause, content):
    message = command.error("check", save(content()))
    assert "model.onnx: " in message
    assert cause in message


def test_a_cut_download_gives_both_sizes(command, save):
    graph = MODEL.graph.SerializeToString()
    message = command.error("check", save(SAMPLE[:500]))
    assert f"expected at least {SAMPLE.index(graph) + len(graph)} bytes, found 500" in message


def test_damage_gives_its_offset_and_path(command, save):
    offset = SAMPLE.index(MODEL.graph.node[2].SerializeToString())
    message = command.error("check", save(SAMPLE[:offset] + b"\xf7" + SAMPLE[offset + 1 :]))
    assert f"(at graph.node[2], byte {offset})" in message


def test_a_folder(command, tmp_path):
    assert "a folder, not a file; name the .onnx file" in command.error("check", tmp_path)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read any file")
def test_no_permission(command, save):
    path = save(SAMPLE)
    path.chmod(0)
    assert "Permission denied; check the permissions" in command.error("check", path)


@pytest.mark.parametrize("way", ["guarded", "copied", "unguarded"])
def test_a_file_cut_while_it_is_read(command, save, make_model, way):
    path = save(make_model([helper.make_node("Neg", ["x"], ["y"])] * 30_000))
    line = [command.program, "dump", path] + (["--no-map"] if way == "copied" else [])
    whole = command("dump", path).encode()
    with path.open("r+b" if way == "unguarded" else "rb"):  # A writer rules out a guard.
        child = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
        first = child.stdout.read(1)  # It has opened the file, and soon waits for room in the pipe.
    os.truncate(path, 0)
    rest, message = child.communicate(timeout=60)
    if way == "unguarded":
        assert child.returncode == 1 and b"has changed" in message
    else:
        assert (child.returncode, first + rest) == (0, whole)


@pytest.mark.parametrize("message", ["TensorProto", "GraphProto"])
def test_a_model_taken_for_another_message_is_not_called_damaged(command, save, message):
    said = f"not a binary ONNX {message}: it is a whole model"
    assert said in command.error("tensors", save(SAMPLE), "--type", message)
    assert said in command.error("tensors", "-", "--type", message, input=SAMPLE)
