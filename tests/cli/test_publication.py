"""A model and its data appear as one, and no other file is harmed."""

import os
import re
import shutil
import struct
import subprocess

import numpy as np
import onnx
import pytest
from onnx import numpy_helper


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def source(save, make_model):
    """The small tensor stays in the model, so a mix of two models shows."""

    def write(name, value):
        arrays = {"small": np.full(1, value, "f4"), "w": np.full(1024, value, "f4")}
        tensors = [numpy_helper.from_array(array, key) for key, array in arrays.items()]
        return save(make_model(initializer=tensors), name)

    return write


def values_in(path):
    tensors = onnx.load(path).graph.initializer
    return {value for tensor in tensors for value in numpy_helper.to_array(tensor).tolist()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a.onnx --external model.data", "b.onnx --external model.data"),
        ("a --external model.data", "b.onnx --external ./model.data"),
        ("a.onnx --external sub/model.data", "b.onnx --external sub/model.data"),
        ("sub/a.onnx --external model.data", "b.onnx --external sub/model.data"),
        ("a.onnx --external model.data", "model.data --inline"),
        ("a.onnx --skeleton", "one.onnx --inline"),
        ("a.onnx --external sub/model.data", "sub/b.onnx --external model.data"),
        ("a.onnx --external sub/deep/model.data", "sub/deep/b.onnx --external model.data"),
        ("a.onnx --external sub/deep/model.data", "sub/deep/model.data --inline"),
    ],
)
def test_another_models_data_is_taken_only_on_request(command, source, tmp_path, first, second):
    source("one.onnx", 1), source("two.onnx", 2)
    (tmp_path / "sub/deep").mkdir(parents=True)
    command("repack", "one.onnx", *first.split())
    before = contents(tmp_path)
    message = command.error("repack", "two.onnx", *second.split())
    assert f"'{os.path.basename(first.split()[0])}' keeps data" in message
    assert "--overwrite" in message
    assert contents(tmp_path) == before
    command("repack", "two.onnx", *second.split(), "--overwrite")
    assert values_in(second.split()[0]) == {2}


def test_a_model_that_waits_for_its_data_is_not_given_anothers(command, source):
    command("repack", source("one.onnx", 1), "a.onnx", "--external", "model.data")
    os.remove("model.data")
    line = ("repack", source("two.onnx", 2), "b.onnx", "--external", "model.data")
    assert "a.onnx" in command.error(*line)


def test_extract_leaves_another_models_data(command, source):
    command("repack", source("one.onnx", 1), "a.onnx", "--external", "w.bin")
    assert "a.onnx" in command.error("extract", source("two.onnx", 2), "w.bin", "--match", "w")
    assert values_in("a.onnx") == {1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("other.onnx", b"\x08\x0a\x3a\xff"),
        ("model.bin", onnx.ModelProto(ir_version=8, graph={"name": "g"}).SerializeToString()),
        ("tokenizer.json", b"{}"),
        ("out.onnx_data", np.arange(999, dtype="f4").tobytes()),
        ("zeros.data", bytes(4096)),
        ("empty.bin", b""),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_other_files_are_replaced_only_on_request(command, source, save, name, content):
    line = ("repack", source("one.onnx", 1), "out.onnx", "--external", name)
    path = save(content, name)
    assert "something other" in command.error(*line)
    assert path.read_bytes() == content
    command(*line, "--overwrite")
    assert values_in("out.onnx") == {1}


def test_a_skeleton_above_keeps_its_target(command, source, tmp_path):
    target = source("a/b/m.onnx", 1)
    command("repack", target, "skeleton.onnx", "--skeleton")
    (tmp_path / "link").symlink_to("a/b")
    for output in target, "link/m.onnx":
        message = command.error("repack", target, output, "--inline")
        assert f"'skeleton.onnx' keeps data in this file, from the folder '{tmp_path}'" in message
    assert values_in("skeleton.onnx") == {1}


def test_a_skeletons_target_is_not_its_own_data(command, source):
    command("repack", source("one.onnx", 1), "out.onnx", "--skeleton")
    line = ("repack", source("two.onnx", 2), "out.onnx", "--external", "one.onnx")
    assert "--overwrite" in command.error(*line)
    assert values_in("one.onnx") == {1}


def test_the_same_job_takes_over_the_data_that_it_left(command, source):
    line = ("repack", source("one.onnx", 1), "out.onnx", "--external", "out.data")
    command(*line)
    os.remove("out.onnx")
    command(*line)
    assert values_in("out.onnx") == {1}


@pytest.mark.parametrize("name", ["link/d", "c:/d", "#left-out-0", os.fsdecode(b"\xff")], ids=ascii)
def test_no_model_gets_a_location_that_readers_refuse(command, source, name):
    os.mkdir("c:")
    os.symlink("c:", "link")
    lines = [(source("one.onnx", 1), "out.onnx", "--external", name)]
    if name != "link/d":
        lines.append((source(name, 1), "out.onnx", "--skeleton"))
    for line in lines:
        done = command.run("repack", *line)
        assert done.returncode != 0
        assert re.search(b"; (give that file another name|name the real folder)", done.stderr)
    assert not os.path.exists("out.onnx")


def test_a_script_runs_twice(command, source):
    source("one.onnx", 1)
    for _ in range(2):
        command("repack", "one.onnx", "aligned.onnx", "--inline")
        command("repack", "aligned.onnx", "skeleton.onnx", "--skeleton")
        command("repack", "one.onnx", "split.onnx", "--external", "split.data")
        command("repack", "split.onnx", "tagged.onnx", "--set-metadata", "k=v")
    assert values_in("skeleton.onnx") == values_in("tagged.onnx") == {1}


def test_a_rerun_keeps_the_names(command, source, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/latest.onnx").symlink_to("m.onnx")
    for value in (1, 1, 2):
        command("repack", source("in.onnx", value), "out/m.onnx", "--external", "m.data")
        assert values_in("out/m.onnx") == {value}
    command("repack", "out/m.onnx", "out/m.onnx", "--external", "m.data", "--align", 16)
    assert values_in("out/m.onnx") == {2}
    assert sorted(os.listdir("out")) == ["latest.onnx", "m.data", "m.onnx"]

    shutil.copy("out/m.onnx", "out/backup.onnx")
    line = ("repack", source("in.onnx", 3), "out/m.onnx", "--external", "m.data")
    assert "backup.onnx" in command.error(*line)


def test_three_hundred_races_of_two_writers(command, source, tmp_path):
    sources = [source(f"in/{value}.onnx", value) for value in (1, 2)]
    for race in range(300):
        # A third of them start from an empty folder, and the rest from the last winner.
        if race % 3 == 0:
            shutil.rmtree("out", ignore_errors=True)
            os.mkdir("out")
        writers = [
            subprocess.Popen([command.program, "repack", each, "out/m.onnx", "--external", "d"])
            for each in sources
        ]
        assert [writer.wait(60) for writer in writers] == [0, 0]
        assert values_in("out/m.onnx") in ({1}, {2})
        assert sorted(os.listdir("out")) == ["d", "m.onnx"]


def mode_of(path):
    return os.stat(path).st_mode & 0o777


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644])
def test_new_files_are_no_more_open_than_the_model(command, source, mode):
    source("m.onnx", 1).chmod(mode)
    command("repack", "m.onnx", "copy.onnx", "--external", "copy.data", umask=0)
    command("extract", "m.onnx", "m.safetensors", umask=0)
    command("repack", "m.onnx", "m.onnx", "--external", "m.data", umask=0)
    assert {name: mode_of(name) for name in os.listdir()} == dict.fromkeys(os.listdir(), mode)

    os.chmod("m.data", 0o600)
    command("repack", "m.onnx", "gathered.onnx", "--inline", umask=0)
    assert mode_of("gathered.onnx") == 0o600


def test_a_read_only_source_gives_a_writable_output(command, source):
    source("m.onnx", 1).chmod(0o444)
    command("repack", "m.onnx", "out.onnx", umask=0o027)
    assert mode_of("out.onnx") == 0o640


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_stays(command, source):
    os.chown(source("m.onnx", 1), 1234, 5678)
    os.chmod("m.onnx", 0o640)
    command("repack", "m.onnx", "m.onnx", "--external", "m.data")
    for name in ("m.onnx", "m.data"):
        assert (os.stat(name).st_uid, os.stat(name).st_gid, mode_of(name)) == (1234, 5678, 0o640)
    command("repack", "m.onnx", "copy.onnx", "--inline")
    assert mode_of("copy.onnx") == 0o600  # Its group is not the one that could read the model.


def test_an_access_list_stays(command, source):
    name, anyone = "system.posix_acl_access", 0xFFFFFFFF
    entries = [(1, 6, anyone), (2, 4, 1234), (4, 0, anyone), (16, 4, anyone), (32, 0, anyone)]
    one_more_reader = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *e) for e in entries)
    try:
        os.setxattr(source("m.onnx", 1), name, one_more_reader)
    except OSError:
        pytest.skip("this file system has no access lists")
    command("repack", "m.onnx", "m.onnx", "--external", "m.data")
    assert os.getxattr("m.onnx", name) == os.getxattr("m.data", name) == one_more_reader
