"""What holds for every verb."""

import json
import os
import re

import pytest
from onnx import TensorProto, helper

VERBS = ["info", "nodes", "tensors", "dump"]
every_verb = pytest.mark.parametrize("verb", VERBS)


def test_version(command):
    assert re.fullmatch(r"onnxmap \d+\.\d+\.\d+\n", command("--version"))


def test_every_verb_has_help_with_an_example(command):
    verbs = re.findall(r"^  (\w+)  ", command("--help"), re.MULTILINE)
    assert set(verbs) >= set(VERBS)
    for verb in verbs:
        assert f"Examples:\n  onnxmap {verb} " in command(verb, "--help")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Usage"),
        ("model.onnx", "'model.onnx' is not a verb"),
        ("info", "FILE"),
        ("info a b", "b"),
        ("info a --hash", "--hash"),
        ("info a --max-nesting -1", "--max-nesting"),
        ("info a --max-nesting 4294967297", "at most 1000"),
        ("dump a --format xml", "text, json"),
        ("dump a --type Tensor", "TensorProto"),
        ("tensors a --base-folder absent", "not a folder"),
    ],
)
def test_wrong_usage(command, tmp_path, line, cause):
    assert cause in command.error(*line.split(), code=2, cwd=tmp_path)


@every_verb
def test_bad_input(command, save, nested_model, tmp_path, verb):
    assert "absent.onnx" in command.error(verb, tmp_path / "absent.onnx")
    assert "cut short" in command.error(verb, save(nested_model.SerializeToString()[:100]))
    assert "nest" in command.error(verb, save(nested_model), "--max-nesting", 3)


@every_verb
def test_the_deepest_model_that_may_be_allowed(command, save, verb):
    def record(tag, content):
        size = len(content)
        return bytes([tag, size & 0x7F | 0x80, size >> 7]) + content

    graph = record(0x2A, b"\x42\x04last")
    for _ in range(332):
        graph = record(0x0A, record(0x2A, record(0x32, graph)))
    text = command(verb, save(record(0x3A, graph)), "--max-nesting", 1000)
    mark, count = {
        "info": ("Nodes: 332 ", 1),
        "nodes": ("()", 332),
        "tensors": ("node[0]", 332),
        "dump": ("node {", 332),
    }[verb]
    assert text.count(mark) == count


@every_verb
def test_reading_into_memory_changes_nothing(command, save, nested_model, verb):
    path = save(nested_model)
    assert command(verb, path, "--no-map") == command(verb, path)


@every_verb
def test_a_full_disk_is_an_error(command, save, nested_model, verb):
    with open("/dev/full", "wb") as full:
        assert "No space left" in command.error(verb, save(nested_model), stdout=full)
        assert "cannot write" in command.error(verb, "--help", stdout=full)


@every_verb
def test_a_closed_pipe_is_quiet(command, save, nested_model, verb):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        # Python ignores SIGPIPE, and so would a child that left it as it was.
        done = command.run(verb, save(nested_model), stdout=pipe, restore_signals=False)
    assert done.stderr == b""


@every_verb
@pytest.mark.parametrize(
    "hostile", [b'\x1b[2J\n\x00"\\\r\x07', b"\xc2\x9b\xe2\x80\xae\xff\xc0\x80ab"]
)
def test_a_models_text_stays_text(command, save, make_model, make_external, verb, hostile):
    mark = "#" * len(hostile)
    body = helper.make_graph([helper.make_node(mark, [], [])], mark, [], [])
    node = helper.make_node(mark, [mark], [mark], mark, domain=mark, s=mark, **{mark: body})
    value = helper.make_tensor_value_info(mark, TensorProto.FLOAT, [mark])
    model = make_model([node], [value], [value], initializer=[make_external(mark + "w", 1, mark)])
    model.producer_name = model.doc_string = model.opset_import[0].domain = mark
    model.functions.append(helper.make_function(mark, mark, [], [], [node], []))
    helper.set_model_props(model, {mark: mark})
    lines = command(verb, save(model)).count("\n")

    path = save(model.SerializeToString().replace(mark.encode(), hostile))
    text = command(verb, path)
    as_json = command(verb, path, "--format=json" if verb == "dump" else "--json")
    assert text.count("\n") == lines
    assert (text + as_json).replace("\n", "").isprintable()
    assert json.loads(as_json)


def test_a_stray_argument_is_shown_unless_it_may_be_a_secret(command):
    assert "b:0" in command.error("cut", "m", "out", "--output", "a:0", "b:0", code=2)
    assert "1234" not in command.error("info", "m", "Key:1234", code=2)
