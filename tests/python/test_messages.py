"""Messages and lists behave as those of `onnx` do."""

import functools
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import pytest
from google.protobuf.descriptor import FieldDescriptor
from onnx import helper, numpy_helper

import onnxmap

PROJECT = Path(__file__).parents[2]


def descriptors():
    files = (onnx.ModelProto, onnx.SequenceProto, onnx.OperatorSetProto)
    outer = [d for file in files for d in file.DESCRIPTOR.file.message_types_by_name.values()]
    return outer + [inner for descriptor in outer for inner in descriptor.nested_types]


def class_in(package, descriptor):
    return functools.reduce(getattr, descriptor.full_name.split(".")[1:], package)


def assert_same_value(ours, theirs, field):
    if field.message_type:
        assert_same_message(ours, theirs)
    else:
        assert type(ours) is (memoryview if field.name == "raw_data" else type(theirs))
        assert ours == theirs or (ours != ours and theirs != theirs)


def assert_same_message(ours, theirs):
    assert type(ours) is class_in(onnxmap, theirs.DESCRIPTOR)
    assert [f.name for f, _ in ours.ListFields()] == [f.name for f, _ in theirs.ListFields()]
    for oneof in theirs.DESCRIPTOR.oneofs:
        assert ours.WhichOneof(oneof.name) == theirs.WhichOneof(oneof.name)
        assert ours.HasField(oneof.name) == theirs.HasField(oneof.name)
    for field in theirs.DESCRIPTOR.fields:
        mine, wanted = getattr(ours, field.name), getattr(theirs, field.name)
        if field.is_repeated:
            assert len(mine) == len(wanted)
            for pair in zip(mine, wanted, strict=True):
                assert_same_value(*pair, field)
        else:
            assert ours.HasField(field.name) == theirs.HasField(field.name)
            if field.message_type and not theirs.HasField(field.name):
                assert mine.ListFields() == []
            else:
                assert_same_value(mine, wanted, field)
    if isinstance(theirs, onnx.TensorProto) and theirs.data_type and not theirs.HasField("segment"):
        array, wanted = ours.numpy(), numpy_helper.to_array(theirs)
        assert (array.dtype, array.shape) == (wanted.dtype, wanted.shape)
        if array.dtype == object:
            assert array.tolist() == wanted.tolist()
        else:
            assert array.tobytes() == wanted.tobytes()


def test_every_field_and_array_of_onnx_test_models(onnx_test_models):
    for path in onnx_test_models:
        assert_same_message(onnxmap.open(path), onnx.load(path))


def test_every_expected_output_of_onnx_test_models(onnx_test_models):
    kinds = {"sequence_type": "SequenceProto", "optional_type": "OptionalProto"}
    seen = set()
    for path in onnx_test_models:
        for index, output in enumerate(onnxmap.open(path).graph.output):
            name = kinds.get(output.type.WhichOneof("value"), "TensorProto")
            for data in path.parent.glob(f"*/output_{index}.pb"):
                theirs = getattr(onnx, name).FromString(data.read_bytes())
                assert_same_message(onnxmap.open_as(getattr(onnxmap, name), data), theirs)
                seen.add(name)
    assert len(seen) == 3


EXTREMES = {
    FieldDescriptor.TYPE_INT32: [-(2**31), 2**31 - 1],
    FieldDescriptor.TYPE_INT64: [-(2**63), 2**63 - 1],
    FieldDescriptor.TYPE_UINT64: [2**64 - 1, 0],
    FieldDescriptor.TYPE_FLOAT: [0.1, float("nan")],
    FieldDescriptor.TYPE_DOUBLE: [0.1, -float("inf")],
    FieldDescriptor.TYPE_ENUM: [1],
    FieldDescriptor.TYPE_STRING: ["naïve\0", ""],
    FieldDescriptor.TYPE_BYTES: [b"\xff\0", b"plain"],
}


@pytest.mark.parametrize("descriptor", descriptors(), ids=lambda d: d.full_name)
def test_each_class_has_the_fields_and_enums_of_its_twin(descriptor):
    ours, theirs = class_in(onnxmap, descriptor), class_in(onnx, descriptor)
    message = theirs()
    for field in descriptor.fields:
        value = getattr(message, field.name)
        if field.message_type:
            value.add() if field.is_repeated else value.SetInParent()
        elif field.is_repeated:
            value.extend(EXTREMES[field.type])
        else:
            setattr(message, field.name, EXTREMES[field.type][0])
    read = onnxmap.open_as(ours, message.SerializeToString())
    assert_same_message(read, message)
    assert read.to_proto().SerializeToString() == message.SerializeToString()
    assert repr(read).isprintable()

    def facts(fields):
        return sorted((f.number, f.name, f.type, f.is_repeated) for f in fields)

    assert facts(ours.DESCRIPTOR.fields) == facts(descriptor.fields)
    for enum in descriptor.enum_types:
        wanted = dict(getattr(theirs, enum.name).items())
        assert dict(getattr(ours, enum.name).items()) == wanted
        assert {name: getattr(read, name) for name in wanted} == wanted


def test_enums():
    types = onnxmap.TensorProto.DataType
    assert (types.Name(10), types.Value("BOOL"), types.INT8) == ("FLOAT16", 9, 3)
    assert (types.keys(), types.values()) == (
        onnx.TensorProto.DataType.keys(),
        onnx.TensorProto.DataType.values(),
    )
    assert (onnxmap.STABLE, onnxmap.IR_VERSION) == (onnx.STABLE, onnx.IR_VERSION)
    for call, argument in ((types.Name, 99), (types.Value, "REAL")):
        with pytest.raises(ValueError, match="DataType has no value"):
            call(argument)


def test_text_that_is_not_utf8_comes_as_bytes():
    content = b"\x0a\x02a\xff\x1a\x01\xc3"
    node, wanted = onnxmap.open_as(onnxmap.NodeProto, content), onnx.NodeProto.FromString(content)
    assert (node.name, node.input[0]) == (wanted.name, wanted.input[0]) == (b"\xc3", b"a\xff")


def test_joined_files_merge(nested_model):
    content = nested_model.SerializeToString() * 2
    model, wanted = onnxmap.open(content), onnx.load_from_string(content)
    assert_same_message(model, wanted)
    assert model.graph.to_proto() == wanted.graph
    assert onnx.GraphProto.FromString(model.graph.SerializeToString()) == wanted.graph
    assert model.ByteSize() == len(content)


def test_code_written_for_onnx_runs(opened, nested_model):
    model = opened(nested_model)
    for ours, theirs in zip(model.graph.node, nested_model.graph.node, strict=True):
        values = [helper.get_attribute_value(attribute) for attribute in ours.attribute]
        assert values == [helper.get_attribute_value(attribute) for attribute in theirs.attribute]
    assert numpy_helper.to_array(model.graph.initializer[0]).tolist() == [[1] * 3] * 2
    typed = opened(helper.make_tensor("t", onnx.TensorProto.INT64, [2, 1], [-1, 2**40]))
    assert numpy_helper.to_array(typed).tolist() == [[-1], [2**40]]
    for ours, theirs in zip(model.graph.input, nested_model.graph.input, strict=True):
        assert helper.printable_type(ours.type) == helper.printable_type(theirs.type)
    onnx.checker.check_tensor(model.graph.initializer[0].to_proto())


def test_lists_are_sequences(opened):
    wanted = list(range(-3, 2000))
    ints = opened(helper.make_attribute("a", wanted)).ints
    assert isinstance(ints, Sequence)
    assert (len(ints), ints[0], ints[-1], ints[np.int64(1500)]) == (2003, -3, 1999, 1497)
    for part in (slice(2, 5), slice(None, None, -7), slice(-4, 10**30), slice(5, 2)):
        assert ints[part] == wanted[part]
    assert list(reversed(ints)) == wanted[::-1]
    assert (7 in ints, -4 in ints, ints.index(0), ints.count(5)) == (True, False, 3, 1)
    assert ints == wanted == ints
    assert ints == helper.make_attribute("a", wanted).ints
    assert ints != wanted[:-1] and ints != [*wanted[:-1], 0] and ints != 3
    assert np.array(ints).tolist() == wanted
    assert repr(ints) == "[-3, -2, -1, 0, 1, 2, 3, 4, ... 1995 more]"
    for index in (2003, -2004, 10**30):
        with pytest.raises(IndexError):
            ints[index]
    with pytest.raises(TypeError):
        ints["0"]


def test_equality_goes_by_content(opened, nested_model):
    first, second = opened(nested_model), opened(nested_model)
    assert first == second == nested_model
    assert first.graph.node.index(second.graph.node[1]) == 1
    assert {node: node.op_type for node in first.graph.node}[second.graph.node[1]] == "Twice"
    assert first.graph.input[0].type != first.graph.input[1].type
    assert first.graph.node[0] != first.graph
    nested_model.graph.node[1].attribute[1].ints[1] = 2
    assert first != nested_model
    assert first != opened(nested_model)


def test_wrong_use(opened, nested_model):
    node = opened(nested_model).graph.node[0]
    for call, name in ((node.HasField, "input"), (node.HasField, "x"), (node.WhichOneof, "name")):
        with pytest.raises(ValueError, match="NodeProto has no"):
            call(name)
    with pytest.raises(AttributeError):
        node.name = "other"
    with pytest.raises(TypeError):
        onnxmap.NodeProto()
    with pytest.raises(TypeError, match="expected a GraphProto"):
        onnxmap.GraphProto.find_producer(node, "y")


def test_lookups(opened, nested_model):
    model = opened(nested_model)
    graph = model.graph
    assert graph.find_initializer("w") == graph.find_initializer(b"w") == graph.initializer[0]
    assert graph.find_initializer("s") is None
    assert graph.find_sparse_initializer("s").dims == [4]
    assert graph.find_producer("z").find_attribute("alpha").f == 0.5
    assert graph.find_producer("z").find_attribute("beta") is None
    assert [node.name for node in graph.find_consumers("x")] == ["choose"]
    assert [value.name for value in graph.required_inputs()] == ["x"]
    assert model.find_opset("ai.onnx").version == nested_model.opset_import[0].version
    assert model.functions[0].find_opset("") is None
    with pytest.raises(TypeError, match="str or bytes"):
        graph.find_initializer(3)


def test_reprs_are_short_and_escaped(opened, nested_model):
    model = opened(nested_model)
    assert repr(model).endswith(f"IR {onnx.IR_VERSION}, 2 nodes, 1 initializers>")
    assert repr(model.graph.initializer[0]) == (
        "TensorProto(dims=[2, 3], data_type=FLOAT16, name='w', raw_data=<12 bytes>)"
    )
    assert "elem_type=FLOAT, shape=TensorShapeProto(dim=['batch', 3, None])" in repr(
        model.graph.input[0]
    )
    text = repr(opened(onnx.NodeProto(name="\x1b[2J" * 1000, input=["x"] * 1000)))
    assert text.isprintable() and len(text) < 250


def test_the_stub_is_current():
    printed = subprocess.check_output([sys.executable, PROJECT / "scripts/make_python_stubs.py"])
    assert printed == (PROJECT / "python/onnxmap/_message_types.pyi").read_bytes()


def test_lists_add_up_and_tensors_have_a_size(save, nested_model):
    graph = onnxmap.open(save(nested_model)).graph
    assert [value.name for value in graph.input + graph.output] == ["x", "w", "s", "z"]
    assert graph.node[0].input + ["a"] == ["c", "a"]  # noqa: RUF005
    assert ["a"] + graph.node[0].input + graph.value_info == ["a", "c"]  # noqa: RUF005
    for tensor in (graph.initializer[0], graph.sparse_initializer[0]):
        assert (tensor.ndim, tensor.size) == (tensor.numpy().ndim, tensor.numpy().size)


def test_values_that_repeat_are_not_mixed_up(save, make_model):
    texts = [f"{number:03}" for number in range(1000)] * 2
    numbers = [-1, 0, 16383, 16384, 2**40] * 2
    node = helper.make_node("Op", texts, [], words=texts, numbers=numbers)
    (ours,) = onnxmap.open(save(make_model([node]))).graph.node
    assert list(ours.input) == texts
    assert list(ours.attribute[0].ints) == numbers
    assert list(ours.attribute[1].strings) == [text.encode() for text in texts]
