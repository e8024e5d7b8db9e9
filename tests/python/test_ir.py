"""`to_ir`, with onnx-ir's own passes and `save`."""

import onnx
import onnx_ir
import onnx_ir.passes.common as passes
import pytest
from onnx import helper, numpy_helper
from support.layers import assert_runs_as, layers, matrix, rows, save_split

import onnxmap


@pytest.fixture
def model():
    """It also has weights in a subgraph and in a function."""
    model = layers()
    product = helper.make_node("MatMul", ["a", "inner"], ["b"])
    constant = helper.make_node("Constant", [], ["inner"], value=numpy_helper.from_array(matrix(5)))
    model.functions.append(
        helper.make_function("local", "F", ["a"], ["b"], [constant, product], model.opset_import)
    )
    weight = numpy_helper.from_array(matrix(6), "inner")
    body = helper.make_graph([product], "body", [], [rows("b")], [weight])
    true = numpy_helper.from_array(matrix(0)[0, 0] < 99)
    model.graph.node.extend(
        [
            helper.make_node("F", ["y"], ["a"], domain="local"),
            helper.make_node("Constant", [], ["c"], value=true),
            helper.make_node("If", ["c"], ["z"], then_branch=body, else_branch=body),
        ]
    )
    model.graph.output.append(rows("z"))
    return model


@pytest.mark.parametrize("saving", [{}, {"external_data": "out.data"}], ids=str)
def test_save(model, tmp_path, saving):
    converted = onnxmap.to_ir(save_split(model, tmp_path / "in/model.onnx"))
    assert isinstance(converted.graph.initializers["w0"].const_value, onnx_ir.LazyTensor)
    onnx_ir.save(converted, tmp_path / "out.onnx", **saving)
    assert_runs_as(tmp_path / "out.onnx", model)


def test_passes(model, save, tmp_path):
    converted = onnxmap.to_ir(save(model))
    onnx_ir.passes.Sequential(
        passes.InlinePass(),
        passes.LiftConstantsToInitializersPass(),
        passes.DeduplicateHashedInitializersPass(),
        passes.ShapeInferencePass(),
        passes.RemoveUnusedNodesPass(),
        passes.CheckerPass(),
    )(converted)
    onnx_ir.save(converted, tmp_path / "out.onnx")
    assert "w2" not in [each.name for each in onnx.load(tmp_path / "out.onnx").graph.initializer]
    assert_runs_as(tmp_path / "out.onnx", model)
