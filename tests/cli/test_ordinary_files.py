"""Files as real writers, tools and downloads leave them."""

import bz2
import gzip
import json
import shutil
import subprocess

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper


@pytest.fixture
def small(make_model):
    return make_model(initializer=[numpy_helper.from_array(np.float32([1, 2]), "w")])


def zstd(content):
    return subprocess.run(["zstd", "-c"], input=content, capture_output=True, check=True).stdout


ENDINGS = [b"", b"\0", bytes(512), bytes(200_000), b"\n", b"junk", bytes(9) + b"junk"]


@pytest.mark.parametrize("ending", ENDINGS, ids=range(len(ENDINGS)))
@pytest.mark.parametrize(
    ("tool", "compress"), [("gzip", gzip.compress), ("bzip2", bz2.compress), ("zstd", zstd)]
)
def test_an_ending_is_read_if_the_compressor_reads_it(command, save, small, tool, compress, ending):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    path = save(compress(small.SerializeToString()) + ending)
    theirs = subprocess.run([tool, "-dc"], input=path.read_bytes(), capture_output=True)
    assert (command.run("tensors", path).returncode == 0) == (theirs.returncode == 0)


def test_every_skippable_frame_of_zstd(command, save, small):
    packed = zstd(small.SerializeToString())
    for mark in range(0x50, 0x60):
        path = save(bytes([mark, 0x2A, 0x4D, 0x18, 1, 0, 0, 0, 7]) + packed)
        assert command.json("info", path)["tensors"] == 1


def sequence(name):
    return numpy_helper.from_list([np.float32([1])], name).SerializeToString()


WEIGHTS = np.arange(1024, dtype=np.float32).tobytes()
OTHERS = [
    ("m.onnx_data", WEIGHTS, "data file"),
    ("m.onnx.data", bytes(4096), "data file"),
    ("m.onnx_data_1", WEIGHTS[4:], "data file"),
    ("._m.onnx", bytes.fromhex("0005160700020000") + b"Mac OS X".ljust(16), "macOS"),
    ("m.onnx", b"7z\xbc\xaf\x27\x1c\0\4" + bytes(24), "7z"),
    ("m.onnx", "<html>Sign in</html>".encode("utf-16"), "UTF-16 text: an HTML page"),
    ("m.onnx", "some notes on it".encode("utf-16-be"), "UTF-16 text"),
    ("m.onnx", "some notes on it".encode("utf-16-le"), "UTF-16 text"),
    ("input.pb", sequence(None), "SequenceProto"),
    ("input.pb", sequence("x"), "SequenceProto"),
    ("input.pb", helper.make_tensor("s", TensorProto.INT8, [], [-3]), "a single tensor"),
]


@pytest.mark.parametrize(("name", "content", "verdict"), OTHERS, ids=range(len(OTHERS)))
def test_another_kind_of_file_is_named(command, save, name, content, verdict):
    assert verdict in command.error("info", save(content, name))


def test_a_model_may_have_the_name_of_a_data_file(command, save, small):
    assert command("info", save(small, "model.bin"))
    assert "cut short" in command.error("info", save(small.SerializeToString()[:-9], "model.bin"))


@pytest.fixture
def compiled(make_model):
    def make(embed_mode, context):
        settings = {"embed_mode": embed_mode, "ep_cache_context": context}
        model = make_model([helper.make_node("EPContext", [], ["y"], "", "", "com.microsoft")])
        model.graph.node[0].attribute.extend(helper.make_attribute(*s) for s in settings.items())
        model.opset_import.add(domain="com.microsoft", version=1)
        return model

    return make


def test_an_engine_file_is_known(command, save, compiled, tmp_path):
    path = save(compiled(0, b"context.bin"))
    (finding,) = json.loads(command.run("check", path, "--json").stdout)["findings"]
    assert finding["code"] == "unreadable_data_file"
    assert "engine file 'context.bin'" in finding["message"]

    save(bytes(64), "context.bin")
    command("check", path)
    assert command.json("info", path)["engine_files"] == [
        {"location": "context.bin", "file_bytes": 64}
    ]
    assert "context.bin" in command("info", path)
    command("repack", path, tmp_path / "beside.onnx")


@pytest.mark.parametrize("job", ["repack", "repack --inline", "repack --external=d", "cut"])
def test_a_model_goes_only_where_its_engine_is(command, save, compiled, job):
    model = compiled(0, b"context.bin")
    model.graph.output.append(helper.make_tensor_value_info("y", TensorProto.FLOAT, [1]))
    path, engine = save(model), save(b"engine", "context.bin")
    other = save(b"ENGINE", "other/context.bin")
    line = (*job.split(), path, other.with_name("m.onnx"))
    assert "a different file has its name" in command.error(*line)
    other.unlink()
    assert "engine file 'context.bin' would not resolve" in command.error(*line)
    assert list(other.parent.iterdir()) == []
    shutil.copy(engine, other)
    command(*line)
    command("check", line[-1])


@pytest.mark.parametrize("holder", ["training graph", "default"])
def test_an_engine_file_counts_wherever_its_node_is(command, save, compiled, holder):
    model = compiled(0, b"context.bin")
    if holder == "default":
        function = model.functions.add(name="F", domain="local")
        function.attribute_proto.append(helper.make_attribute("body", model.graph))
    else:
        model.training_info.add().algorithm.CopyFrom(model.graph)
    del model.graph.node[:]
    path, engine = save(model), save(b"engine", "context.bin")
    assert "choose another name" in command.error("repack", path, engine, "--overwrite")
    assert engine.read_bytes() == b"engine"


def test_an_engine_file_is_not_replaced(command, save, compiled, small):
    model = compiled(0, b"context.bin")
    model.graph.initializer.append(numpy_helper.from_array(np.ones(999), "w"))
    path, engine = save(model), save(b"engine", "context.bin")
    assert "'model.onnx' keeps data" in command.error("repack", save(small, "small.onnx"), engine)
    for rest in [engine], [path, "--external=context.bin"]:
        assert "choose another name" in command.error("repack", path, *rest, "--overwrite")
    assert engine.read_bytes() == b"engine"


@pytest.mark.parametrize("verb", [["nodes", "--json"], ["dump"], ["dump", "--json"]], ids=" ".join)
def test_a_large_attribute_can_be_left_out(command, save, compiled, verb):
    path = save(compiled(1, b"engine" * 2000))
    assert len(command(*verb, path)) > 12_000
    short = command(*verb, path, "--max-attribute-bytes", "1KiB")
    assert len(short) < 1000
    assert "ep_cache_context" in short


def test_info_counts_a_constants_list_apart(command, save, make_model):
    node = helper.make_node("Constant", [], ["k"], value_floats=[0.5] * 300)
    alone = save(make_model([node]))
    assert command.json("info", alone)["constant_list_elements"] == 300
    assert "Not counted: 300 numbers" in command("info", alone)


def test_a_data_file_is_counted_once(command, save, make_model, make_external):
    save(bytes(1000), "m.data")
    tensors = [
        make_external("a", 100, "m.data"),
        make_external("b", 100, "./m.data"),
        make_external("c", 100, "m.data", offset=50),
        make_external("d", 7, "absent"),
    ]
    path = save(make_model(initializer=tensors))
    found, absent = command.json("info", path)["data_files"]
    assert found == {"location": "m.data", "tensors": 3, "parameters": 300} | {
        "bytes": 300,
        "used_bytes": 150,
        "file_bytes": 1000,
    }
    assert absent["file_bytes"] is None
    assert "in a file of" in command("info", path)


def findings(command, *args):
    report = json.loads(command.run("check", "--json", *args).stdout)
    return [(each["severity"], each["code"]) for each in report["findings"]]


@pytest.mark.parametrize("location", ["..\\w", ".", "sub/", "sub/.", "a/../../w", "C:\\w"])
def test_a_location_that_is_no_file_below_the_folder(
    command, save, make_model, make_external, location
):
    path = save(make_model(initializer=[make_external("w", 1, location)]))
    assert findings(command, path, "--no-data-files") == [("error", "forbidden_location")]


def test_a_folder_that_the_caller_allows_is_still_an_error(
    command, save, make_model, make_external
):
    data = save(b"1", "store/w")
    path = save(make_model(initializer=[make_external("w", 1, "../store/w")]), "model/m.onnx")
    assert findings(command, path) == [("error", "forbidden_location")]
    allowed = ["--allow-root", data.parent]
    assert findings(command, path, *allowed) == [("error", "forbidden_location")]
    assert command.run("check", path, *allowed).returncode == 1
    assert findings(command, path, *allowed, "--no-data-files") == [("error", "forbidden_location")]


def test_check_notes_what_onnx_refuses(command, save, make_model, make_external):
    save(b"1", "sub/w")
    backslash = make_model(initializer=[make_external("w", 1, "sub\\w")])
    overflow = make_model(initializer=[TensorProto(name="w", data_type=1, dims=[2**62, 2**62, 0])])
    aliased = make_model()
    imports = [helper.make_opsetid("ai.onnx", aliased.opset_import[0].version)]
    body = [helper.make_node("Relu", ["x"], ["y"])]
    aliased.functions.append(helper.make_function("local", "F", ["x"], ["y"], body, imports))
    for model, expected in (
        (backslash, ("warning", "forbidden_location")),
        (overflow, ("error", "bad_shape")),
        (aliased, ("error", "domain_not_imported")),
    ):
        with pytest.raises(onnx.checker.ValidationError):
            onnx.checker.check_model(save(model))
        assert findings(command, save(model)) == [expected]


def test_check_warns_of_a_file_that_protobuf_cannot_read(command, save, small):
    path = save(small.SerializeToString() + bytes.fromhex("fa7f 8080808008"))
    with path.open("r+b") as file:
        file.truncate(path.stat().st_size + 2**31)
    assert findings(command, path) == [("warning", "too_large")]


def test_check_takes_several_files_and_always_prints_json(command, save, small, tmp_path):
    good, absent, packed = save(small), tmp_path / "absent", save(gzip.compress(b"x"), "m.gz")
    assert findings(command, absent) == [("error", "not_found")]
    done = command.run("check", good, absent, packed, "--json")
    assert done.returncode == 1
    reports = [(each["file"], each["errors"]) for each in json.loads(done.stdout)]
    assert reports == [(str(good), 0), (str(absent), 1), (str(packed), 1)]
    assert command("check", good, good).count(f"{good}: 0 errors") == 2


def test_check_tells_a_late_value_from_a_missing_one(command, save, make_model):
    reader, maker = helper.make_node("Relu", ["a"], ["y"]), helper.make_node("Zero", [], ["a"])
    assert b"out of order" in command.run("check", save(make_model([reader, maker]))).stdout
    assert b"is not an input" in command.run("check", save(make_model([reader]))).stdout


def test_check_needs_no_mappings(command, save, make_model, make_external):
    tensors = [make_external(name, 2000, save(bytes(2000), name).name) for name in "abc"]
    path = save(make_model(initializer=tensors))
    command("check", path, "--max-mappings", 1)
    assert "--max-mappings" in command.error("tensors", path, "--hash", "--max-mappings", 1)


def test_messages_name_their_cure(command, save, small, make_model, make_external):
    assert "--max-nesting" in command.error("info", save(small), "--max-nesting", 1)
    piped = {"input": small.SerializeToString()}
    for flag in ("--max-record", "--max-stream"):
        assert flag in command.error("info", "-", flag, 8, **piped)
    renamed = save(make_model(initializer=[make_external("w", 1, "old.data")]))
    assert "--relocate" in command.error("tensors", renamed, "--hash")
    bare = command.error("repack", renamed, "out.onnx", "--external", code=2)
    assert "--external needs a value" in bare


def test_dump_prints_one_message(command, save, nested_model):
    path = save(nested_model)
    text = command("dump", path, "--part", "graph.node[1].attribute[1]")
    assert text == str(nested_model.graph.node[1].attribute[1])
    for wrong in ("graph.node[9]", "graph.node", "graph.name", "graph[0]", "graph.node[x]", "no"):
        assert "no message at" in command.error("dump", path, "--part", wrong)
