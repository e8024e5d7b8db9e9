import json

import numpy as np
import onnx
import pytest
from google.protobuf import json_format, text_format
from onnx import TensorProto, helper, numpy_helper

both_forms = pytest.mark.parametrize("form", ["text", "json"])


def read_back(command, path, kind, form, *options):
    text = command("dump", path, "--format", form, "--type", kind.DESCRIPTOR.name, *options)
    return (json_format if form == "json" else text_format).Parse(text, kind())


@both_forms
def test_models_read_back(command, save, nested_model, onnx_test_models, form):
    for path in [save(nested_model), *onnx_test_models[::10]]:
        want = onnx.ModelProto.FromString(path.read_bytes())
        assert read_back(command, path, onnx.ModelProto, form, "--data") == want, path


def test_forms_are_protobufs_own(command, save, nested_model):
    path = save(nested_model)
    assert command("dump", path, "--data") == text_format.MessageToString(nested_model)
    as_json = command("dump", path, "--data", "--format", "json")
    assert json.loads(as_json) == json_format.MessageToDict(nested_model)


@both_forms
def test_numbers_keep_their_bits(command, save, form):
    # The shortest digits of the last one change when they are read as a double and narrowed.
    edges = np.uint32([0x80000000, 0x7F7FFFFF, 0xFF7FFFFF, 0x7F800000, 0xFF800000, 1, 0x15AE43FD])
    drawn = np.random.default_rng(0).integers(0, 0x7F800000, 5000, np.uint32)
    tensor = TensorProto(
        float_data=[*np.concatenate([edges, drawn]).view(np.float32), np.nan],
        double_data=[-0.0, 5e-324, 1e15, 1e22, np.finfo(np.float64).max, -np.inf, np.nan],
        int32_data=[-(2**31), 2**31 - 1],
        int64_data=[-(2**63), 2**63 - 1],
        uint64_data=[2**64 - 1],
    )
    got = read_back(command, save(tensor), TensorProto, form, "--data")
    assert got.SerializeToString() == tensor.SerializeToString()


@both_forms
@pytest.mark.parametrize("size", [0, 1, 3072, 3073, 300_001])
def test_bytes_and_strings_read_back(command, save, form, size):
    tensor = TensorProto(
        name="",
        doc_string="é\"'\\\n\x001\x1b\u202e😀",
        raw_data=np.random.default_rng(size).bytes(size),
        string_data=[b"", bytes(range(256))],
    )
    tensor.metadata_props.add(key='重み "\\" 😀')
    assert read_back(command, save(tensor), TensorProto, form, "--data") == tensor


@both_forms
def test_payloads_need_the_data_option(command, save, make_model, make_external, form):
    model = make_model(
        [helper.make_node("Op", [], [], s="kept", floats=[1.0])],
        initializer=[
            numpy_helper.from_array(np.float32([1, 2]), "raw"),
            helper.make_tensor("typed", TensorProto.INT64, [1], [5]),
            helper.make_tensor("strings", TensorProto.STRING, [1], [b"a"]),
            make_external("outside", 4, "absent.bin"),
        ],
    )
    path = save(model)
    for tensor in model.graph.initializer:
        for field in ("raw_data", "int64_data", "string_data"):
            tensor.ClearField(field)
    assert read_back(command, path, onnx.ModelProto, form) == model
    assert command("dump", path).count("# data omitted") == 3


def test_an_unknown_field_is_noted(command, save):
    path = save(b"\x42\x01w\x98\x06\x01")
    text = command("dump", path, "--type", "TensorProto", "--data")
    assert text == 'name: "w"\n# unknown field 99 omitted\n'


@both_forms
def test_damage_inside_a_payload_is_an_error(command, save, form):
    path = save(b"\x08\x02\x10\x07\x3a\x0c\x01" + b"\x80" * 10 + b"\x01")
    message = command.error("dump", path, "--type", "TensorProto", "--data", "--format", form)
    assert "damaged" in message


@both_forms
def test_damage_met_late_leaves_a_dump_that_does_not_parse(command, save, make_model, form):
    sound = numpy_helper.from_array(np.zeros(200_000, np.uint8))
    last = helper.make_tensor("last", TensorProto.INT64, [2], [1, -1])
    content = make_model(initializer=[sound, last]).SerializeToString()
    path = save(content.replace(b"\x01" + b"\xff" * 9, b"\xff" * 10))
    done = command.run("dump", path, "--data", "--format", form)
    assert done.returncode == 1
    assert b"initializer[1]" in done.stderr
    assert len(done.stdout) > 200_000
    reader = json_format if form == "json" else text_format
    with pytest.raises(reader.ParseError):
        reader.Parse(done.stdout.decode(), onnx.ModelProto())
