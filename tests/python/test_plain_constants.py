"""A Constant's `value_floats` and the like are weights, with the values that `onnx` gives them."""

import copy
import pickle

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import onnxmap


def constants(shift=0, **more):
    attributes = {
        "value_floats": [0.5 + shift, -0.0, *map(float, range(400))],
        "value_ints": [-1 - shift, 2**62 + 1],
        "value_float": 0.25 + shift,
        "value_int": shift,
    } | more
    nodes = [helper.make_node("Constant", [], [key], **{key: it}) for key, it in attributes.items()]
    return model_of(nodes)


def model_of(nodes):
    outputs = [onnx.ValueInfoProto(name=node.output[0]) for node in nodes]
    return helper.make_model(helper.make_graph(nodes, "main", [], outputs))


def evaluated(model):
    evaluator = ReferenceEvaluator(model)
    return dict(zip(evaluator.output_names, evaluator.run(None, {}), strict=True))


def described(arrays):
    return {name: (array.dtype, array.shape, array.tobytes()) for name, array in arrays.items()}


@pytest.mark.parametrize("by_ranges", [False, True])
def test_every_reader_of_weights_has_them(save, tmp_path, by_ranges):
    model = onnxmap.open(save(constants()), by_ranges=by_ranges)
    wanted = described(evaluated(constants()))
    assert described({name: each.numpy() for name, each in model.weights.items()}) == wanted
    assert described(model.load_weights()) == wanted
    streamed = {chunk.name: bytes(chunk.bytes) for chunk in model.stream_weights()}
    assert streamed == {name: content for name, (_, _, content) in wanted.items()}
    onnxmap.extract(model, tmp_path / "w.safetensors")
    assert described(safetensors.numpy.load_file(tmp_path / "w.safetensors")) == wanted
    assert onnxmap.statistics(model.weights)["value_ints"].max == 2**62 + 1
    assert model.weights["value_ints"].field_path() == "graph.node[1].attribute[0]"


def test_strings_and_what_is_no_value(opened):
    model = constants(value_strings=["a", "b"], value_string="c")
    model.graph.node.add(op_type="Constant", output=["ref"]).attribute.append(
        helper.make_attribute_ref("value_floats", onnx.AttributeProto.FLOATS)
    )
    model.graph.node.append(helper.make_node("Constant", [], ["own"], domain="x", value_int=1))
    weights = opened(model).weights
    assert list(weights) == [node.output[0] for node in model.graph.node[:-2]]
    assert weights["value_strings"].string_data == [b"a", b"b"]
    assert (weights["value_string"].shape, weights["value_string"].string_data) == ((), [b"c"])


def test_the_last_of_repeated_attributes_is_the_value(save, tmp_path):
    model = constants()
    model.graph.node[3].attribute.append(helper.make_attribute("value_int", 7))
    onnxmap.extract(save(model), tmp_path / "w.safetensors")
    assert described(safetensors.numpy.load_file(tmp_path / "w.safetensors")) == described(
        evaluated(model)
    )


@pytest.mark.parametrize("in_memory", [False, True])
def test_such_a_tensor_outlives_its_model_and_pickles(save, in_memory):
    path = save(constants())
    with onnxmap.open(path.read_bytes() if in_memory else path) as model:
        tensor = model.weights["value_ints"]
    for each in tensor, pickle.loads(pickle.dumps(tensor)), copy.deepcopy(tensor):
        assert each.numpy().tolist() == [-1, 2**62 + 1]


def test_lists_and_tensors_compare_and_swap_alike(save, tmp_path):
    def as_tensors(model):
        values = {name: numpy_helper.from_array(each) for name, each in evaluated(model).items()}
        return model_of([helper.make_node("Constant", [], [k], value=v) for k, v in values.items()])

    out = tmp_path / "out.onnx"
    for old_form in constants, lambda shift: as_tensors(constants(shift)):
        old = save(old_form(0))
        exported = save(safetensors.numpy.save(evaluated(constants(3))), "new.safetensors")
        for new in save(constants(3), "a"), save(as_tensors(constants(3)), "b"), exported:
            found = onnxmap.diff(old, new, weights_only=True)
            assert [each.values.max_abs_difference for each in found] == [3] * 4
            for write in onnxmap.repack, onnxmap.cut:
                write(old, out, weights=new)
                assert onnx.load(out).graph.node == old_form(3).graph.node
            assert onnxmap.diff(out, new, weights_only=True) == []


def test_unmatched_weights_raise_unless_skipped(save, tmp_path):
    old, new = save(constants()), save(constants(3, value_string="c"), "new.onnx")
    with pytest.raises(onnxmap.Error, match=r"\(1\): 'value_string'") as raised:
        onnxmap.repack(old, tmp_path / "out.onnx", weights=new)
    assert raised.value.code == "unknown_name"
    with pytest.warns(UserWarning, match="'value_string'"):
        onnxmap.repack(old, tmp_path / "out.onnx", weights=new, skip_unmatched=True)
    assert onnx.load(tmp_path / "out.onnx") == constants(3)


def test_a_draft_reads_and_replaces_them(save, tmp_path):
    draft = onnxmap.edit(save(constants()))
    found = {name: weight.numpy() for name, weight in draft.weights.items()}
    assert (described(found), draft.proto) == (described(evaluated(constants())), constants())
    wanted = evaluated(constants(3))
    for name, array in wanted.items():
        draft.weights[name] = array
        assert np.array_equal(draft.weights[name].numpy(), array)
    draft.save(tmp_path / "out.onnx")
    assert described(evaluated(onnx.load(tmp_path / "out.onnx"))) == described(wanted)


def test_finite_looks_at_every_list_of_floats(opened):
    model = constants(value_floats=[np.nan, 1.0, np.nan], value_float=np.inf)
    model.graph.node.append(helper.make_node("Linear", [], ["y"], coefficients=[-np.inf], f=np.inf))
    model.functions.add().attribute_proto.append(helper.make_attribute("default", [np.nan]))
    found = onnxmap.check(opened(model), finite=True)
    assert [each.message for each in found if each.code == "not_finite"] == [
        "tensor 'value_floats' holds 2 NaN",
        "tensor 'value_float' holds 1 infinity",
        "attribute 'coefficients' holds 1 infinity",
        "attribute 'default' holds 1 NaN",
    ]


def test_what_is_absent_has_no_values(opened):
    attribute = opened(constants()).graph.node[0].attribute[0]
    with pytest.raises(onnxmap.Error):
        attribute.t.numpy()
    with pytest.raises(IndexError):
        opened(constants()).graph.node[0].attribute[1]
