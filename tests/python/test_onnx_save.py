"""`save`, against `onnx.save` and `onnx.load`."""

import io
import os
import resource
import signal

import numpy as np
import onnx
import pytest
from onnx import TensorProto, external_data_helper, helper, numpy_helper
from support.layers import assert_runs_as, layers, matrix, save_split

import onnxmap

EXTERNAL = {"save_as_external_data": True}


def content_of(proto):
    """Less the `data_location` that `onnx.load` sets in what it reads from a data file."""
    copy = onnx.ModelProto.FromString(proto.SerializeToString())
    for tensor in external_data_helper._get_all_tensors(copy):
        if tensor.data_location == TensorProto.DEFAULT:
            tensor.ClearField("data_location")
    return copy.SerializeToString()


def assert_loads_as(path, proto):
    is_same = content_of(onnx.load(path)) == content_of(proto)
    assert is_same


def places_in(path):
    """The location of each external tensor, by its name."""
    return {
        name: tensor.external_data[0].value
        for name, tensor in onnxmap.open(path).all_tensors()
        if tensor.external_data
    }


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out/m.onnx"


@pytest.fixture
def low_limit(monkeypatch):
    """tests/real_models passes the real one."""
    monkeypatch.setattr(onnx.checker, "MAXIMUM_PROTOBUF", 10_000)


def test_corpus(corpus, out):
    saved = 0
    for path in corpus:
        try:
            proto = onnx.load(path)
        except (onnx.checker.ValidationError, ValueError):
            continue
        before = proto.SerializeToString()
        onnxmap.save(proto, out)
        assert onnx.load(out).SerializeToString() == before, path
        for options in {}, {"size_threshold": 0, "convert_attribute": True}:
            onnxmap.save(proto, out, **EXTERNAL, **options)
            assert_loads_as(out, proto)
        assert proto.SerializeToString() == before
        saved += 1
        for file in out.parent.iterdir():
            file.unlink()
    assert saved > len(corpus) / 2


def test_a_small_model_is_one_file_with_aligned_weights(make_model, out):
    """Names of every length leave every gap to be filled."""
    tensors = [numpy_helper.from_array(matrix(n), "w" * n) for n in range(1, 131)]
    tensors.append(helper.make_tensor("typed", TensorProto.FLOAT, [5000], range(5000)))
    proto = make_model(initializer=tensors)
    onnxmap.save(proto, out)
    assert list(out.parent.iterdir()) == [out]
    assert onnx.load(out) == proto
    assert {each.file_range().offset % 64 for each in onnxmap.open(out).weights.values()} == {0}


@pytest.mark.parametrize("options", [{}, EXTERNAL], ids=str)
def test_other_readers_take_it(out, options):
    onnxmap.save(layers(), out, **options)
    assert_runs_as(out, layers())
    assert onnxmap.check(out) == []


def test_unknown_and_odd_fields_are_kept(nested_model, out):
    unknown = b"\xf8\x07\xff\x01\xf9\x0712345678\xfa\x07\x02hi\xfb\x07\x08\x01\xfc\x07\xfd\x071234"
    odd = [
        TensorProto(name="no type", raw_data=bytes(2000)),
        TensorProto(name="new type", data_type=200, dims=[3], raw_data=bytes(2000)),
        TensorProto(name="too long", data_type=1, dims=[300], raw_data=bytes(2001)),
        helper.make_tensor("integers", TensorProto.INT8, [50, 100], [-1, 1] * 2500),
    ]
    graph = nested_model.graph
    graph.initializer.extend(odd)
    branch = graph.node[0].attribute[0]
    branch.g.initializer.append(numpy_helper.from_array(matrix(0), "inner"))
    for message in nested_model, graph, graph.node[0], branch, branch.g.initializer[0]:
        message.MergeFromString(unknown + b"\x32\x02\xff\xfe"[: 4 * (message is nested_model)])
    branch.g.initializer[0].MergeFromString(b"\xfa\x7f\x02\0\0")  # The padding of `repack`.
    onnxmap.save(nested_model, out)
    assert onnx.load(out) == nested_model
    onnxmap.save(nested_model, out, **EXTERNAL)
    assert_loads_as(out, nested_model)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"convert_attribute": True},
        {"size_threshold": 0},
        {"size_threshold": 128, "convert_attribute": True},
        {"size_threshold": 4096},
        {"size_threshold": 4097},
        {"all_tensors_to_one_file": False},
    ],
    ids=str,
)
def test_it_moves_what_onnx_moves(tmp_path, out, options):
    options = {**EXTERNAL, "location": "weights.bin", **options}
    onnx.save(layers(), tmp_path / "theirs.onnx", **options)
    proto = layers()
    onnxmap.save(proto, out, **options)
    assert proto == layers()
    assert places_in(out) == places_in(tmp_path / "theirs.onnx")
    assert onnx.load(out) == onnx.load(tmp_path / "theirs.onnx")
    large = [each for each in onnxmap.open(out).weights.values() if each.nbytes >= 4096]
    assert {each.file_range().offset % (4096 if each.external_data else 64) for each in large} == {
        0
    }


def test_what_inference_reads_stays_in_the_model(make_model, out):
    proto = make_model(initializer=[numpy_helper.from_array(np.ones(200, np.int64), "sizes")])
    onnxmap.save(proto, out, **EXTERNAL)
    assert places_in(out) == {}


def test_a_tensors_name_is_no_path(make_model, out):
    names = ["../up", "/root", "a..b", "", "same", "same"]
    proto = make_model(initializer=[numpy_helper.from_array(matrix(len(x)), x) for x in names])
    onnxmap.save(proto, out, **EXTERNAL, all_tensors_to_one_file=False)
    assert_loads_as(out, proto)
    assert len(files_in(out.parent)) == 6
    assert list(out.parent.parent.iterdir()) == [out.parent]


def test_more_files_than_the_soft_limit_on_descriptors(make_model, out):
    proto = make_model(initializer=[numpy_helper.from_array(matrix(n), f"w{n}") for n in range(80)])
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    low = len(os.listdir("/proc/self/fd")) + 40, limits[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, low)
    try:
        onnxmap.save(proto, out, **EXTERNAL, all_tensors_to_one_file=False)
        assert resource.getrlimit(resource.RLIMIT_NOFILE) == low
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert_loads_as(out, proto)


def test_a_large_model_gets_a_data_file(out, low_limit):
    onnxmap.save(layers(), out)
    assert places_in(out) == dict.fromkeys(["k", "w0", "w1", "w2"], "m.onnx_data")
    assert_loads_as(out, layers())
    with pytest.raises(ValueError, match="needs a path"):
        onnxmap.save(layers(), io.BytesIO())


def test_typed_lists_move_only_if_they_must(make_model, out, request):
    values = np.arange(-5000, 5000).reshape(100, 100)
    kinds = {"f": TensorProto.FLOAT, "i": TensorProto.INT16}
    tensors = [helper.make_tensor(x, kind, values.shape, values.flat) for x, kind in kinds.items()]
    onnxmap.save(make_model(initializer=tensors), out, **EXTERNAL)
    assert places_in(out) == {}
    request.getfixturevalue("low_limit")
    onnxmap.save(make_model(initializer=tensors), out)
    assert places_in(out).keys() == kinds.keys()
    for tensor in onnx.load(out).graph.initializer:
        assert np.array_equal(numpy_helper.to_array(tensor), values)


@pytest.mark.parametrize("to_a_file_object", [False, True])
def test_a_second_save_grows_nothing(out, to_a_file_object):
    def sizes_after_saving(proto):
        if to_a_file_object:
            with out.open("wb") as file:
                onnxmap.save(proto, file, **EXTERNAL)
        else:
            onnxmap.save(proto, out, **EXTERNAL)
        assert_loads_as(out, proto)
        return {name: len(content) for name, content in files_in(out.parent).items()}

    first = sizes_after_saving(layers())
    proto = onnxmap.load(out)
    proto.graph.initializer[0].raw_data = matrix(9).tobytes()
    assert sizes_after_saving(proto) == first


def test_marked_tensors_go_where_they_are_marked_for(out):
    proto = layers()
    external_data_helper.convert_model_to_external_data(proto, location="marked.bin")
    before = proto.SerializeToString()
    for _ in range(2):
        onnxmap.save(proto, out)
    assert proto.SerializeToString() == before
    assert places_in(out) == dict.fromkeys(["w0", "w1", "w2"], "marked.bin")
    assert (out.parent / "marked.bin").stat().st_size == 3 * 4096
    assert_loads_as(out, layers())


@pytest.mark.parametrize("location", ["../up", "/up", "notes.txt", "m.onnx", ""])
def test_a_mark_harms_no_file(out, location):
    (out.parent / "notes.txt").write_text("mine")
    proto = layers()
    external_data_helper.set_external_data(proto.graph.initializer[0], location)
    with pytest.raises(onnxmap.Error):
        onnxmap.save(proto, out)
    with out.open("wb") as file, pytest.raises(onnxmap.Error):
        onnxmap.save(proto, file)
    assert files_in(out.parent) == {"notes.txt": b"mine", "m.onnx": b""}
    assert list(out.parent.parent.iterdir()) == [out.parent]


def test_data_that_was_not_loaded_is_spared(out):
    proto = onnxmap.load(save_split(layers(), out), load_external_data=False)
    proto.graph.initializer.append(numpy_helper.from_array(matrix(7), "new"))
    expected = layers()
    expected.graph.initializer.append(proto.graph.initializer[-1])
    with pytest.raises(onnxmap.Error, match="keeps data in the file"):
        onnxmap.save(proto, out, **EXTERNAL, location="m.onnx_data")
    onnxmap.save(proto, out, **EXTERNAL)
    assert_loads_as(out, expected)


def test_the_usual_name_gives_way_to_a_file_that_has_it(out):
    (out.parent / "m.onnx_data").write_text("mine")
    for seed in range(2):
        proto = layers()
        proto.graph.initializer[0].raw_data = matrix(seed).tobytes()
        onnxmap.save(proto, out, **EXTERNAL)
        assert_loads_as(out, proto)
    assert files_in(out.parent).keys() == {"m.onnx", "m.onnx_data", "m.onnx_data2"}
    assert (out.parent / "m.onnx_data").read_text() == "mine"


def test_what_is_no_whole_proto_is_refused(save, out):
    draft = onnxmap.edit(save(layers()))
    for target in out, io.BytesIO():
        with pytest.raises(onnxmap.Error, match="draft"):
            onnxmap.save(draft.proto, target)
    for wrong in draft, onnxmap.open(save(layers())), layers().graph:
        with pytest.raises(TypeError, match=r"expected an onnx\.ModelProto"):
            onnxmap.save(wrong, out)
    assert not out.exists()


def test_bytes_and_file_objects():
    class Trickle(io.RawIOBase):
        content = b""

        def write(self, content):
            self.content += content[:1000]
            return min(len(content), 1000)

    whole, trickle = io.BytesIO(), Trickle()
    onnxmap.save(layers().SerializeToString(), whole)
    onnxmap.save(layers(), trickle)
    assert onnx.load_from_string(whole.getvalue()) == layers()
    assert trickle.content == whole.getvalue()


@pytest.mark.parametrize(("name", "form"), [("m.json", None), ("m.txtpb", None), ("m", "json")])
def test_text_forms(tmp_path, out, name, form):
    ours = out.with_name(name)
    onnx.save(layers(), tmp_path / name, form)
    onnxmap.save(layers(), ours, form)
    assert ours.read_bytes() == (tmp_path / name).read_bytes()
    for seed in range(2):
        proto = layers()
        proto.graph.initializer[0].raw_data = matrix(seed).tobytes()
        onnxmap.save(proto, ours, form, **EXTERNAL, location="data")
        assert content_of(onnx.load(ours, form)) == content_of(proto)
    assert ours.with_name("data").stat().st_size == 3 * 4096


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("options", [{}, EXTERNAL], ids=str)
def test_a_kill_or_ctrl_c_leaves_the_old_model(out, options):
    onnxmap.save(layers(), out, **options)
    before, proto = files_in(out.parent), layers()
    proto.graph.initializer[0].raw_data = matrix(9).tobytes()

    def save_until(stop):
        onnxmap.save(proto, out, **options, progress=lambda *_: os.kill(os.getpid(), stop))

    with pytest.raises(KeyboardInterrupt):
        save_until(signal.SIGINT)
    if (child := os.fork()) == 0:
        try:
            save_until(signal.SIGKILL)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert files_in(out.parent) == before


def test_progress_ends_at_the_size_of_the_files(out):
    seen = []
    onnxmap.save(layers(), out, **EXTERNAL, progress=lambda *both: seen.append(both))
    total = sum(map(len, files_in(out.parent).values()))
    assert seen[-1] == (total, total)
