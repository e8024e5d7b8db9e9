"""`cut`, held to `onnx.utils.extract_model` and ONNX Runtime."""

import re

import numpy as np
import onnx
import onnx.utils
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.layers import X, assert_runs_as, finished, layers, matrix, rows, run, save_split


def flags(inputs, outputs):
    return [f"--input={name}" for name in inputs] + [f"--output={name}" for name in outputs]


def names(messages):
    return [each.name for each in messages]


@pytest.mark.parametrize(("inputs", "outputs"), [(["x"], ["h2", "h1"]), (["h1"], ["y"])])
@pytest.mark.parametrize("layout", ["", "--inline", "--external=part.data", "--skeleton"])
def test_as_onnx_does_it(command, save, tmp_path, inputs, outputs, layout):
    source, ours, theirs = save(layers()), tmp_path / "ours.onnx", tmp_path / "theirs.onnx"
    command("cut", source, ours, *flags(inputs, outputs), *layout.split())
    onnx.utils.extract_model(source, theirs, inputs, outputs)
    assert_runs_as(ours, theirs, **{inputs[0]: X})
    found, wanted = onnx.load(ours).graph, onnx.load(theirs).graph
    assert [node.output for node in found.node] == [node.output for node in wanted.node]
    assert sorted(names(found.initializer)) == sorted(names(wanted.initializer))
    assert (found.input, found.output) == (wanted.input, wanted.output)


def test_with_no_names_it_drops_only_what_nothing_needs(command, save, tmp_path):
    model = layers()
    model.graph.input.append(rows("idle"))
    model.graph.node.add(op_type="Neg", input=["idle"], output=["dead"])
    model.graph.value_info.append(rows("dead"))
    command("cut", save(model), tmp_path / "out.onnx")
    assert onnx.load(tmp_path / "out.onnx") == layers()


def test_external_data_stays_if_it_can_be_reached(command, tmp_path):
    source = save_split(layers(), tmp_path / "in/model.onnx")
    for output, is_external in ("in/part.onnx", True), ("part.onnx", False):
        command("cut", source, tmp_path / output, "--input", "h1")
        weights = onnx.load(tmp_path / output, load_external_data=False).graph.initializer
        assert [bool(each.external_data) for each in weights] == [is_external] * 2
        np.testing.assert_allclose(
            run(tmp_path / output, h1=X)[0], X @ matrix(1) @ matrix(2) @ matrix(0), 1e-4, 1e-3
        )


def test_subgraphs_bring_their_outer_values_and_functions(command, save, tmp_path):
    def function(name, op, domain=""):
        body = [helper.make_node(op, ["a"], ["b"], domain=domain)]
        imports = finished(onnx.GraphProto()).opset_import
        return helper.make_function("local", name, ["a"], ["b"], body, imports)

    def branch(*nodes):
        return helper.make_graph(nodes, "branch", [], [rows(nodes[-1].output[0])])

    model = layers()
    then = branch(
        helper.make_node("MatMul", ["h1", "w1"], ["t0"]),
        helper.make_node("Outer", ["t0"], ["t1"], domain="local"),
    )
    otherwise = branch(helper.make_node("Identity", ["h0"], ["e"]))
    model.graph.node.append(
        helper.make_node("If", ["c"], ["z"], then_branch=then, else_branch=otherwise)
    )
    model.graph.input.append(helper.make_tensor_value_info("c", TensorProto.BOOL, []))
    model.graph.output.append(rows("z"))
    model.functions.extend(
        [function("Inner", "Neg"), function("Idle", "Abs"), function("Outer", "Inner", "local")]
    )
    command("cut", save(model), tmp_path / "out.onnx", "--output", "z")
    part = onnx.load(tmp_path / "out.onnx")
    onnx.checker.check_model(part, full_check=True)
    assert names(part.functions) == ["Inner", "Outer"]
    assert names(part.graph.initializer) == ["w0", "bias", "w1"]
    for condition in np.array(True), np.array(False):
        np.testing.assert_array_equal(
            run(part, x=X, c=condition)[0], run(model, x=X, c=condition)[1]
        )


def test_one_output_of_a_node_can_become_an_input(command, save, tmp_path):
    half = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 32]) for name in "ay"]
    nodes = [
        helper.make_node("Split", ["x"], ["a", "b"], num_outputs=2),
        helper.make_node("Sub", ["a", "b"], ["y"]),
    ]
    model = finished(helper.make_graph(nodes, "g", [rows("x")], half[1:], value_info=half[:1]))
    command("cut", save(model), tmp_path / "out.onnx", *flags("xa", "y"))
    onnx.checker.check_model(tmp_path / "out.onnx", full_check=True)
    np.testing.assert_array_equal(
        run(tmp_path / "out.onnx", x=X, a=X[:1] * 3)[0], X[:1] * 3 - X[1:]
    )


def test_initializers_as_inputs(command, save, tmp_path):
    model = layers()
    model.graph.input.append(helper.make_tensor_value_info("bias", TensorProto.FLOAT, [32]))
    command("cut", save(model), tmp_path / "out.onnx", *flags(["x", "w0"], ["h1"]))
    graph = onnx.load(tmp_path / "out.onnx").graph
    assert (names(graph.input), names(graph.initializer)) == (["x", "w0", "bias"], ["bias"])
    identity = np.eye(32, dtype=np.float32)
    np.testing.assert_array_equal(run(tmp_path / "out.onnx", x=X, w0=identity)[0], X + matrix(3)[0])


def test_sparse_weights_and_annotations_follow_their_values(command, save, tmp_path):
    model = layers()
    for value, scale in ("h0", "s0"), ("h3", "s3"):
        model.graph.initializer.append(numpy_helper.from_array(np.float32(2), scale))
        entries = model.graph.quantization_annotation.add(tensor_name=value)
        entries.quant_parameter_tensor_names.add(key="SCALE_TENSOR", value=scale)
    for name in "bias", "idle":
        parts = (
            numpy_helper.from_array(np.float32([5]), name),
            numpy_helper.from_array(np.int64([2])),
        )
        model.graph.sparse_initializer.append(helper.make_sparse_tensor(*parts, [32]))
    del model.graph.initializer[1]
    command("cut", save(model), tmp_path / "out.onnx", "--output", "h1")
    graph = onnx.load(tmp_path / "out.onnx").graph
    assert names(graph.initializer) == ["w0", "s0"]
    assert [each.values.name for each in graph.sparse_initializer] == ["bias"]
    assert [each.tensor_name for each in graph.quantization_annotation] == ["h0"]


def test_an_output_that_nothing_reads_keeps_its_scale(command, save, tmp_path):
    model = layers()
    model.graph.node[1].output.append("spare")
    model.graph.initializer.append(numpy_helper.from_array(np.float32(2), "scale"))
    entries = model.graph.quantization_annotation.add(tensor_name="spare")
    entries.quant_parameter_tensor_names.add(key="SCALE_TENSOR", value="scale")
    command("cut", save(model), tmp_path / "out.onnx", "--output", "h1")
    assert "scale" in names(onnx.load(tmp_path / "out.onnx").graph.initializer)


@pytest.mark.parametrize(
    ("text", "element", "shape"),
    [
        ("FLOAT[batch, 32]", TensorProto.FLOAT, ["batch", 32]),
        ("float32[ ?,a + 1 ]", TensorProto.FLOAT, [None, "a + 1"]),
        ("FLOAT[-1, Min(a, b)]", TensorProto.FLOAT, [None, "Min(a, b)"]),
        ("int4[]", TensorProto.INT4, []),
        ("Double[2]", TensorProto.DOUBLE, [2]),
        ("FLOAT[...]", TensorProto.FLOAT, None),
    ],
)
def test_a_type_from_the_option(command, save, tmp_path, text, element, shape):
    command("cut", save(layers()), tmp_path / "out.onnx", "--input=h3", f"--value-type=h3={text}")
    wanted = helper.make_tensor_value_info("h3", element, shape)
    assert list(onnx.load(tmp_path / "out.onnx").graph.input) == [wanted]


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("--output nowhere", 1, "no value named 'nowhere'"),
        ("--output first", 1, "that is a node, whose output is 'h0'"),
        ("--output \x1b[2J", 1, r"'\x1b[2J'"),
        ("--input h2 --output h1", 1, "also need 'x'"),
        ("--input h0 --output h3", 1, "does not state the type of 'h0', 'h3'"),
        ("--output h1 --output h1", 2, "'h1' is named twice"),
        ("--value-type h1=FLOAT[]", 2, "no input or output of the part"),
        ("--value-type y", 2, "is not NAME=TYPE"),
        *[
            (f"--value-type y={text}", 2, "is not a type")
            for text in (
                "REAL[]",
                "FLOAT",
                "FLOAT[1",
                "FLOAT[1,]",
                "FLOAT[-2]",
                "list<FLOAT[]>",
                "map<FLOAT[]>",
                "sequence<" * 40 + "FLOAT[]" + ">" * 40,
                "FLOAT[1]x",
                f"FLOAT[{2**63}]",
            )
        ],
    ],
)
def test_refusals(command, save, tmp_path, line, code, cause):
    source = save(layers())
    assert cause in command.error("cut", source, tmp_path / "out.onnx", *line.split(), code=code)
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("end", ["--input", "--output"])
def test_a_value_of_unknown_rank_needs_a_type(command, save, tmp_path, end):
    model = layers()
    model.graph.value_info[0].type.tensor_type.ClearField("shape")
    line = ("cut", save(model), tmp_path / "out.onnx", end, "h1")
    assert "'h1' with its rank" in command.error(*line)
    assert not line[2].exists()
    command(*line, "--value-type=h1=FLOAT[?, ?]")
    onnx.checker.check_model(line[2], full_check=True)


def test_an_input_cannot_take_a_name_that_a_subgraph_defines(command, save, tmp_path):
    model = onnx.parser.parse_model("""<ir_version: 10, opset_import: ["": 18]>
        g (bool c, float[2] x) => (float[2] y) <float[2] late> {
            early = If(c) <then_branch = t () => (float[2] late) {late = Neg(x)},
                           else_branch = e () => (float[2] same) {same = Abs(x)}>
            late = Relu(x)
            y = Add(early, late)
        }""")
    onnx.checker.check_model(model, full_check=True)
    line = ("cut", save(model), tmp_path / "out.onnx", *flags(["c", "x", "late"], []))
    assert "'late' is already defined); choose other inputs" in command.error(*line)


def test_it_takes_each_type_that_info_prints(command, save, tmp_path):
    tensor = helper.make_tensor_type_proto(TensorProto.FLOAT, ["n", None, 3])
    types = [
        helper.make_sequence_type_proto(helper.make_map_type_proto(TensorProto.STRING, tensor)),
        helper.make_optional_type_proto(helper.make_sequence_type_proto(tensor)),
        helper.make_sparse_tensor_type_proto(TensorProto.INT8, [2, 2]),
        onnx.TypeProto(opaque_type={"domain": "com.example", "name": "Handle"}),
    ]
    wanted = [helper.make_value_info(f"v{i}", each) for i, each in enumerate(types)]
    shown = command("info", save(finished(helper.make_graph([], "g", wanted, []))))
    texts = re.findall(r"(v\d) +(\w+<.*>)", shown)
    node = helper.make_node("Make", [], names(wanted), domain="local")
    source = save(finished(helper.make_graph([node], "g", [], [])))
    given = [f"--value-type={name}={text}" for name, text in texts]
    command("cut", source, tmp_path / "out.onnx", *flags([], names(wanted)), *given)
    assert list(onnx.load(tmp_path / "out.onnx").graph.output) == wanted


BRANCHING = """<ir_version: 10, opset_import: ["": 18, "local": 1]>
    g (bool c, float[1, 2] x, float[3] other) => (float[1, 2] y, float[3] z)
      <float[1, 2] a, float[3] b> {
        a = Neg(x)
        y = If(c) <then_branch = t () => (float[1, 2] r) {inner = Neg(a) r = Abs(inner)},
                   else_branch = e () => (float[1, 2] s) {s = Relu(a)}>
        b = local.Twice(other)
        z = Neg(b)
    }
    <domain: "local", opset_import: ["": 18]> Twice (p) => (q) {once = Neg(p) q = Neg(once)}"""


def test_a_value_outside_the_main_graph_is_told_where_it_lies(command, save, tmp_path):
    line = ("cut", save(onnx.parser.parse_model(BRANCHING)), tmp_path / "out.onnx", "--output")
    place = "'then_branch' at graph.node[1].attribute[0].g, inside the 'If' node that gives 'y'"
    assert place in command.error(*line, "inner")
    assert "in the function 'Twice'" in command.error(*line, "once")


def test_another_type_for_an_input_outdates_what_follows_it(command, save, tmp_path):
    model = onnx.parser.parse_model(BRANCHING)
    line = ("cut", save(model), out := tmp_path / "out.onnx")
    command(*line, "--value-type=x=FLOAT[1, 2]")
    assert onnx.load(out).graph == model.graph

    command(*line, "--value-type=x=FLOAT[8, 2]")
    onnx.checker.check_model(out, full_check=True)
    graph = onnx.load(out).graph
    assert (names(graph.value_info), graph.output[1]) == (["b"], model.graph.output[1])
    feeds = {"c": np.array(True), "x": np.ones((8, 2), "f4"), "other": np.ones(3, "f4")}
    assert run(out, **feeds)[0].shape == (8, 2)

    for other in "DOUBLE[3]", "FLOAT[3, 3]":
        assert "the type of 'z'" in command.error(*line, f"--value-type=other={other}")
        command(*line, f"--value-type=other={other}", f"--value-type=z={other}")
        onnx.checker.check_model(out, full_check=True)
