import hashlib
import resource

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def hashes(command, path, *options, **process):
    return [row["sha256"] for row in command.json("tensors", path, "--hash", *options, **process)]


def test_every_tensor_lists_in_file_order(command, save, nested_model):
    path = save(nested_model)
    rows = command.json("tensors", path, "--hash")
    assert [row["name"] for row in rows] == ["k", "w", "s", "", "rate"]
    for row, line in zip(rows, command("tensors", path, "--hash").splitlines()[1:], strict=True):
        tensor = eval("model." + row["path"], {"model": nested_model})
        array = numpy_helper.to_array(tensor)
        assert row["dtype"] == TensorProto.DataType.Name(tensor.data_type)
        assert (row["shape"], row["storage"], row["file"]) == (tensor.dims, "raw", "model.onnx")
        assert path.read_bytes()[row["offset"] :][: row["bytes"]] == array.tobytes()
        assert row["aligned"] == (row["offset"] % array.dtype.alignment == 0)
        assert row["sha256"] == sha256(array.tobytes())
        assert line.split()[-2:] == [row["path"], row["sha256"]]
        assert ("misaligned" in line) != row["aligned"]


def test_the_hash_does_not_depend_on_storage(command, save, make_model, make_external):
    save(b"..\x01\x02\xff", "data.bin")
    tensors = [
        make_external("outside", 3, "data.bin", offset=2),
        helper.make_tensor("strings", TensorProto.STRING, [1], [b"a"]),
        helper.make_tensor("typed", TensorProto.UINT8, [3], [1, 2, 255]),
        helper.make_tensor("floats", TensorProto.FLOAT, [1], [1.5]),
        helper.make_tensor("empty", TensorProto.FLOAT, [0], []),
    ]
    rows = command.json("tensors", save(make_model(initializer=tensors)), "--hash")
    assert [(row["storage"], row["file"], row["bytes"], row["sha256"]) for row in rows] == [
        ("external", "data.bin", 3, sha256(b"\x01\x02\xff")),
        ("typed", None, None, None),
        ("typed", None, 3, sha256(b"\x01\x02\xff")),
        ("typed", "model.onnx", 4, sha256(np.float32(1.5).tobytes())),
        ("typed", None, 0, sha256(b"")),
    ]


def test_a_tensor_file_larger_than_a_chunk(command, save):
    array = np.arange(5_000_000)
    path = save(numpy_helper.from_array(array), "input.pb")
    assert hashes(command, path, "--type", "TensorProto") == [sha256(array.tobytes())]


@pytest.mark.parametrize(
    ("globs", "names"),
    [(["w"], ["w"]), (["[ks]", "r*"], ["k", "s", "rate"]), ([""], [""])],
)
def test_match(command, save, nested_model, globs, names):
    options = [word for glob in globs for word in ("--match", glob)]
    assert [row["name"] for row in command.json("tensors", *options, save(nested_model))] == names


def test_unreadable_tensors_list_but_do_not_hash(command, save, make_model, make_external):
    tensors = [
        TensorProto(name="negative", data_type=TensorProto.FLOAT, dims=[-1], raw_data=b"1234"),
        TensorProto(name="novel", data_type=99, dims=[1], raw_data=b"1"),
        make_external("missing", 4, "absent.bin"),
        make_external("nonsense", 4, "absent.bin", offset="x"),
        numpy_helper.from_array(np.uint8([1]), "good"),
    ]
    path = save(make_model(initializer=tensors))
    rows = command.json("tensors", path)
    assert [(row["dtype"], row["bytes"], row["file"]) for row in rows[:4]] == [
        ("FLOAT", None, None),
        ("UNKNOWN(99)", None, None),
        ("UINT8", 4, "absent.bin"),
        ("UINT8", 4, None),
    ]
    assert len(command("tensors", path).splitlines()) == 6
    for tensor in tensors[:4]:
        assert tensor.name in command.error("tensors", path, "--hash", "--match", tensor.name)
    assert hashes(command, path, "--match", "good") == [sha256(b"\x01")]


def test_where_data_files_may_lie(command, save, make_model, make_external):
    data = save(b"abcd", "store/data.bin")
    path = save(make_model(initializer=[make_external("w", 4, "data.bin")]), "model/model.onnx")
    want = [sha256(b"abcd")]
    assert "data.bin" in command.error("tensors", path, "--hash")
    assert hashes(command, path, "--base-folder", data.parent) == want
    assert hashes(command, path, "--base-folder", data.parent, "--no-map") == want

    (path.parent / "data.bin").symlink_to(data)
    allowed = ["--allow-root", data.parent]
    assert "data.bin" in command.error("tensors", path, "--hash")
    assert hashes(command, path, *allowed) == want
    assert "link" in command.error("tensors", path, "--hash", *allowed, "--strict-links")


def test_more_data_files_than_descriptors(command, save, make_model, make_external):
    names = [f"{i:03}" for i in range(200)]
    for name in names:
        save(name.encode(), name)
    path = save(make_model(initializer=[make_external(name, 3, name) for name in names]))

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    assert hashes(command, path, preexec_fn=limit) == [sha256(name.encode()) for name in names]
    assert "map" in command.error("tensors", path, "--hash", "--max-mappings", 0)


@pytest.mark.parametrize(
    "line", ["tensors --match none", "tensors --parameters --match none", "nodes --op none"]
)
def test_a_choice_of_nothing_fails_as_it_does_for_extract(command, save, nested_model, line):
    done = command.run(*line.split(), save(nested_model), "--json")
    assert (done.returncode, done.stdout.strip()) == (1, b"[]")
    assert b"was chosen; check the" in done.stderr
