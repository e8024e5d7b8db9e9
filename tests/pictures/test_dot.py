"""`nodes --format dot`, as Graphviz reads and draws it."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.needs import lacking

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def draw(command):
    if not shutil.which("dot"):
        lacking("Graphviz is not installed")

    def run(path, form, *options):
        text = command("nodes", path, "--format", "dot", *options)
        done = subprocess.run(
            ["dot", f"-T{form}"], input=text.encode(), capture_output=True, timeout=120
        )
        assert (done.returncode, done.stderr) == (0, b""), path
        return json.loads(done.stdout) if form == "json" else ElementTree.fromstring(done.stdout)

    return run


def titles_in(drawing):
    return [each["label"].split("\\n")[0] for each in drawing["objects"]]


def edges_in(drawing):
    titles = titles_in(drawing)
    return sorted(
        (titles[edge["tail"]], titles[edge["head"]], edge.get("label", "").strip())
        for edge in drawing.get("edges", [])
    )


@pytest.fixture
def branching(save, make_model):
    def value(name, shape):
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)

    def branch(op):
        return helper.make_graph([helper.make_node(op, ["h"], ["t"])], op, [], [value("t", [4])])

    nodes = [
        helper.make_node("MatMul", ["x", "w"], ["h"], "fc"),
        helper.make_node("Constant", [], ["c"], value=numpy_helper.from_array(np.array(True))),
        helper.make_node("If", ["c"], ["y"], then_branch=branch("Neg"), else_branch=branch("Abs")),
    ]
    weight = numpy_helper.from_array(np.ones((3, 4), "f4"), "w")
    ends = [value("x", ["batch", 3])], [value("y", None)]
    return save(make_model(nodes, *ends, initializer=[weight], value_info=[value("h", [None, 4])]))


def test_edges_carry_shapes_and_subgraphs_are_clusters(draw, branching):
    drawing = draw(branching, "json")
    assert edges_in(drawing) == [
        ("Abs", "t", "FLOAT[4]"),
        ("Constant", "If", "BOOL[]"),
        ("If", "y", "FLOAT[...]"),
        ("MatMul", "Abs", "FLOAT[?, 4]"),
        ("MatMul", "Neg", "FLOAT[?, 4]"),
        ("Neg", "t", "FLOAT[4]"),
        ("t", "If", ""),
        ("t", "If", ""),
        ("x", "MatMul", "FLOAT[batch, 3]"),
    ]
    titles = titles_in(drawing)
    assert {
        each["label"]: [titles[member] for member in each["nodes"]]
        for each in drawing["objects"]
        if each["name"].startswith("cluster")
    } == {"then_branch": ["Neg", "t"], "else_branch": ["Abs", "t"]}
    labels = {each["label"] for each in drawing["objects"]}
    assert {r"MatMul\nfc\nw: FLOAT[3, 4]", r"Constant\nBOOL[] {1}"} < labels


def test_a_filter_draws_part_of_the_graph(draw, branching):
    drawing = draw(branching, "json", "--op", "MatMul", "--op", "Neg")
    assert [edge[:2] for edge in edges_in(drawing)] == [
        ("MatMul", "Neg"),
        ("Neg", "t"),
        ("x", "MatMul"),
    ]


def operator_boxes(picture):
    groups = [group for group in picture.iter(SVG + "g") if group.get("class") == "node"]
    return [group for group in groups if group.find(SVG + "ellipse") is None]


def test_functions_and_training_graphs_are_drawn(draw, save, nested_model):
    picture = draw(save(nested_model), "svg")
    drawn = sorted(box.find(SVG + "text").text for box in operator_boxes(picture))
    assert drawn == ["Constant", "Constant", "Elu", "If", "Loop", "Neg", "Neg", "local::Twice"]


def test_a_models_text_stays_text(draw, save, make_model, hostile_names, as_printed):
    names = [*hostile_names, "\uffff"]
    nodes = [helper.make_node(name, [name], [], name) for name in [*names, "long" * 9000]]
    inputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [name]) for name in names]
    body = helper.make_graph([helper.make_node("Neg", [], [])], "body", [], [])
    nodes[0].attribute.extend(helper.make_attribute(name, body) for name in names)
    picture = draw(save(make_model(nodes, inputs)), "svg")
    tags = {element.tag.removeprefix(SVG) for element in picture.iter()}
    assert tags == {"svg", "g", "title", "text", "path", "polygon", "ellipse"}
    texts = [element.text.strip() for element in picture.iter(SVG + "text")]
    for name in map(as_printed, names):
        # As an operator, a node's name, an input and a cluster; and then as a dimension.
        assert texts.count(name) == 4, name
        assert f"FLOAT[{name}]" in texts


def test_a_corpus(command, draw, corpus):
    drawn = 0
    for path in corpus:
        nodes = command.json("info", path)["nodes"]
        if nodes <= 500:
            assert len(operator_boxes(draw(path, "svg"))) == nodes, path
            drawn += 1
    assert drawn
    print(drawn, "models")
