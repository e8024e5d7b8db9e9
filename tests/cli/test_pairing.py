"""Which weights `--weights` and `diff --weights-only` pair, and what becomes of the rest."""

import itertools
import json

import numpy as np
import onnx
import onnxruntime
import pytest
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper
from support.layers import assert_runs_as, layers, matrix


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.onnx"


@pytest.fixture
def checkpoint(save):
    return lambda **arrays: save(safetensors.numpy.save(arrays), "new.safetensors")


def vector(name):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1])


def choosing(values, flipped=False, names="ww", output="y"):
    """An If whose branches give the two values."""
    node = helper.make_node("If", ["c"], [output])
    for branch, value, name in zip(("then_branch", "else_branch"), values, names, strict=True):
        weight = numpy_helper.from_array(np.float32([value]), name)
        body = [helper.make_node("Identity", [name], [branch])]
        graph = helper.make_graph(body, branch, [], [vector(branch)], [weight])
        node.attribute.insert(0 if flipped else 2, helper.make_attribute(branch, graph))
    condition = helper.make_tensor_value_info("c", TensorProto.BOOL, [])
    graph = helper.make_graph([node], "main", [condition], [vector(output)])
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def branch_values(path):
    session = onnxruntime.InferenceSession(path)
    return [session.run(None, {"c": np.array(each)})[0][0] for each in (True, False)]


@pytest.mark.parametrize("flips", list(itertools.product([False, True], repeat=2)))
@pytest.mark.parametrize("exported", [False, True])
def test_branches_pair_by_their_names(command, save, out, flips, exported):
    old, new = save(choosing([1, 2], flips[0])), save(choosing([3, 4], flips[1]), "new.onnx")
    if exported:
        command("extract", new, new := new.with_suffix(".safetensors"))
    command("repack", old, out, "--weights", new)
    assert branch_values(out) == [3, 4]
    assert command("diff", out, new, "--weights-only") == ""
    crossed = save(choosing([4, 3], not flips[1]), "crossed.onnx")
    assert command.run("diff", crossed, new, "--weights-only").returncode == 1


def test_subgraphs_pair_by_their_nodes(command, save, out):
    def two_ifs(**values):
        model, second = (choosing(each, output=name) for name, each in values.items())
        model.graph.node.extend(second.graph.node)
        return model

    new = save(two_ifs(z=[7, 8], y=[5, 6]), "new.onnx")
    command("repack", save(two_ifs(y=[1, 2], z=[3, 4])), out, "--weights", new)
    assert onnx.load(out) == two_ifs(y=[5, 6], z=[7, 8])


def test_a_name_is_followed_to_another_node_but_not_another_branch(command, save, out):
    old = save(choosing([1, 2], names="ab"))
    renamed = save(choosing([3, 4], names="ab", output="z"), "new.onnx")
    command("repack", old, out, "--weights", renamed)
    assert branch_values(out) == [3, 4]
    crossed = save(choosing([3, 4], names="ba"), "new.onnx")
    assert "'b', 'a'" in command.error("repack", old, out, "--weights", crossed)


def test_a_name_that_two_branches_have_is_not_guessed_at(command, save, out, checkpoint):
    line = "repack", save(choosing([1, 2])), out, "--weights", checkpoint(w=np.float32([3]))
    assert "attribute[1].g.initializer[0]" in command.error(*line)
    assert command.run(*line, "--skip-unmatched").returncode == 0
    assert branch_values(out) == [3, 2]


@pytest.mark.parametrize("verb", ["repack", "cut"])
def test_tensors_that_find_no_place_are_refused(command, save, out, checkpoint, verb):
    strays = {f"stray{index:02}": matrix(1) for index in range(20)}
    line = verb, save(layers()), out, "--weights", checkpoint(w1=matrix(7), **strays)
    message = command.error(*line)
    assert all(part in message for part in ("(20)", "'stray00'", "12 more", "--skip-unmatched"))
    assert not out.exists()

    done = command.run(*line, "--skip-unmatched")
    assert (done.returncode, done.stderr.count(b"\n"), b"(20)" in done.stderr) == (0, 1, True)
    wanted = layers()
    wanted.graph.initializer[2].raw_data = matrix(7).tobytes()
    assert_runs_as(out, wanted)


@pytest.mark.parametrize("verb", ["repack", "cut"])
def test_weights_that_were_left_out_must_all_come_back(command, save, out, checkpoint, verb):
    source = save(layers())
    command("repack", source, bare := source.with_name("bare.onnx"), "--without-weights")
    message = command.error(verb, bare, out, "--weights", checkpoint(w1=matrix(7)))
    assert ("still missing" in message, "'w0'" in message, "'w1'" in message) == (True, True, False)
    assert not out.exists()
    command(verb, bare, out, "--weights", source)
    assert_runs_as(out, source)


def test_left_out_weights_can_come_back_in_parts(command, save, out, checkpoint):
    source = save(layers())
    command("repack", source, out, "--without-weights")
    arrays = {"k": numpy_helper.to_array(layers().graph.node[3].attribute[0].t)}
    first = command.run("repack", out, out, "--weights", checkpoint(**arrays), "--skip-unmatched")
    assert (first.returncode, b"still missing" in first.stderr) == (0, True)
    arrays = {each.name: numpy_helper.to_array(each) for each in layers().graph.initializer}
    command("repack", out, out, "--weights", checkpoint(**arrays))
    assert_runs_as(out, source)


def test_a_cut_takes_its_share_of_the_whole_models_weights(command, save, out):
    def two_ifs(first, second):
        model, more = choosing(first, output="x"), choosing(second)
        model.graph.node.extend(more.graph.node)
        model.graph.output.extend(more.graph.output)
        return model

    new = save(two_ifs([5, 6], [7, 8]), "new.onnx")
    command("extract", new, exported := new.with_suffix(".safetensors"))
    by_names = save(safetensors.numpy.save(safetensors.numpy.load_file(exported)), "names")
    for weights in new, exported, by_names:
        command("cut", save(two_ifs([1, 2], [3, 4])), out, "--output=y", "--weights", weights)
        assert branch_values(out) == [7, 8]


def linear(coefficients, intercepts=(0.5,)):
    lists = {"coefficients": coefficients, "intercepts": intercepts}
    node = helper.make_node("LinearRegressor", ["x"], ["y"], domain="ai.onnx.ml", **lists)
    return helper.make_model(helper.make_graph([node], "main", [], []))


def test_an_operators_lists_of_floats(command, save, out):
    old, new = save(linear([1.0, 2.0])), linear([1.0, 2.25])
    new.graph.node[0].attribute.reverse()
    new = save(new, "new.onnx")
    for options in [], ["--weights-only"]:
        (row,) = json.loads(command.run("diff", old, new, "--json", *options).stdout)
        assert (row["differing"], row["max_abs_difference"]) == (1, 0.25)
        assert command("diff", old, new, "--atol=0.25", *options) == ""
    command("repack", old, out, "--weights", new)
    assert onnx.load(out) == linear([1.0, 2.25])
    longer = save(linear([1.0, 2.0, 3.0]), "longer.onnx")
    assert "FLOAT[3] here, but FLOAT[2]" in command.error("repack", old, out, "--weights", longer)
