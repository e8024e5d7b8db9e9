"""Files that change on overlay mounts, as in a container, and on FUSE mounts."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from onnx import numpy_helper

import onnxmap


@pytest.fixture
def holding(make_model):
    def make(value):
        weight = numpy_helper.from_array(np.full(1 << 18, value, np.float32), "w")
        return make_model(initializer=[weight]).SerializeToString()

    return make


@pytest.fixture
def source(tmp_path, holding):
    """The file that lies under the mount."""
    (tmp_path / "source").mkdir()
    path = tmp_path / "source/model.onnx"
    path.write_bytes(holding(1))
    return path


@pytest.fixture
def mount(tmp_path):
    """Runs a command that takes a mount point last, and gives the model's path there."""
    point = tmp_path / "mounted"
    point.mkdir()

    def run(*line):
        if not shutil.which(line[0]):
            pytest.skip(f"{line[0]} is not installed")
        if os.geteuid() != 0 or subprocess.run([*line, point], check=False).returncode != 0:
            pytest.skip("this process may not mount that")
        return point / "model.onnx"

    yield run
    subprocess.run(["umount", "--lazy", point], capture_output=True, check=False)


@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize("is_copied_up", [False, True])
def test_a_file_of_an_image_keeps_its_values(
    tmp_path, source, mount, holding, is_linked, is_copied_up
):
    if is_linked:
        os.link(source, source.with_name("other"))
    for name in ("upper", "work"):
        (tmp_path / name).mkdir()
    layers = f"lowerdir={source.parent},upperdir={tmp_path}/upper,workdir={tmp_path}/work"
    path = mount("mount", "-t", "overlay", "-o", layers, "overlay")
    model = onnxmap.open(path)
    before = model.weights["w"].numpy()
    if is_copied_up:
        path.chmod(0o600)
    subprocess.run(["dd", "status=none", f"of={path}"], input=holding(2), timeout=20, check=True)
    assert (before == 1).all()
    assert (model.weights["w"].numpy() == 1).all()


@pytest.mark.parametrize("access", ["ro", "rw"])
def test_a_write_behind_a_mount_that_remembers_stamps_is_noticed(source, mount, holding, access):
    path = mount("bindfs", "-o", f"{access},attr_timeout=60,entry_timeout=60", source.parent)
    weight = onnxmap.open(path).weights["w"]
    subprocess.run(["dd", "status=none", f"of={source}"], input=holding(2), check=True)
    with pytest.raises(onnxmap.Error) as failure:
        weight.numpy()
    assert failure.value.code == "changed"


def test_a_file_that_grew_behind_such_a_mount_opens_whole(source, mount, holding):
    source.write_bytes(b"")
    path = mount("bindfs", "-o", "ro,attr_timeout=60,entry_timeout=60", source.parent)
    assert path.stat().st_size == 0
    source.write_bytes(holding(2))
    assert (onnxmap.open(path).weights["w"].numpy() == 2).all()
