"""A loop over a draft's weights reads the proto only a few times, and still sees its changes."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.layers import finished

import onnxmap
from onnxmap import _draft_sites

COUNT = 60


def array_of(number):
    return np.full(256, number, np.float32)


def many(kind):
    """Weights w0, w1 and so on, each full of its number."""
    tensors = [numpy_helper.from_array(array_of(i), f"w{i}") for i in range(COUNT)]
    infos = [helper.make_tensor_value_info(t.name, TensorProto.FLOAT, [256]) for t in tensors]
    if kind == "constants":
        nodes = [helper.make_node("Constant", [], [each.name], value=each) for each in tensors]
        return finished(helper.make_graph(nodes, "g", [], [], value_info=infos))
    return finished(helper.make_graph([], "g", [], [], tensors, value_info=infos))


def cast_as_the_manual_does(draft, name):
    draft.weights[f"{name}.half"] = draft.weights.pop(name).astype(np.float16)
    cast = helper.make_node("Cast", [f"{name}.half"], [name], to=TensorProto.FLOAT)
    draft.proto.graph.node.insert(0, cast)


def cast_in_place(draft, name):
    draft.weights[name] = draft.weights[name].astype(np.float16)


def take_out_and_put_back(draft, name):
    draft.proto.graph.value_info.pop()
    draft.weights[name] = draft.weights.pop(name).astype(np.float16)
    assert draft.weights[name].dtype == np.float16


@pytest.mark.parametrize("kind", ["initializers", "constants"])
@pytest.mark.parametrize("change", [cast_as_the_manual_does, cast_in_place, take_out_and_put_back])
def test_a_change_of_every_weight(tmp_path, monkeypatch, kind, change):
    readings, view_of = [], _draft_sites.view_of
    monkeypatch.setattr(_draft_sites, "view_of", lambda proto: readings.append(1) or view_of(proto))
    draft = onnxmap.edit(many(kind))
    for number in np.random.default_rng(0).permutation(COUNT):
        change(draft, f"w{number}")
    assert 0 < len(readings) < 12
    draft.save(tmp_path / "out.onnx")
    onnx.checker.check_model(tmp_path / "out.onnx", full_check=True)
    graph = onnx.load(tmp_path / "out.onnx").graph
    values = [node.attribute[0].t for node in graph.node if node.op_type == "Constant"]
    saved = {t.name.removesuffix(".half"): t for t in (*graph.initializer, *values)}
    assert len(graph.initializer) + len(values) == COUNT
    for number in range(COUNT):
        found = numpy_helper.to_array(saved[f"w{number}"])
        np.testing.assert_array_equal(found, array_of(number).astype(np.float16), strict=True)


@pytest.fixture
def after_many_additions():
    draft = onnxmap.edit(many("initializers"))
    for number in range(20):
        draft.weights[f"new{number}"] = array_of(number)
    return draft


def test_a_name_that_the_proto_got_meanwhile_is_not_added_twice(after_many_additions, tmp_path):
    draft, graph = after_many_additions, after_many_additions.proto.graph
    graph.initializer[3].name = "renamed"
    graph.node.append(helper.make_node("Constant", [], ["k"], value=graph.initializer[0]))
    draft.weights["renamed"], draft.weights["k"] = array_of(100), array_of(101)
    draft.save(tmp_path / "out.onnx")
    saved = onnx.load(tmp_path / "out.onnx").graph
    assert (len(saved.initializer), saved.initializer[3].name) == (COUNT + 20, "renamed")
    changed = saved.initializer[3], saved.node[0].attribute[0].t
    assert [numpy_helper.to_array(each)[0] for each in changed] == [100, 101]


def test_nor_is_it_saved_beside_the_node_that_gives_it(after_many_additions, tmp_path):
    after_many_additions.proto.graph.node.append(helper.make_node("Neg", ["w0"], ["y"]))
    with pytest.raises(onnxmap.Error, match="a node or a sparse tensor gives 'y'"):
        after_many_additions.weights["y"] = array_of(1)
        after_many_additions.save(tmp_path / "out.onnx")


def test_a_name_that_a_new_node_gives_is_seen_at_once(after_many_additions):
    draft, graph = after_many_additions, after_many_additions.proto.graph
    graph.node.insert(0, helper.make_node("Constant", [], ["k"], value=graph.initializer[0]))
    draft.weights["k"] = array_of(101)
    assert "k" not in {each.name for each in draft.proto.graph.initializer}
    assert draft.weights["k"].numpy()[0] == 101


def test_below_ir_4_each_weight_stays_one_input(tmp_path):
    model = many("initializers")
    model.ir_version = 3
    model.graph.input.extend(model.graph.value_info)
    model.graph.ClearField("value_info")
    draft = onnxmap.edit(model)
    for number in np.random.default_rng(0).permutation(COUNT):
        draft.weights[f"v{number}"] = draft.weights.pop(f"w{number}")
    graph = draft.proto.graph
    graph.initializer[3].name = graph.input[3].name = "renamed"
    draft.weights["renamed"] = array_of(100)
    draft.save(tmp_path / "out.onnx")
    saved = onnx.load(tmp_path / "out.onnx").graph
    assert len(saved.input) == COUNT
    assert [each.name for each in saved.input] == [each.name for each in saved.initializer]
    assert numpy_helper.to_array(saved.initializer[3])[0] == 100
