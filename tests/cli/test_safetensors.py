"""Reading safetensors files, against the safetensors package."""

import gzip
import hashlib
import json
import struct

import ml_dtypes
import numpy as np
import pytest
import safetensors
import safetensors.numpy
from onnx import TensorProto, helper

TYPES = ["f2", "f4", "f8", "c8", "?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]


def framed(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def entry(begin=0, end=4, **changes):
    return {"dtype": "F32", "shape": [1], "data_offsets": [begin, end]} | changes


@pytest.mark.parametrize("loading", [[], ["--no-map"], ["--by-ranges"]])
def test_tensors_lists_what_the_package_wrote(command, save, loading):
    arrays = {kind: np.arange(600).reshape(20, 30).astype(kind) for kind in TYPES}
    arrays |= {"": np.array(1.5), 'é"\n': np.zeros((0, 3)), "b": np.ones(3, ml_dtypes.bfloat16)}
    content = safetensors.numpy.save(arrays, {"format": "np"})
    rows = command.json("tensors", save(content, "blob"), "--hash", *loading)
    assert sorted(row["name"] for row in rows) == sorted(arrays)
    assert [row["offset"] for row in rows] == sorted(row["offset"] for row in rows)
    for row in rows:
        array = arrays[row["name"]]
        assert row["dtype"] == TensorProto.DataType.Name(
            helper.np_dtype_to_tensor_dtype(array.dtype)
        )
        assert (row["shape"], row["file"]) == (list(array.shape), "blob")
        assert content[row["offset"] :][: row["bytes"]] == array.tobytes()
        assert row["sha256"] == hashlib.sha256(array.tobytes()).hexdigest()


def test_a_link_may_lead_anywhere(command, save, tmp_path):
    link = tmp_path / "snapshot/model.safetensors"
    link.parent.mkdir()
    link.symlink_to(save(framed({"w": entry()}, b"abcd"), "blobs/0123"))
    (row,) = command.json("tensors", link, "--hash")
    assert row["sha256"] == hashlib.sha256(b"abcd").hexdigest()


@pytest.mark.parametrize("header", [b"{}", b'{"__metadata__":null}  ', b'{"__metadata__":{}}'])
def test_no_tensors(command, save, header):
    assert safetensors.deserialize(framed(header)) == []
    assert command.json("tensors", save(framed(header))) == []


ONE = json.dumps(entry()).encode()
NOTES = {"note": {"shape": [{"dtype": None}, [], 1.5]}, "flag": True, "text": "x", "n": -1}


@pytest.mark.parametrize("loading", [[], ["--by-ranges"]])
@pytest.mark.parametrize(
    "header",
    [
        b' \n{"w":' + ONE + b"}",
        b"\t" * 5000 + b'{\r\n"w":' + ONE + b"}",
        b'{\t"w":' + ONE + b"}",
        {"w": NOTES | entry()},
        {"w": entry() | NOTES},
    ],
    ids=["space", "much space", "tab", "notes first", "notes last"],
)
def test_what_the_package_allows_is_read(command, save, header, loading):
    assert safetensors.numpy.load(framed(header, b"abcd"))["w"].tobytes() == b"abcd"
    (row,) = command.json("tensors", save(framed(header, b"abcd")), "--hash", *loading)
    assert (row["name"], row["shape"]) == ("w", [1])
    assert row["sha256"] == hashlib.sha256(b"abcd").hexdigest()


FAULTS = {
    "it has no shape": framed({"w": {"dtype": "F32", "data_offsets": [0, 4]}}, b"abcd"),
    "'F33' is unknown": framed({"w": entry(dtype="F33")}, b"abcd"),
    "'' is unknown": framed({"w": entry(dtype="")}, b"abcd"),
    "dtype must be a string": framed({"w": entry(dtype=1)}, b"abcd"),
    "shape must be a list": framed({"w": entry(shape=[-1])}, b"abcd"),
    "list of whole numbers": framed({"w": entry(shape=[1.0])}, b"abcd"),
    "below 2^63": framed(b'{"w":{"shape":' + b"[" * 100_000),
    "nested too deeply": framed(b'{"w":{"note":' + b"[" * 100_000),
    "must be two numbers": framed({"w": entry(data_offsets=[0, 4, 4])}, b"abcd"),
    "'w': it must be an object": framed({"w": []}),
    "needs 8 bytes": framed({"w": entry(shape=[2])}, b"abcd"),
    "are [4, 0]": framed({"w": entry(4, 0)}, b"abcd"),
    "overflows": framed({"w": entry(shape=[2**62, 4])}, b"abcd"),
    "whole bytes": framed({"w": entry(0, 2, dtype="F4", shape=[3])}, b"ab"),
    "overlaps": framed({"a": entry(), "b": entry(2, 6)}, b"abcdef"),
    "a gap": framed({"w": entry(1, 5)}, b"abcde"),
    "4 bytes of data, but 3": framed({"w": entry()}, b"abc"),
    "4 bytes of data, but 5": framed({"w": entry()}, b"abcde"),
    "the file has only 20": framed({"w": entry()})[:20],
    "the limit is 100000000": struct.pack("<Q", 100_000_001) + b"{}",
    "dtype occurs twice": framed(b'{"w":{"dtype":"F32",' + ONE[1:] + b"}", b"abcd"),
    "object of UTF-8 strings": framed({"__metadata__": {"a": 1}}),
    "is not UTF-8": framed(b'{"\xff":' + ONE + b"}", b"abcd"),
    "not JSON at its byte 4": framed(b'{"w"}'),
    "holds a NUL": framed(b"{}\0"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_what_the_package_refuses_is_refused_with_its_cause(command, save, cause):
    with pytest.raises(safetensors.SafetensorError):
        safetensors.deserialize(FAULTS[cause])
    message = command.error("tensors", save(FAULTS[cause], "w.safetensors"))
    assert "w.safetensors: " in message
    assert cause in message


def test_what_could_be_read_in_two_ways_is_refused(command, save):
    twice = framed(b'{"w":' + ONE + b',"w":' + ONE + b"}", b"abcd")
    assert "'w' occurs twice" in command.error("tensors", save(twice))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_from_a_pipe_or_a_compressed_file(command, save, pack):
    array = np.arange(200_000, dtype="f4")
    plain = safetensors.numpy.save({"w": array})
    for source, given in (("-", pack(plain)), (save(pack(plain), "packed"), None)):
        (row,) = command.json("tensors", source, "--hash", input=given)
        assert row["sha256"] == hashlib.sha256(array.tobytes()).hexdigest()
        assert command.json("diff", source, save(plain, "plain"), input=given) == []
    assert "-: " in command.error("tensors", "-", input=pack(plain[:-1]))
