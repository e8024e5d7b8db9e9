"""Each rule of `check`, held against ONNX's own checker where that has the rule too."""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import AttributeProto, MapProto, OptionalProto, SequenceProto, TensorProto, helper
from onnx.numpy_helper import from_array, from_dict, from_list, from_optional

ROOT = Path(__file__).parents[2]
DATA = b"0123456789"


def sound_model():
    """Its operators are of a domain that ONNX has no schemas for, so only structure decides."""

    def node(inputs, outputs, op="Op", **attributes):
        return helper.make_node(op, inputs, outputs, domain="x", **attributes)

    def value(name):
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [2])

    far = TensorProto(name="far", data_type=TensorProto.UINT8, dims=[4], data_location="EXTERNAL")
    for key, text in (("location", "data"), ("offset", "6"), ("length", "4")):
        far.external_data.add(key=key, value=text)
    dense = [
        from_array(np.float32([1, 2]), "raw"),
        helper.make_tensor("typed", TensorProto.INT64, [2], [1, 300]),
        far,
    ]
    indices = helper.make_tensor("", TensorProto.INT64, [2, 2], [0, 1, 1, 2])
    sparse = helper.make_sparse_tensor(from_array(np.float32([1, 2]), "few"), indices, [2, 3])
    body = helper.make_graph([node(["a", "i"], ["o"])], "body", [value("i")], [value("o")])
    nodes = [
        node(["in", "", "raw"], ["a", ""], name="first", k=1, t=from_array(np.int8(1))),
        node(["few"], ["out"], name="second", body=body),
    ]
    graph = helper.make_graph(nodes, "main", [value("in")], [value("out")], dense)
    graph.sparse_initializer.append(sparse)
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("x", 1)]
    model = helper.make_model(graph, ir_version=10, opset_imports=opsets)
    for name, callee in (("F", "G"), ("G", "Op")):
        call = node(["p"], ["q"], callee)
        call.attribute.add(name="k", type=AttributeProto.INT, ref_attr_name="k")
        model.functions.append(helper.make_function("x", name, ["p"], ["q"], [call], opsets))
        model.functions[-1].attribute_proto.append(helper.make_attribute("k", 1))
    helper.set_model_props(model, {"a": "1", "b": "2"})
    return model


PLACES = {
    "m": "",
    "g": "graph",
    "first": "graph.node[0]",
    "k": "graph.node[0].attribute[0]",
    "body": "graph.node[1].attribute[0].g",
    "raw": "graph.initializer[0]",
    "typed": "graph.initializer[1]",
    "far": "graph.initializer[2]",
    "keys": "graph.initializer[2].external_data",
    "few": "graph.sparse_initializer[0]",
    "shaped": "graph.input[0].type.tensor_type",
    "f": "functions[0]",
    "ref": "functions[0].node[0].attribute[0]",
}

# A change to the sound model, then the one finding that it earns: its code and its path.
ERRORS = """
m.ir_version = 0 | bad_ir_version ir_version
m.ir_version = 99 | bad_ir_version ir_version
m.opset_import[0].version = 2**31 | bad_opset_import opset_import[0].version
m.metadata_props[1].key = 'a' | duplicate_name metadata_props[1].key
g.name = '' | missing_name {g}.name
body.name = '' | missing_name {body}.name
g.input.append(g.input[0]) | duplicate_name {g}.input[1].name
body.input.add() | missing_name {body}.input[1].name
typed.name = '' | missing_name {typed}.name
typed.name = 'few' | duplicate_name {few}.values.name
first.input[2] = 'out' | undefined_input {first}.input[2]
body.node[0].input[0] = 'out' | undefined_input {body}.node[0].input[0]
g.node.add(op_type='Op', domain='x', input=['o']) | undefined_input {g}.node[2].input[0]
first.output[1] = 'raw' | redefined_value {first}.output[1]
body.node[0].output.append('in') | redefined_value {body}.node[0].output[1]
g.output[0].name = 'o' | undefined_output {g}.output[0].name
body.output[0].name = 'a' | undefined_output {body}.output[0].name
shaped.ClearField('shape') | incomplete_type {shaped}.shape
shaped.elem_type = 0 | incomplete_type {shaped}.elem_type
shaped.elem_type = 99 | bad_data_type {shaped}.elem_type
shaped.elem_type = 25 | data_type_too_new {shaped}.elem_type
g.output[0].ClearField('type') | incomplete_type {g}.output[0].type
g.input[0].type.map_type.key_type = 7 | incomplete_type {g}.input[0].type.map_type.value_type
g.input[0].type.opaque_type.domain = 'x' | incomplete_type {g}.input[0].type.opaque_type.name
first.op_type = '' | missing_op_type {first}.op_type
first.domain = 'y' | domain_not_imported {first}.domain
g.node.add(op_type='Op', domain='x') | unconnected_node {g}.node[2]
k.name = 't' | duplicate_name {first}.attribute[1].name
k.name = '' | missing_name {k}.name
k.ClearField('type') | missing_attribute_type {k}.type
k.type = 1 | bad_attribute_value {k}
k.ints.append(1) | bad_attribute_value {k}
first.attribute[1].t.data_type = 0 | bad_data_type {first}.attribute[1].t.data_type
raw.data_type = 99 | bad_data_type {raw}.data_type
raw.dims[0] = -2 | bad_shape {raw}
raw.dims.extend([2**40] * 2) | bad_shape {raw}
raw.dims[0] = 3 | size_mismatch {raw}
raw.dims[0] = 0 | size_mismatch {raw}
typed.dims[0] = 3 | size_mismatch {typed}
raw.float_data.extend([1, 2]) | wrong_data_field {raw}.float_data
raw.data_type = 8 | wrong_data_field {raw}.raw_data
typed.data_type = 6 | wrong_data_field {typed}.int64_data
raw.segment.end = 2 | bad_segment {raw}.segment
raw.segment.begin = raw.segment.end = 3 | bad_segment {raw}
far.raw_data = b'1234' | wrong_data_field {far}.raw_data
del keys[0] | bad_external_data {far}
keys[1].value = '-1' | bad_external_data {far}
keys[1].value = '7' | data_file_too_short {far}
keys[2].value = '0' | size_mismatch {far}
keys[0].value = 'absent' | unreadable_data_file {far}
keys[0].value = '../data' | forbidden_location {far}
keys.append(keys[0]); keys[0].value = '..' | forbidden_location {keys}[0]
few.dims[1] = 0 | bad_shape {few}.dims
few.dims[1] = 2 | bad_sparse_index {few}.indices
few.indices.int64_data[2:] = [0, 1] | bad_sparse_index {few}.indices
few.ClearField('indices') | bad_sparse_index {few}
few.values.dims.append(1) | bad_shape {few}
f.name = '' | missing_name {f}.name
f.ClearField('domain') | missing_name {f}.domain
f.input.append('p') | duplicate_name {f}.input[1]
f.output.append('q') | duplicate_name {f}.output[1]
f.attribute.append('k') | duplicate_name {f}.attribute_proto[0].name
f.node[0].input[0] = 'in' | undefined_input {f}.node[0].input[0]
f.node[0].output.append('p') | redefined_value {f}.node[0].output[1]
del f.opset_import[1] | domain_not_imported {f}.node[0].domain
m.functions.append(f) | duplicate_name functions[2].name
m.functions[1].node[0].op_type = 'F' | recursive_function functions[1].node[0]
ref.ref_attr_name = 'j' | bad_attribute_reference {ref}.ref_attr_name
ref.type = 1 | bad_attribute_reference {ref}.ref_attr_name
f.attribute_proto.add(name='t', type=4) | bad_attribute_value {f}.attribute_proto[1]
"""
ERRORS_THAT_ONNX_MISSES = """
raw.dims[0] = 1 | size_mismatch {raw}
typed.dims[0] = 1 | size_mismatch {typed}
typed.raw_data = b'' | wrong_data_field {typed}.int64_data
far.dims[0] = 3 | size_mismatch {far}
"""
WARNINGS = """
first.name = 'second' | duplicate_name {g}.node[1].name
g.output.append(g.output[0]) | duplicate_name {g}.output[1].name
m.opset_import.add(domain='x', version=1) | duplicate_name opset_import[2].domain
body.input.add(name='raw') | shadowed_name {body}.input[1].name
k.ref_attr_name = 'r'; k.ClearField('i') | bad_attribute_reference {k}.ref_attr_name
f.output[0] = 'r' | undefined_output {f}.output[0]
m.training_info.add().algorithm.input.add(name='n') | missing_name training_info[0].algorithm.name
m.ir_version = 7; f.name = '' | missing_name {f}.name
raw.external_data.add(key='location') | bad_external_data {raw}.external_data
keys.add(key='basepath') | bad_external_data {far}.external_data[3].key
"""
SOUND = """
pass
k.ClearField('i')
m.opset_import[0].domain = 'ai.onnx'; g.node.add(op_type='Abs', input=['in'], output=['z'])
body.input[0].ClearField('type')
raw.name = 'in'; first.input[2] = ''
raw.dims[0] = 0; raw.ClearField('raw_data')
few.dims[:] = [2**40, 2**40]
m.functions.append(f); f.overload = 'other'
"""


def cases(table, *more):
    return [(*line.split(" | "), *more) for line in table.strip().splitlines()]


def findings(command, *args):
    done = command.run("check", *args, "--json")
    report = json.loads(done.stdout)
    found = [f"{each['severity']} {each['code']} {each['path']}" for each in report["findings"]]
    errors = sum(each.startswith("error") for each in found)
    assert (report["errors"], report["warnings"]) == (errors, len(found) - errors)
    assert (done.returncode, done.stderr) == (int(errors != 0), b"")
    return found


def onnx_accepts(path):
    try:
        onnx.checker.check_model(path)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return False
    return True


@pytest.fixture
def changed(save):
    """Saves the sound model and its data, after running a statement on its named places."""

    def change(statement):
        model = sound_model()
        places = {
            name: eval(f"m.{path}".rstrip("."), {"m": model}) for name, path in PLACES.items()
        }
        exec(statement, places)
        save(DATA, "data")
        save(DATA, "folder/data")
        return save(model, "folder/model.onnx")

    return change


@pytest.mark.parametrize(
    ("statement", "finding", "severity", "accepted"),
    cases(ERRORS, "error", False)
    + cases(ERRORS_THAT_ONNX_MISSES, "error", True)
    + cases(WARNINGS, "warning", True)
    + cases(SOUND, None, None, True),
)
def test_rule(command, changed, statement, finding, severity, accepted):
    path = changed(statement)
    assert findings(command, path) == (
        [f"{severity} {finding}".format(**PLACES)] if finding else []
    )
    assert onnx_accepts(path) == accepted


@pytest.mark.parametrize(
    ("statement", "finding"),
    [
        ("m.ir_version = 3", "error initializer_not_input graph.initializer[0].name"),
        ("m.ir_version = 2", "error bad_opset_import opset_import"),
        ("del m.opset_import[:]", "error bad_opset_import opset_import"),
        (
            "m.ir_version = 14; typed.Clear(); typed.data_type = 27; typed.int32_data.append(64)",
            "error value_out_of_range graph.initializer[1].int32_data",
        ),
    ],
)
def test_one_finding_among_several(command, changed, statement, finding):
    path = changed(statement)
    assert finding in findings(command, path)
    assert not onnx_accepts(path)


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        (b"first", b"fir\xff\n", "error invalid_text graph.node[0].name"),
        (b"\x01\xac\x02", b"\x01\xac\x82", "error damaged graph.initializer[1].int64_data"),
    ],
)
def test_bad_bytes(command, changed, old, new, finding):
    path = changed("pass")
    path.write_bytes(path.read_bytes().replace(old, new))
    assert findings(command, path) == [finding]


def test_prints_every_finding_and_says_what_it_leaves_out(command, changed):
    done = command.run("check", changed("first.input[0] = 'a\\x1b'; first.name = 'second'"))
    assert done.stdout.decode().splitlines() == [
        "error: graph.node[0].input[0]: 'a\\x1b' is not an input, an initializer or an earlier "
        "node's output [undefined_input]",
        "warning: graph.node[1].name: another node is named 'second' [duplicate_name]",
        "1 error, 1 warning. Operators were not checked, and shapes were not inferred.",
    ]


def test_data_files(command, changed):
    path = changed(f"keys.add(key='checksum', value='{hashlib.sha1(DATA).hexdigest()}')")
    assert findings(command, path, "--checksums") == []
    (path.parent / "data").write_bytes(DATA[::-1])
    assert findings(command, path) == []
    assert findings(command, path, "--checksums") == [f"error checksum_mismatch {PLACES['far']}"]
    (path.parent / "data").unlink()
    assert findings(command, path, "--checksums") == [f"error unreadable_data_file {PLACES['far']}"]
    assert findings(command, path, "--no-data-files") == []
    outside = changed("keys[0].value = 'sub/../../data'")
    assert findings(command, outside, "--no-data-files") == [
        f"error forbidden_location {PLACES['far']}"
    ]


ONE = from_array(np.float32([1]))
SHORT = TensorProto(data_type=TensorProto.FLOAT, dims=[2], float_data=[1])
PAIR = from_list([np.float32([1]), np.float32([2])])


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (ONE, None),
        (PAIR, None),
        (from_dict({np.int64(1): np.float32([1])}), None),
        (from_optional(None), None),
        (SHORT, "error size_mismatch "),
        (
            SequenceProto(elem_type=1, tensor_values=[ONE, SHORT]),
            "error size_mismatch tensor_values[1]",
        ),
        (SequenceProto(name="s"), "error bad_container elem_type"),
        (SequenceProto(elem_type=3, tensor_values=[ONE]), "warning bad_container elem_type"),
        (OptionalProto(name="o"), "error bad_container elem_type"),
        (OptionalProto(elem_type=1, tensor_value=SHORT), "error size_mismatch tensor_value"),
        (MapProto(key_type=7), "error bad_container values"),
        (MapProto(key_type=7, keys=[1], values=PAIR), "error bad_container values"),
        (MapProto(key_type=1, keys=[1, 2], values=PAIR), "error bad_container key_type"),
        (
            MapProto(key_type=8, keys=[1], string_keys=[b"a"], values=PAIR),
            "error bad_container string_keys",
        ),
    ],
)
def test_other_roots(command, save, message, expected):
    found = findings(command, save(message, "value.pb"), "--type", type(message).__name__)
    assert found == ([expected] if expected else [])


def test_finds_no_error_in_onnxs_own_models(command, onnx_test_models):
    for path in onnx_test_models[::25]:
        assert (command.run("check", path).returncode == 0) == onnx_accepts(path), path


def test_the_manual_lists_every_code():
    header = (ROOT / "include/onnxmap/check.hpp").read_text()
    codes = re.findall(r"^  (\w+) = \d+,", header, re.MULTILINE)
    table = (ROOT / "docs/check.md").read_text().partition("## Codes")[2]
    listed = re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)
    assert codes
    assert listed == codes


@pytest.mark.parametrize("way", [[], ["--by-ranges"]])
def test_shared_sparse_indices_are_not_read_without_end(
    command, save, make_model, make_external, way
):
    save(np.arange(1000, dtype=np.int64).tobytes(), "data")
    indices = make_external("", 1000, "data")
    indices.data_type = TensorProto.INT64
    sparse = [
        helper.make_sparse_tensor(make_external(f"s{i}", 1000, "data"), indices, [1000])
        for i in range(18)
    ]
    assert (
        command("check", save(make_model(sparse_initializer=sparse)), *way).count("were not read")
        == 2
    )
