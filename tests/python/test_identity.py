"""Pickles, copies and skeletons outlive the files that they were made from."""

import copy
import os
import pickle
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import numpy_helper

import onnxmap

ONES = np.ones(100_000, np.float32)
ONE_EDIT = np.where(np.arange(ONES.size) == 12_345, 2, ONES)
every_layout = pytest.mark.parametrize("external", [False, True], ids=["inline", "external"])


@pytest.fixture
def publish(tmp_path, make_model):
    """Renames new files into place. Their sizes do not depend on the values."""

    def write(array, external=False):
        staging, folder = tmp_path / "staging", tmp_path / "model"
        staging.mkdir(exist_ok=True), folder.mkdir(exist_ok=True)
        model = make_model(initializer=[numpy_helper.from_array(array, "w")])
        onnx.save(model, staging / "m.onnx", save_as_external_data=external, location="m.data")
        for file in sorted(staging.iterdir()):
            file.replace(folder / file.name)
        return folder / "m.onnx"

    return write


def raises_changed(call, *args):
    with pytest.raises(onnxmap.Error, match="has changed") as raised:
        call(*args)
    assert raised.value.code == "changed" and isinstance(raised.value, OSError)


@every_layout
@pytest.mark.parametrize("mapped", [True, False])
def test_a_pickle_refuses_other_weights(publish, external, mapped):
    model = onnxmap.open(publish(ONES, external), map=mapped)
    pickles = [pickle.dumps(part) for part in (model, model.weights, model.weights["w"])]
    publish(ONE_EDIT, external)
    for each in pickles:
        raises_changed(pickle.loads, each)


@every_layout
def test_a_pickle_made_too_late_refuses_them_too(publish, external):
    tensor = onnxmap.open(publish(ONES, external)).weights["w"]
    publish(ONE_EDIT, external)
    raises_changed(lambda: pickle.loads(pickle.dumps(tensor)))


def test_a_pickle_from_memory_refuses_other_data(publish):
    path = publish(ONES, external=True)
    tensor = onnxmap.open(path.read_bytes(), base_folder=path.parent).weights["w"]
    pickled = pickle.dumps(tensor)
    assert np.array_equal(pickle.loads(pickled), ONES)
    publish(ONE_EDIT, external=True)
    raises_changed(pickle.loads, pickled)


@every_layout
def test_a_pickle_takes_a_touched_file_or_a_copy(publish, external):
    path = publish(ONES, external)
    pickled = pickle.dumps(onnxmap.open(path).weights["w"])
    for file in path.parent.iterdir():
        os.utime(file, (1, 1))
    assert np.array_equal(pickle.loads(pickled), ONES)
    publish(ONES, external)
    assert np.array_equal(pickle.loads(pickled), ONES)


@pytest.mark.parametrize("missing_for", ["sender", "worker"])
def test_data_may_arrive_after_a_pickle(publish, tmp_path, missing_for):
    path = publish(ONES, external=True)
    pickled = pickle.dumps(onnxmap.open(path))
    away = path.with_name("m.data").replace(tmp_path / "away")
    if missing_for == "sender":
        pickled = pickle.dumps(onnxmap.open(path))
    assert pickle.loads(pickled).weights["w"].shape == ONES.shape
    away.replace(path.with_name("m.data"))
    assert np.array_equal(pickle.loads(pickled).weights["w"], ONES)


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


def edit_in_place(path):
    with path.open("r+b") as file:
        file.seek(12_345_678)
        file.write(b"!")


def test_a_large_model_is_told_by_every_byte_and_read_once(save, make_model, make_external):
    size = 257 << 20
    os.truncate(data := save(b"", "data"), size)
    # Tensors that overlap cost no more.
    tensors = [make_external(f"w{n}", size - n, "data", offset=n) for n in range(50)]
    model = onnxmap.open(save(make_model(initializer=tensors)))
    before = bytes_read()
    pickles = [pickle.dumps(part) for part in (model, model.weights["w0"])]
    for each in pickles:
        pickle.dumps(pickle.loads(each))
    assert bytes_read() - before < 1.1 * size
    del model
    edit_in_place(data)
    raises_changed(pickle.loads, pickles[0])


@every_layout
def test_a_worker_reads_an_untouched_file_not_at_all_and_a_copy_once(publish, tmp_path, external):
    path = publish(np.tile(ONES, 10), external)
    (tmp_path / "pickle").write_bytes(pickle.dumps(onnxmap.open(path, by_ranges=True)))
    script = f"""
import os, pathlib, pickle, onnxmap
def cost():
    read = lambda: int(pathlib.Path("/proc/self/io").read_text().split()[1])
    before = read()
    pickle.loads(pathlib.Path("pickle").read_bytes())
    return round((read() - before) / {10 * ONES.nbytes})
untouched = cost()
for file in pathlib.Path("model").iterdir():
    os.utime(file)
print(untouched, cost(), cost())
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"0 1 0\n"


def test_a_large_skeleton_reads_no_weights_until_it_is_pickled(publish, tmp_path):
    path = publish(np.tile(ONES, 50), external=True)
    time.sleep(0.03)  # A file that is opened in the clock's tick of its last change is read once.
    before = bytes_read()
    skeleton, unpickled = onnxmap.make_skeleton(path), onnxmap.make_skeleton(path)
    assert bytes_read() - before < 1 << 20
    stored = pickle.dumps(skeleton)
    data = Path(shutil.copy(path.with_name("m.data"), tmp_path)).replace(path.with_name("m.data"))
    pickle.loads(stored).session_options()
    edit_in_place(data)
    raises_changed(pickle.loads(stored).session_options)
    raises_changed(unpickled.session_options)
    raises_changed(pickle.dumps, unpickled)


def test_a_failed_read_leaves_no_file_out_of_a_pickle(publish):
    path = publish(ONES, external=True)
    with pytest.raises(OSError, match="ZeroDivisionError"):
        pickle.dumps(onnxmap.open(path, resolver=lambda _: 1 / 0))


def test_the_messages_of_one_pickle_share_a_mapping(publish):
    path = publish(ONES)
    model = onnxmap.open(path)
    first, second = pickle.loads(pickle.dumps([model.weights["w"], model.graph.initializer[0]]))
    assert first == second
    assert Path("/proc/self/maps").read_text().count(str(path)) == 2  # The other is the original's.


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_opens_nothing(publish, duplicate):
    path = publish(ONES)
    model = onnxmap.open(path)
    path.unlink()
    twin = duplicate(model)
    parts = [duplicate(model.weights)["w"], duplicate(model.graph.initializer)[0]]
    parts.append(duplicate(model.weights["w"]))
    model.close()
    for tensor in (twin.weights["w"], *parts):
        assert np.array_equal(tensor, ONES)


@pytest.mark.parametrize("options", [{}, {"base_folder": "."}])
def test_a_deep_copy_does_not_follow_a_buffer(publish, options):
    content = bytearray(publish(ONES).read_bytes())
    twin = copy.deepcopy(onnxmap.open(content, **options))
    content.clear()
    assert np.array_equal(twin.weights["w"], ONES)


def test_nor_that_of_a_safetensors_file():
    content = bytearray(safetensors.numpy.save({"w": ONES}))
    twin = copy.deepcopy(onnxmap.open_safetensors(content))
    content[:] = bytes(len(content))
    assert np.array_equal(twin.weights["w"], ONES)


def test_a_skeleton_after_repacking_in_place(publish):
    model = onnxmap.open(publish(ONES))
    onnxmap.repack(model, model.path, inline=True)
    raises_changed(onnxmap.make_skeleton, model)


@every_layout
def test_a_stale_skeleton_gives_no_session_options(publish, external):
    path = publish(ONES, external)
    skeleton = onnxmap.make_skeleton(path)
    os.utime(path)
    pickle.loads(pickle.dumps(skeleton)).session_options()
    publish(ONE_EDIT, external)
    raises_changed(skeleton.session_options)


def test_overwrite(publish, tmp_path):
    path = publish(ONES)
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(onnxmap.Error, match="overwrite"):
        onnxmap.repack(path, tmp_path / "out.onnx", external="config.json")
    onnxmap.repack(path, tmp_path / "out.onnx", external="config.json", overwrite=True)
    assert (tmp_path / "config.json").read_bytes() == ONES.tobytes()


def test_a_writer_that_is_overtaken_does_not_mix_the_two(publish, save, make_model):
    path = publish(ONES, external=True)
    tensors = [numpy_helper.from_array(a, name) for name, a in (("v", ONES * 7), ("w", ONE_EDIT))]
    rival = save(make_model(initializer=tensors), "rival.onnx")

    def overtake(done, total):
        onnxmap.repack(rival, path, external="m.data")

    raises_changed(lambda: onnxmap.repack(path, path, metadata={"k": "v"}, progress=overtake))
    assert onnxmap.diff(rival, path) == []


def test_a_file_system_with_one_inode_for_all_files(save, make_model, make_external, tmp_path):
    library = tmp_path / "one_inode.so"
    source = Path(__file__).with_name("one_inode.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    save(b"aaaa", "a"), save(b"bbbb", "b"), save(b"cccc", "c")
    save(make_model(initializer=[make_external(name, 4, name) for name in "ab"]), "m.onnx")
    save(make_model(initializer=[make_external(name, 4, name) for name in "ba"]), "n.onnx")
    time.sleep(0.03)
    script = """
import os, onnxmap
assert os.stat("a").st_ino == os.stat("b").st_ino
print([bytes(tensor.bytes()) for tensor in onnxmap.open("m.onnx").weights.values()])
model = onnxmap.open("m.onnx")
os.replace("c", "a"), os.replace("n.onnx", "m.onnx")
try:
    model.weights["a"].bytes()
except onnxmap.Error as error:
    print(error.code)
"""
    environment = os.environ | {"LD_PRELOAD": str(library)}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert output.splitlines() == [b"[b'aaaa', b'bbbb']", b"changed"]
